import { InputError } from '../errors.ts';
import type { ChatRequest, ChatResponse } from './chat.ts';
import type { RequestError } from './errors.ts';
import type { Model } from './model.ts';

export interface ProviderBatch {
  id: string;
  status: 'open' | 'completed' | 'failed' | 'expired' | 'cancelled';
  /** The output file and the error file, where there are any. */
  files: string[];
  /** The provider's own count of the requests that it answered. */
  answered: number;
  error?: { code: string; message: string };
}

/** One model's Batch API. Each operation is tried once, and a failure is a `RequestError`. */
export interface Batches {
  /** Throws unless the endpoint has a Batch API that the key may use. */
  probe(): Promise<void>;
  upload(name: string, requests: (readonly [id: string, request: ChatRequest])[]): Promise<string>;
  create(file: string): Promise<string>;
  /** The batch that was created from a file, looking no further back than `since`. */
  find(file: string, since: number): Promise<string | undefined>;
  retrieve(batch: string): Promise<ProviderBatch>;
  cancel(batch: string): Promise<void>;
  /** The outcomes in a file, under the ids that `upload` was given. */
  read(file: string): Promise<[id: string, outcome: ChatResponse | RequestError][]>;
  /** Removing a file that is gone is no error. */
  remove(file: string): Promise<void>;
}

export type BatchApi = (model: Model) => Promise<Batches>;

export const NOT_FOUND = 'batch_not_found';

/** How long OpenAI keeps a batch's files. */
export const KEPT_MS = 30 * 24 * 3_600_000;

export const WITHOUT_BATCHES = 'Leave out --batch-api (batchApi in an experiment), or choose another model.';

export function batchesOf(api: BatchApi | undefined, model: Model): Promise<Batches> {
  if (!api) throw new InputError('no_batch_api', `${model.id} has no Batch API here. ${WITHOUT_BATCHES}`);
  return api(model);
}
