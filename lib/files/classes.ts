import { groups } from 'd3-array';
import { labelKey, tidyLabel } from '../text/labels.ts';
import { excerpt, listOf } from './row.ts';

/** Counts a file's labels by class, and names each class by its commonest spelling. */
export class Classes {
  readonly #spellings = new Map<string, number>();

  get spellings(): number {
    return this.#spellings.size;
  }

  add(label: string): void {
    const count = this.#spellings.get(label);
    // A substring keeps the whole text that it was cut from in memory, so a new label is copied.
    this.#spellings.set(count ? label : structuredClone(label), (count ?? 0) + 1);
  }

  /** `names` maps each spelling to its class; `counts` has the classes in the order first seen. */
  merge(): { names: Map<string, string>; counts: Map<string, number>; notes: string[] } {
    const names = new Map<string, string>();
    const counts = new Map<string, number>();
    const notes: string[] = [];
    for (const [, group] of groups(this.#spellings, ([label]) => labelKey(label))) {
      const [commonest = ''] = group.toSorted((a, b) => b[1] - a[1])[0] ?? [];
      const name = tidyLabel(commonest);
      for (const [label, count] of group) {
        names.set(label, name);
        counts.set(name, (counts.get(name) ?? 0) + count);
      }
      if (group.length > 1) {
        notes.push(
          `The labels ${listOf(group.map(([label]) => label))} were read as one class, ${excerpt(name)}.`,
        );
      }
    }
    const withoutPunctuation = (name: string) =>
      labelKey(name).replace(/(?<=\p{L})[ _-](?=\p{L})|[.,;:'"]+$|^['"]/gu, '');
    for (const [, alike] of groups(counts.keys(), withoutPunctuation)) {
      if (alike.length === 1) continue;
      notes.push(
        `The labels ${listOf(alike)} are separate classes. If they mean the same, spell them alike.`,
      );
    }
    const unshown = notes.splice(10);
    if (unshown.length > 0) notes.push(`${unshown.length} more classes have labels spelt nearly alike.`);
    return { names, counts, notes };
  }
}
