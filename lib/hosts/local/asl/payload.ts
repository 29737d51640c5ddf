import { LIMITS } from '../../../../statemachines/asl/limits.ts';
import type { Json } from '../../../json.ts';
import { Failure } from './errors.ts';

export function bytesOf(value: Json): number {
  return Buffer.byteLength(JSON.stringify(value));
}

/** What arrives when a value is sent as JSON: a copy, with no Dates, classes or undefined. */
export function throughJson(value: unknown): Json {
  return JSON.parse(JSON.stringify(value) ?? 'null');
}

export function checkSize(what: string, bytes: number, limit: number = LIMITS.payloadBytes): void {
  if (bytes <= limit) return;
  throw new Failure('States.DataLimitExceeded', `${what}: ${bytes} bytes is over the limit of ${limit}.`);
}
