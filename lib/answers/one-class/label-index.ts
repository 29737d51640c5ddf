import { joined, normalized, type Word, wordsOf } from './label-words.ts';

/** A class named in a run of words. */
export interface Match {
  /** Null if the words fit several classes, which differ only in case or punctuation. */
  label: string | null;
  byLetter: boolean;
  /** The position of the first word past the name. */
  end: number;
}

interface Branch {
  labels: Set<string>;
  next: Map<string, Branch>;
}

/** A to Z, then AA, AB and so on, like the columns of a spreadsheet. */
export function letterOf(index: number): string {
  const last = String.fromCharCode(65 + (index % 26));
  return index < 26 ? last : letterOf(Math.floor(index / 26) - 1) + last;
}

/** Finds classes by name or letter, in a time that does not grow with their number. */
export class LabelIndex {
  static readonly #cache = new WeakMap<readonly string[], LabelIndex>();

  readonly longest: number = 0;
  readonly #labels: readonly string[];
  readonly #root: Branch = { labels: new Set(), next: new Map() };
  readonly #bySpelling = new Map<string, string>();
  readonly #byLetter = new Map<string, string>();

  static of(labels: readonly string[]): LabelIndex {
    const known = LabelIndex.#cache.get(labels);
    if (known && known.#labels.length === labels.length && known.#labels.every((l, n) => l === labels[n])) {
      return known;
    }
    const index = new LabelIndex(labels);
    LabelIndex.#cache.set(labels, index);
    return index;
  }

  private constructor(labels: readonly string[]) {
    this.#labels = [...labels];
    for (const [position, label] of labels.entries()) {
      const spelling = normalized(label).trim();
      this.longest = Math.max(this.longest, spelling.length);
      if (spelling) this.#bySpelling.set(spelling, label);
      this.#byLetter.set(letterOf(position).toLowerCase(), label);
      let branch = this.#root;
      for (const { key } of wordsOf(spelling)) {
        const next = branch.next.get(key) ?? { labels: new Set(), next: new Map() };
        branch.next.set(key, next);
        branch = next;
      }
      branch.labels.add(label);
    }
  }

  /** The class spelled exactly so, under any wrapping. It tells `A-` from `A`, and finds labels such as `+`. */
  spelled(text: string): string | undefined {
    let inner = text.trim();
    for (let layer = 0; layer < 5 && !this.#bySpelling.has(inner); layer++) {
      const wrapped = /^[*_`$"'“‘([{<].+[*_`$"'”’)\]}>]$/.test(inner);
      inner = (wrapped ? inner.slice(1, -1) : inner.replace(/[.,}]$/, '')).trim();
    }
    return this.#bySpelling.get(inner);
  }

  /** The longest name that starts at this word; failing that, the class with this letter. */
  at(words: Word[], start: number): Match | undefined {
    const match = this.#nameAt(words, start) ?? this.#letterAt(words, start);
    const isFragment = match && joined(words[match.end - 1], words[match.end]);
    return isFragment || joined(words[start - 1], words[start]) ? undefined : match;
  }

  #nameAt(words: Word[], start: number): Match | undefined {
    let match: Match | undefined;
    let branch = this.#root.next.get(words[start]?.key ?? '');
    for (let end = start + 1; branch; end++) {
      const [label, twin] = branch.labels;
      if (label !== undefined) match = { label: twin === undefined ? label : null, byLetter: false, end };
      const word = words[end];
      branch = word && !word.before.includes('\n') ? branch.next.get(word.key) : undefined;
    }
    return match;
  }

  #letterAt(words: Word[], start: number): Match | undefined {
    // By its text, since the key of "I'd" is a pair of letters.
    const label = this.#byLetter.get(words[start]?.text.toLowerCase() ?? '');
    return label === undefined ? undefined : { label, byLetter: true, end: start + 1 };
  }
}
