import { ValueFault } from './errors.ts';
import { FORMS } from './forms.ts';
import { speaksOfRanking } from './ordering.ts';
import { printReference } from './print.ts';
import { isPerItem, referencesOf, stepsIn, templatesOf } from './references.ts';
import { operationOf, type Position, type Reference, type Script } from './script.ts';
import { type Scope, sequenceOf } from './values.ts';

export interface UnreadItems {
  /** The step that gave the list. For an input, the last step that reads it. */
  step: number;
  length: number;
  unread: number[];
  message: string;
}

/** How a script reads one list. */
interface Reading {
  list: Reference;
  step: number;
  pieces: Map<string, Position>;
  whole: boolean;
  byEach: boolean;
}

/** The lists that a script set out to read item by item but read only in part: its planner miscounted. */
export function unreadItems(script: Script, scope: Scope): UnreadItems[] {
  const ranked = rankedSteps(script);
  return readingsOf(script).flatMap((reading) => {
    const { source } = reading.list;
    if ('step' in source && ranked.has(source.step)) return [];
    try {
      return reading.pieces.size < 2 || reading.byEach ? [] : check(reading, scope);
    } catch (error) {
      // The output is missing or is not a list. The step that reads it reports that.
      if (error instanceof ValueFault) return [];
      throw error;
    }
  });
}

/** The steps that sort a list, or work on one that was sorted. To read only the top of such a list is deliberate. */
function rankedSteps({ steps }: Script): Set<number> {
  const ranked = new Set<number>();
  for (const step of steps) {
    const [list = []] = templatesOf(step);
    const ranks =
      step.kind === 'llm'
        ? step.prompt.some((part) => typeof part === 'string' && speaksOfRanking(part))
        : operationOf(step) === 'SORT' || stepsIn(list).some((number) => ranked.has(number));
    if (ranks) ranked.add(step.number);
  }
  return ranked;
}

function readingsOf(script: Script): Reading[] {
  const readings = new Map<string, Reading>();
  for (const step of script.steps) {
    const walked = FORMS[operationOf(step)].itemAt === undefined ? undefined : templatesOf(step)[0]?.[0];
    for (const reference of referencesOf(step)) {
      const { source, selectors } = reference;
      if (isPerItem(source)) continue;
      for (let depth = 0; depth <= selectors.length; depth++) {
        const list = { source, selectors: selectors.slice(0, depth) };
        const name = printReference(list);
        const reading = readings.get(name) ?? {
          list,
          step: 0,
          pieces: new Map(),
          whole: false,
          byEach: false,
        };
        readings.set(name, reading);
        reading.step = 'step' in source ? source.step : step.number;
        const selector = selectors[depth];
        if (selector && !('field' in selector)) reading.pieces.set(JSON.stringify(selector), selector);
        else if (reference === walked) reading.byEach = true;
        else reading.whole = true;
      }
    }
  }
  return [...readings.values()];
}

function check({ list, step, pieces, whole }: Reading, scope: Scope): UnreadItems[] {
  // A script that takes the rest of a list, as in [2:], has not counted its items.
  if ([...pieces.values()].some((piece) => 'to' in piece && piece.to === null)) return [];
  const { unit, parts } = sequenceOf(list, scope);
  const { length } = parts;
  const ranges = [...pieces.values()]
    .map((selector) => rangeOf(selector, length))
    .filter(([from, to]) => from < to);
  const gaps = gapsBetween(ranges, length);
  // Reading only two pieces is deliberate if they are the two ends or two digits, or the list is also read whole.
  const bothEnds = gaps[0] !== 0 && gaps.at(-1) !== length - 1;
  if (ranges.length < 2 || (ranges.length === 2 && (bothEnds || whole || unit === 'character'))) return [];
  const fromAnEnd = (gaps[0] ?? 0) >= 2 || (gaps.at(-1) ?? length) < length - 2;
  if (!fromAnEnd && gaps.length >= length / 2) return [];
  // Signs and blanks between the items are meant to be passed over, and so is a question or a heading above them.
  const hasHeading = /[?？]|[:：]$/.test(parts[0] ?? '');
  const unread = gaps.filter(
    (index) => /[\p{L}\p{N}]/u.test(parts[index] ?? '') && !(index === 0 && hasHeading),
  );
  if (unread.length === 0) return [];

  const shown = unread.slice(0, 10).map((index) => `[${index}]`);
  const more = unread.length > shown.length ? ` and ${unread.length - shown.length} more` : '';
  const problem = `${printReference(list)} has ${length} ${unit}s, but no step reads ${shown.join(', ')}${more}.`;
  return [{ step, length, unread, message: `${problem} Read every one, or use EACH.` }];
}

function rangeOf(selector: Position, length: number): [number, number] {
  const clamp = (index: number) => Math.min(length, Math.max(0, index < 0 ? index + length : index));
  if (!('index' in selector)) return [clamp(selector.from ?? 0), clamp(selector.to ?? length)];
  const from = clamp(selector.index);
  return [from, selector.index < -length ? from : Math.min(length, from + 1)];
}

function gapsBetween(ranges: [number, number][], length: number): number[] {
  const read = new Uint8Array(length);
  for (const [from, to] of ranges) read.fill(1, from, to);
  return [...read.keys()].filter((index) => !read[index]);
}
