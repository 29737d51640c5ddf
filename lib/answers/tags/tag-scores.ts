import { mean, sum } from 'd3-array';
import { type ClassCounts, classScores, ratio } from '../../stats/confusion.ts';
import type { Scorer, Sums } from '../../stats/measures.ts';

/** Tags are spelled as a JSON list, in the order of the classes. */
export const tagsIn = (answer: string | null): string[] => (answer === null ? [] : JSON.parse(answer));

/** F1's two terms: twice the tags that both have, and the tags that either has. */
export function overlapOf(answer: string | null, truth: string): [number, number] {
  const [given, wanted] = [tagsIn(answer), tagsIn(truth)];
  return [2 * given.filter((tag) => wanted.includes(tag)).length, given.length + wanted.length];
}

/** With no tag on either side, nothing is wrong. */
export const f1Of = ([shared = 0, all = 0]: number[]): number => (all > 0 ? shared / all : 1);

export function tagScorer(labels: string[]): Scorer {
  const counts = new Map<string, ClassCounts>();
  const countsOf = (label: string) => {
    const known = counts.get(label) ?? { label, right: 0, support: 0, predicted: 0 };
    counts.set(label, known);
    return known;
  };
  labels.forEach(countsOf);
  let [rows, exact] = [0, 0];
  return {
    add(truth, answer) {
      rows++;
      if (answer === truth) exact++;
      const wanted = tagsIn(truth);
      for (const tag of wanted) countsOf(tag).support++;
      for (const tag of tagsIn(answer)) {
        countsOf(tag).predicted++;
        if (wanted.includes(tag)) countsOf(tag).right++;
      }
    },
    scores() {
      const occurring = [...counts.values()].filter(({ support, predicted }) => support + predicted > 0);
      const accuracy = ratio(exact, rows);
      const all = sum(occurring, ({ support, predicted }) => support + predicted);
      const microF1 = all > 0 ? (2 * sum(occurring, ({ right }) => right)) / all : accuracy;
      return {
        score: microF1,
        metric: 'micro-f1',
        accuracy,
        exactMatch: accuracy,
        microF1,
        macroF1: mean(occurring, (tag) => classScores(tag).f1) ?? accuracy,
        classes: [...counts.values()].map(classScores),
      };
    },
  };
}

export const tagSums = (labels: string[]): Sums => ({
  termsOf: (answer, truth) => [...overlapOf(answer, truth), Number(answer === truth), 1],
  // F1 is undefined where no row has a tag, so the share of right answers stands in.
  scoreOf: ([shared = 0, all = 0, exact = 0, rows = 0]) => (all > 0.25 ? shared / all : ratio(exact, rows)),
  least: 0,
  scorer: () => tagScorer(labels),
});
