import { readBracketed } from '../../../lwt/list.ts';
import { type ProblemName, printList, printTexts } from '../../../lwt/problems/problem.ts';
import { splitSentences } from '../../../lwt/sentences.ts';

export interface Halves {
  parts: [string, string];
  /** For a long sum: how many digits the second part stands for. */
  places?: number;
}

function halves(
  items: readonly string[] | undefined,
  print: (items: string[]) => string,
): Halves | undefined {
  if (!items || items.length < 2) return undefined;
  const middle = Math.ceil(items.length / 2);
  return { parts: [print(items.slice(0, middle)), print(items.slice(middle))] };
}

const SPLITS: Record<ProblemName, (query: string) => Halves | undefined> = {
  reviews: (query) => halves(readBracketed(query), printTexts),
  keywords: (query) => halves(splitSentences(query), (sentences) => sentences.join(' ')),
  sorting: (query) => halves(readBracketed(query), printList),
  intersection(query) {
    const [, first = '', second] = /^(\[[^[\]]*\])[\s,]*(\[[^[\]]*\])$/.exec(query) ?? [];
    return halves(readBracketed(first), (items) => `${printList(items)} ${second}`);
  },
  // Cut only between terms, each keeping its sign. An expression with brackets is not cut, as a sign may be inside one.
  arithmetic: (query) =>
    /^[-+*/\d. ]+$/.test(query)
      ? halves(query.replaceAll(' ', '').split(/(?<=\d)(?=[-+])/), (terms) =>
          terms.join('').replace(/^\+/, ''),
        )
      : undefined,
  'large-digits'(query) {
    const numbers = /^(\d+) *\+ *(\d+)$/.exec(query)?.slice(1) ?? [];
    const places = Math.floor(Math.max(0, ...numbers.map(({ length }) => length)) / 2);
    if (places === 0) return undefined;
    const block = (start: number, end?: number) =>
      numbers.map((number) => number.slice(start, end).replace(/^0+/, '') || '0').join('+');
    return { parts: [block(0, -places), block(-places)], places };
  },
};

/** Cuts a query into two of the same kind, and computes nothing. Undefined if it has no valid cut. */
export const split = (name: ProblemName, query: string): Halves | undefined => SPLITS[name](query.trim());
