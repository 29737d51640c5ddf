import { rejoin, thousandsIn } from './commas.ts';
import { excerpt, ValueFault } from './errors.ts';
import { readBracketed } from './list.ts';
import { chunkingOf } from './options.ts';
import { literalOf } from './references.ts';
import type { Options, Template } from './script.ts';
import { splitSentences } from './sentences.ts';
import { itemsOf, render, type Scope } from './values.ts';

const UNITS = new Map<string, (text: string, options: Options) => string[]>([
  ['paragraphs', (text) => splitBy(text.replace(/^[ \t\r]+$/gm, '').replaceAll('\r', ''), '\n\n')],
  ['sentences', splitSentences],
  ['lines', (text) => splitBy(text, '\n')],
  ['words', (text) => text.match(/\S+/g) ?? []],
  ['characters', (text) => [...text.trim()]],
  ['chunks', (text, options) => chunksOf(text.trim(), chunkingOf(options))],
]);

const LIKE_A_UNIT =
  /^(?:(?:paragraph|sentence|(?:new ?|blank )?line|word|char(?:acter)?|chunk|comma|semicolon|(?:white)?space|tab|digit|letter|token)s?|pages|sections|items|rows)$/i;

export function split([operand = [], by]: Template[], scope: Scope, options: Options): readonly string[] {
  const text = render(operand, scope);
  if (!by) return itemsOf(text);
  // "lines" means a unit only when written in the script. From a reply or an input, it is a plain separator.
  const written = literalOf(by) ?? '';
  const unit = UNITS.get(written);
  if (unit) return unit(text, options);
  if (LIKE_A_UNIT.test(written) && !text.includes(written)) {
    const problem = `${excerpt(written)} is neither in the text nor a unit. Use a separator, or one of ${[...UNITS.keys()].join(', ')}.`;
    throw new ValueFault('bad_value', problem);
  }
  return splitBy(text, render(by, scope));
}

function splitBy(text: string, separator: string): string[] {
  if (separator === '') return [...text.trim()];
  const list = separator.trim() === ',' && /^\s*[[`]/.test(text) ? readBracketed(text) : undefined;
  if (list) return [...list];
  const pieces = text.split(separator);
  const items = (separator === ',' ? rejoin(pieces, thousandsIn(pieces)) : pieces).map((item) => item.trim());
  if (separator.trim() === '') return items.filter((item) => item !== '');
  // An empty field keeps its place, but a final separator starts no item.
  return items.at(-1) === '' ? items.slice(0, -1) : items;
}

/** Pieces of at most `size` characters, cut between words where the text has spaces. */
function chunksOf(text: string, { size, overlap }: ReturnType<typeof chunkingOf>): string[] {
  const characters = [...text];
  const reach = Math.floor(size / 8);
  const backToSpace = (at: number) => {
    for (let cut = at; cut > at - reach; cut--) if (characters[cut]?.trim() === '') return cut;
    return at;
  };
  const chunks: string[] = [];
  for (let start = 0, end = 0; end < characters.length; start = backToSpace(end - overlap)) {
    end = start + size >= characters.length ? characters.length : backToSpace(start + size);
    chunks.push(characters.slice(start, end).join('').trim());
  }
  return chunks.filter((chunk) => chunk !== '');
}
