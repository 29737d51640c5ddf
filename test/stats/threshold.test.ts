import { expect, test } from 'vitest';
import { fewestRows, findThreshold, RISK, tradeoffs } from '../../lib/stats/threshold.ts';
import { seeded } from './simulated.ts';

const TARGET = 0.9;
const SEEDS = 1000;

/** Each gives the chance that an answer is right, for a confidence that is spread evenly over `levels`. */
const STUDENTS = {
  'honest about itself': { right: (confidence) => 0.6 + 0.4 * confidence ** 0.3, levels: 1000, found: 0.5 },
  'just under the target everywhere': { right: () => TARGET - 0.001, levels: 1000, found: 0 },
  'just under the target, with five levels of agreement': {
    right: () => TARGET - 0.001,
    levels: 5,
    found: 0,
  },
  'sure only at the top of five levels': {
    right: (confidence) => (confidence > 0.5 ? 0.99 : 0.7),
    levels: 5,
    found: 0.8,
  },
  'wrong when it is surest': {
    right: (confidence) => (confidence > 0.9 ? 0.6 : 0.93),
    levels: 1000,
    found: 0,
  },
};

test.each(Object.entries(STUDENTS))(
  'a student that is %s misses its target no more often than is said',
  (name, { right, levels, found }) => {
    const confidences = Array.from({ length: levels }, (_, level) => (level + 1) / levels);
    const accuracyFrom = (threshold) => {
      const kept = confidences.filter((confidence) => confidence >= threshold);
      return kept.reduce((sum, confidence) => sum + right(confidence), 0) / kept.length;
    };
    const thresholds = Array.from({ length: SEEDS }, (_, seed) => {
      const random = seeded(seed);
      const rows = Array.from({ length: 200 }, () => {
        const confidence = confidences[Math.floor(random() * levels)];
        return { confidence, right: random() < right(confidence) };
      });
      return findThreshold(rows, TARGET);
    }).filter((threshold) => threshold !== undefined);

    const missed = thresholds.filter((threshold) => accuracyFrom(threshold) < TARGET).length;
    console.info(
      `${name}: a threshold in ${thresholds.length} of ${SEEDS} seeds, of which ${missed} miss the target`,
    );
    expect(missed / SEEDS).toBeLessThanOrEqual(RISK);
    expect(thresholds.length / SEEDS).toBeGreaterThanOrEqual(found);
  },
);

test('it takes 59 right answers to show 95%', () => {
  const rows = (count) => Array.from({ length: count }, () => ({ confidence: 0.8, right: true }));
  expect([fewestRows(0.95), findThreshold(rows(58), 0.95), findThreshold(rows(59), 0.95)]).toEqual([
    59,
    undefined,
    0.8,
  ]);
});

test('a tradeoff keeps the rows that reach its threshold, with all their equals', () => {
  const rows = [0.9, 0.2, 0.5, 0.5].map((confidence, i) => ({ confidence, right: i % 2 === 0 }));
  expect(tradeoffs(rows, 0.5)).toEqual([
    { confidence: 0.2, unsure: 0, accuracy: 0.5 },
    { confidence: 0.5, unsure: 0.25, accuracy: 2 / 3 },
    { confidence: 0.9, unsure: 0.75, accuracy: 1 },
  ]);
});
