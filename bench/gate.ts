/**
 * Simulates the gate and the intervals on made-up answers, and times the analysis. Name parts to run only those.
 * Answers are 85% right for the gate, and 80% for the intervals. Each night has a baseline of its own, so this
 * does not show the cost of pinning a lucky one. A share of 1,000 trials is good to about 1.5 points.
 */
import { cpus } from 'node:os';
import { analyse } from '../lib/stats/analysis.ts';
import { points } from '../lib/text/format.ts';
import { percent, table } from '../lib/text/layout.ts';
import { coverage, nights } from '../test/features/experiment/simulations.ts';
import { even, RARE, seeded, world } from '../test/stats/simulated.ts';

const MEASURES = {
  'exact match': {},
  'macro-F1, 4 classes': { shares: even(4) },
  'macro-F1, rare classes': { shares: RARE },
};

function alarms(): string[][] {
  const cases = {
    ...MEASURES,
    '3 teachings, alike': { teachings: 3 },
    '3 teachings, 2 points apart': { teachings: 3, spread: 0.02 },
  };
  return [
    ['800 rows, 5% differ', 'No drop', '5-point drop'],
    ...Object.entries(cases).map(([name, kind]) => [
      name,
      ...[0, 0.05].map((drop) => `${(100 * nights({ count: 5000, drop, ...kind }).fired).toFixed(2)}%`),
    ]),
  ];
}

function detectable(): string[][] {
  const lines = [50, 100, 200, 400, 800, 2000, 5000].map((rows) => {
    const told = (kind: object) => nights({ count: 101, rows, ...kind }).detectable;
    const drops = [{ noise: 0 }, ...Object.values(MEASURES)].map(told);
    return [String(rows), ...drops.map(points), percent(nights({ count: 500, rows, drop: drops[1] }).fired)];
  });
  return [['Rows', 'none differ', ...Object.keys(MEASURES), 'exact match caught'], ...lines];
}

function intervals(): string[][] {
  const cases = {
    'exact match, 10 rows': { rows: 10, accuracy: 0.9 },
    'exact match, 100 rows, 98% right': { rows: 100, accuracy: 0.98 },
    'exact match, 100 rows, 3 repeats': { rows: 100, repeats: 3 },
    '4 classes, 20 rows': { rows: 20, shares: even(4) },
    '4 classes, 200 rows': { rows: 200, shares: even(4) },
    'rare classes, 100 rows': { rows: 100, shares: RARE },
    '150 classes, 500 rows': { rows: 500, shares: even(150) },
    '150 classes, 100 rows': { rows: 100, shares: even(150) },
    ...Object.fromEntries(
      [1, 2, 3, 5].map((repeats) => [
        `300 rows, ${repeats} teachings`,
        { rows: 300, repeats, teachings: 0.04 },
      ]),
    ),
  };
  const lines = Object.entries(cases).map(([name, kind]) => {
    const { score, difference, falseFindings, width } = coverage({ count: 1000, accuracy: 0.8, ...kind });
    return [name, percent(score), points(width), percent(difference), percent(falseFindings)];
  });
  return [['Case', 'Score covered', 'Width', 'Difference covered', 'False p <= 0.05'], ...lines];
}

function speed(): string[][] {
  const lines = [
    [100, 500],
    [4, 100_000],
  ].map(([count = 0, rows = 0]) => {
    const random = seeded(3);
    const { truths, answer, cell } = world(random, even(150));
    const truth = truths(rows);
    const repeat = () => truth.map((label: number) => answer(label, random() < 0.8));
    const cells = Array.from({ length: count }, (_, i) =>
      cell(truth, [repeat(), repeat(), repeat()], `m${i}`),
    );
    const start = process.cpuUsage();
    const result = analyse(cells);
    const seconds = process.cpuUsage(start).user / 1e6;
    return [
      count,
      rows,
      result.comparisons.length,
      seconds.toFixed(1),
      (JSON.stringify(result).length / 1e6).toFixed(1),
    ].map(String);
  });
  return [['Cells (3 repeats, 150 classes)', 'Rows', 'Comparisons', 'CPU seconds', 'MB of JSON'], ...lines];
}

const chosen = process.argv.slice(2);
console.log(`${cpus()[0]?.model}, Node ${process.version}`);
for (const part of [alarms, detectable, intervals, speed]) {
  if (chosen.length === 0 || chosen.includes(part.name)) console.log(`\n${table(part())}`);
}
