import { InputError } from '../errors.ts';
import type { Key } from './store.ts';

/** DynamoDB's limits, held by every store so that what works locally works on AWS. */
const MAX_BYTES = { partition: 2048, id: 1024 };
const LONE_SURROGATE = /\p{Surrogate}/u;

export function checkKey(key: Key): void {
  checkKeyPart('partition', key.partition);
  checkKeyPart('id', key.id);
}

export function checkKeyPart(part: keyof Key, text: string): void {
  if (text !== '' && Buffer.byteLength(text) <= MAX_BYTES[part] && !LONE_SURROGATE.test(text)) return;
  throw new InputError(
    'bad_key',
    `${JSON.stringify(text.slice(0, 60))} cannot be a stored item's ${part}. ` +
      `Use 1 to ${MAX_BYTES[part]} bytes of well-formed text.`,
  );
}

/** Holds all of a run's items, so that deleting the run finds them. */
export const partitionOf = (runId: string): string => `run#${runId}`;
