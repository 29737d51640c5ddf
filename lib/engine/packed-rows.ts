/** A row's inputs repeat its values, so in the store each long value that an input holds is replaced by its number. */
import type { Json } from '../json.ts';
import type { DataRow } from './jobs.ts';

/** Text as it is, and the positions of values in `longTexts`. */
type Pieces = (string | number)[];

/** Format 1 has only whole inputs. */
export type PackedRow = Omit<DataRow, 'inputs'> & { inputs: Record<string, string | Pieces> };

/** Part of the stored format, since the positions depend on it. */
const LONG = 32;

function longTexts(value: Json): string[] {
  if (typeof value === 'string') return value.length >= LONG ? [value] : [];
  return value && typeof value === 'object' ? Object.values(value).flatMap(longTexts) : [];
}

function piecesOf(input: string, texts: string[]): string | Pieces {
  let pieces: Pieces = [input];
  const longestFirst = [...texts.entries()].sort(([, a], [, b]) => b.length - a.length);
  for (const [position, text] of longestFirst) {
    const index = pieces.findIndex((piece) => typeof piece === 'string' && piece.includes(text));
    if (index === -1) continue;
    const piece = String(pieces[index]);
    const start = piece.indexOf(text);
    const parts = [piece.slice(0, start), position, piece.slice(start + text.length)];
    pieces = pieces.toSpliced(index, 1, ...parts.filter((part) => part !== ''));
  }
  return pieces[0] === input ? input : pieces;
}

function mapInputs<From, To>(inputs: Record<string, From>, change: (input: From) => To): Record<string, To> {
  return Object.fromEntries(Object.entries(inputs).map(([name, input]) => [name, change(input)]));
}

export function packRow(row: DataRow): PackedRow {
  const texts = longTexts(row.values);
  return { ...row, inputs: mapInputs(row.inputs, (input) => piecesOf(input, texts)) };
}

export function unpackRow(row: PackedRow): DataRow {
  const texts = longTexts(row.values);
  const textOf = (piece: string | number) => (typeof piece === 'string' ? piece : texts[piece]);
  return { ...row, inputs: mapInputs(row.inputs, (input) => [input].flat().map(textOf).join('')) };
}
