// Intervals and paired tests for the shapes whose rows can be partly right, on simulated students.
import { range } from 'd3-array';
import { expect, test } from 'vitest';
import { shapeOf } from '../../lib/answers/index.ts';
import { analyse } from '../../lib/stats/analysis.ts';
import { scored } from '../../lib/stats/analysis-data.ts';
import { size } from '../support/size.ts';
import { seeded } from './simulated.ts';

const random = seeded(7);
const chance = (p) => random() < p;
const TAGS = [...'abcde'];
const WORLDS = {
  tags: {
    settings: { labels: TAGS, multiLabel: true },
    truth: () => TAGS.filter(() => chance(0.3)),
    answer: (truth, slip) => TAGS.filter((tag) => truth.includes(tag) !== chance(slip / 2)),
  },
  grade: {
    settings: { scale: { min: 1, max: 5 } },
    truth: () => 1 + Math.floor(5 * random()),
    answer: (truth, slip) => (chance(slip) ? 1 + Math.floor(5 * random()) : truth),
  },
  fields: {
    settings: { schema: { properties: { x: { type: 'number' }, y: { type: 'number' } } } },
    truth: () => ({ x: 1, y: 1 }),
    answer: (_, slip) => ({ x: Number(!chance(slip)), y: Number(!chance(slip)) }),
  },
};

test.each(Object.keys(WORLDS))(
  '%s: intervals cover, alike students seldom differ, and a worse one is found',
  { tags: 'slow' },
  (name) => {
    const { settings, truth, answer } = WORLDS[name];
    const { metric, score } = shapeOf(settings);
    function study(count, slips) {
      const truths = range(count).map(truth);
      const rows = truths.map((one, i) => ({ key: `${i}`, text: '', truth: JSON.stringify(one) }));
      const cells = slips.map((slip, i) => {
        const outputs = truths.map((one) => JSON.stringify(answer(one, slip)));
        const repeat = outputs.map((output, row) => ({ output, ...scored(score(output, rows[row].truth)) }));
        return { id: `${i}`, dataset: '', method: `${i}`, ...metric, rows, repeats: [repeat], cost: {} };
      });
      return analyse(cells, { against: '0' });
    }
    const real = study(5000, [0.25]).cells[0].score;
    const studies = range(size({ small: 60, full: 300 })).map(() => study(60, [0.25, 0.25, 0.75]));
    const share = (holds) => studies.filter(holds).length / studies.length;

    expect(share(({ cells: [{ interval }] }) => interval[0] <= real && real <= interval[1])).toBeGreaterThan(
      0.92,
    );
    expect(share(({ comparisons }) => comparisons[0].p <= 0.05)).toBeLessThan(0.09);
    expect(
      share(({ comparisons }) => comparisons[1].p <= 0.05 && comparisons[1].difference < 0),
    ).toBeGreaterThan(0.75);
  },
);
