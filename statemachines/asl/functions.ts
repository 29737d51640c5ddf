import { createHash, randomUUID } from 'node:crypto';
import type { Expression } from 'jsonata';

const HASHES = ['MD5', 'SHA-1', 'SHA-256', 'SHA-384', 'SHA-512'];
/** JSONata's own bound on `[a..b]`. */
const MAX_RANGE = 1e7;

/** Adds the functions that Step Functions adds to JSONata. As in JSONata, nothing in gives nothing out. */
export function addAwsFunctions(expression: Expression): void {
  expression.registerFunction('partition', partition, '<an:a>');
  expression.registerFunction('range', range, '<nnn:a>');
  expression.registerFunction('hash', hash, '<ss:s>');
  expression.registerFunction('random', random, '<n?:n>');
  expression.registerFunction('uuid', () => randomUUID(), '<:s>');
  expression.registerFunction('parse', parse, '<s:j>');
}

function partition(items: unknown[] | undefined, size = 0): unknown[][] | undefined {
  if (!items?.length) return undefined;
  const step = Math.floor(size);
  if (step < 1) throw new Error('$partition needs a size of 1 or more');
  return Array.from({ length: Math.ceil(items.length / step) }, (_, i) =>
    items.slice(i * step, (i + 1) * step),
  );
}

/** The end is included. Like any JSONata sequence, a range of one is that number, and of none is nothing. */
function range(from?: number, to?: number, step?: number): number[] | number | undefined {
  if (from === undefined || to === undefined || step === undefined) return undefined;
  const [first, last, stride] = [Math.floor(from), Math.floor(to), Math.floor(step)];
  if (stride === 0) throw new Error('$range needs a step other than 0');
  const length = Math.floor((last - first) / stride) + 1;
  if (length > MAX_RANGE) throw new Error(`$range gives at most ${MAX_RANGE} numbers`);
  const numbers = Array.from({ length }, (_, i) => first + i * stride);
  return numbers.length > 1 ? numbers : numbers[0];
}

function hash(text: string | undefined, algorithm = ''): string | undefined {
  if (!HASHES.includes(algorithm)) throw new Error(`$hash needs one of ${HASHES.join(', ')}`);
  return text === undefined ? undefined : createHash(algorithm.replace('-', '')).update(text).digest('hex');
}

/** A seed gives the same number every time, though not the number that AWS gives. */
function random(seed?: number): number {
  if (seed === undefined) return Math.random();
  return createHash('sha256').update(String(seed)).digest().readUInt32BE() / 2 ** 32;
}

function parse(text: string | undefined): unknown {
  return text === undefined ? undefined : JSON.parse(text);
}
