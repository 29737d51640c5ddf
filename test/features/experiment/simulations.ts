/** Shared by the quick tests and bench/gate.ts. */

import { gate } from '../../../lib/features/experiment/gate.ts';
import { analyse } from '../../../lib/stats/analysis.ts';
import { seeded, world } from '../../stats/simulated.ts';

const ACCURACY = 0.85;

const bell = (random, deviation) => 2 * deviation * (random() + random() + random() - 1.5);

/**
 * The share of nights on which the gate fires, and the median drop that it says it can show. On each, `noise`
 * of the rows differ from the baseline by chance, half for the better, and a further `drop` of them go wrong.
 * With `teachings`, the cell is taught and repeated that many times; they differ by the deviation `spread`.
 */
export function nights({
  count,
  rows = 800,
  shares = undefined,
  noise = 0.05,
  drop = 0,
  teachings = 0,
  spread = 0,
}) {
  const random = seeded(1);
  const { truths, answer, cell } = world(random, shares);
  const results = Array.from({ length: count }, () => {
    const truth = truths(rows);
    const before = truth.map((label) => answer(label, random() < ACCURACY));
    const repeat = () => {
      const loss = drop + (spread && bell(random, spread));
      const down = (noise / 2 + Math.max(0, loss)) / ACCURACY;
      const up = (noise / 2 + Math.max(0, -loss)) / (1 - ACCURACY);
      return truth.map((label, i) => {
        const right = before[i] === label;
        return random() < (right ? down : up) ? answer(label, !right) : before[i];
      });
    };
    const tonight = cell(truth, Array.from({ length: teachings || 1 }, repeat));
    if (teachings) tonight.teaching = { usd: 0, calls: 0 };
    const { passed, cells } = gate([tonight], [cell(truth, [before])], {});
    return { passed, detectable: cells[0].change.detectableDrop ?? 1 };
  });
  return {
    fired: results.filter(({ passed }) => !passed).length / count,
    detectable: results.map(({ detectable }) => detectable).sort((a, b) => a - b)[count >> 1],
  };
}

/**
 * How often intervals hold the true score and the true difference, and how often two methods that are alike
 * get p <= 0.05. Most answers follow their row's difficulty, so repeats are far from independent. Each
 * repeat's accuracy is moved by a bell-shaped amount with the standard deviation `teachings`.
 */
export function coverage({ count, rows, accuracy, shares = undefined, repeats = 1, teachings = 0 }) {
  const random = seeded(2);
  const { truths, answer, cell, trueScore } = world(random, shares);
  const lower = 0.9 * accuracy;
  const holds = ([low, high], value) => Number(low <= value && value <= high);
  const totals = { score: 0, difference: 0, falseFindings: 0, width: 0 };
  for (let trial = 0; trial < count; trial++) {
    const truth = truths(rows);
    const difficulty = truth.map(random);
    const method = (name, mean) => {
      const own = difficulty.map((shared) => (random() < 0.7 ? shared : random()));
      const repeat = () => {
        const level = mean + bell(random, teachings);
        return truth.map((label, i) => answer(label, (random() < 0.9 ? own[i] : random()) < level));
      };
      return cell(truth, Array.from({ length: repeats }, repeat), name);
    };
    const methods = [method('a', accuracy), method('alike', accuracy), method('worse', lower)];
    const { cells, comparisons } = analyse(methods, { against: 'a' });
    totals.score += holds(cells[0].interval, trueScore(accuracy));
    totals.width += cells[0].interval[1] - cells[0].interval[0];
    totals.falseFindings += Number(comparisons[0].p <= 0.05);
    totals.difference += holds(comparisons[1].interval, trueScore(lower) - trueScore(accuracy));
  }
  return Object.fromEntries(Object.entries(totals).map(([name, total]) => [name, total / count]));
}
