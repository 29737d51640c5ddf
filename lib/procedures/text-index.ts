/** Scripts that put no spaces between words. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;

/** A text's words. Scripts without spaces are split by the system's dictionary. */
export function wordsIn(text: string): string[] {
  const words = (part: string) => part.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  if (!UNSPACED.test(text)) return words(text);
  return [...new Intl.Segmenter('en', { granularity: 'word' }).segment(text)].flatMap((part) =>
    words(part.segment),
  );
}

/** A text's distinct runs of 3 to 5 characters within a word, or of 1 to 3 where there are no spaces. */
export function gramsIn(text: string): string[] {
  const grams = new Set<string>();
  for (const word of text
    .normalize('NFKC')
    .toLowerCase()
    .match(/[\p{L}\p{M}\p{N}]+|[^\s]/gu) ?? []) {
    const [padded, shortest] = UNSPACED.test(word) ? [word, 1] : [` ${word} `, 3];
    for (let length = shortest; length < shortest + 3; length++) {
      for (let start = 0; start + length <= padded.length; start++)
        grams.add(padded.slice(start, start + length));
    }
  }
  return [...grams];
}

/** A text as TF-IDF weights of length 1, by term number. */
export interface Vector {
  terms: Int32Array;
  weights: Float64Array;
}

/** Finds how like each of some texts another text is, by TF-IDF cosine. It needs no model. */
export class TextIndex {
  readonly vectors: Vector[];
  /** For each term, the texts that have it and its weight in each. */
  readonly postings: { rows: number[]; weights: number[] }[];
  readonly #numbers = new Map<string, number>();
  readonly #rarity: number[];
  readonly #termsIn: (text: string) => string[];

  constructor(texts: string[], termsIn: (text: string) => string[]) {
    this.#termsIn = termsIn;
    const numbered = texts.map((text) =>
      termsIn(text).map((term) => {
        if (!this.#numbers.has(term)) this.#numbers.set(term, this.#numbers.size);
        return this.#numbers.get(term) ?? 0;
      }),
    );
    const textsWith = new Array<number>(this.#numbers.size).fill(0);
    for (const terms of numbered)
      for (const term of new Set(terms)) textsWith[term] = (textsWith[term] ?? 0) + 1;
    this.#rarity = textsWith.map((count) => Math.log((1 + texts.length) / (1 + count)) + 1);

    this.vectors = numbered.map((terms) => this.#weigh(terms));
    this.postings = textsWith.map(() => ({ rows: [], weights: [] }));
    this.vectors.forEach(({ terms, weights }, row) => {
      terms.forEach((term, i) => {
        this.postings[term]?.rows.push(row);
        this.postings[term]?.weights.push(weights[i] ?? 0);
      });
    });
  }

  /** Terms that no indexed text has are left out. */
  vectorOf(text: string): Vector {
    return this.#weigh(this.#termsIn(text).flatMap((term) => this.#numbers.get(term) ?? []));
  }

  /** For each indexed text, from 0 to 1. */
  similarities({ terms, weights }: Vector): Float64Array {
    const scores = new Float64Array(this.vectors.length);
    terms.forEach((term, i) => {
      const { rows = [], weights: theirs = [] } = this.postings[term] ?? {};
      const weight = weights[i] ?? 0;
      for (let j = 0; j < rows.length; j++) {
        const row = rows[j] ?? 0;
        scores[row] = (scores[row] ?? 0) + weight * (theirs[j] ?? 0);
      }
    });
    return scores;
  }

  #weigh(terms: number[]): Vector {
    const sums = new Map<number, number>();
    for (const term of terms) sums.set(term, (sums.get(term) ?? 0) + (this.#rarity[term] ?? 0));
    const length = Math.sqrt([...sums.values()].reduce((total, sum) => total + sum * sum, 0));
    return {
      terms: Int32Array.from(sums.keys()),
      weights: Float64Array.from(sums.values(), (sum) => sum / length),
    };
  }
}
