import { nice, ticks } from 'd3-array';
import type { Contender, Proof } from '../../../lib/features/teach/loop/proof.ts';
import { formatUsd } from '../../../lib/models/cost.ts';
import { MEASURES, type Measure, printScore } from '../../../lib/stats/measures.ts';
import { counted, figure } from '../../../lib/text/layout.ts';
import { Badge } from '../../parts/marks.tsx';
import { Section } from '../../parts/page.tsx';
import { Table } from '../../parts/table.tsx';
import { type Axis, linearAxis, type Places, Plot, percentMark } from './plot.tsx';

interface Point extends Contender {
  number: number;
  score: number;
  interval: [number, number];
  cost: number;
}

/** The share of a logarithmic axis that is kept for what costs nothing. */
const FREE_SHARE = 0.2;

/** A teacher can cost a hundred times what a student does, which would crowd the students at one edge. */
function costAxis(costs: number[]): Axis {
  const name = 'Cost per 1,000 rows';
  const paid = costs.filter((cost) => cost > 0);
  if (paid.length === 0) return { name, marks: [0], print: formatUsd, share: () => 0.5 };
  const [least, most] = [Math.min(...paid), Math.max(...paid)];
  if (most / least < 10) {
    const [, high = 1] = nice(0, most, 3);
    return { name, marks: ticks(0, high, 3), print: formatUsd, share: (cost) => cost / high };
  }
  const [low, high] = [Math.floor(Math.log10(least)), Math.ceil(Math.log10(most))];
  const start = paid.length < costs.length ? FREE_SHARE : 0;
  const powers = ticks(low, high, Math.min(3, high - low)).map((power) => 10 ** power);
  return {
    name: `${name} (log scale)`,
    marks: start ? [0, ...powers] : powers,
    print: formatUsd,
    share: (cost) => cost && start + ((1 - start) * (Math.log10(cost) - low)) / (high - low),
  };
}

/** Points so close that their numbers would overlap share one label, which stands right of them all. */
function labelsOf(points: Point[], at: Places) {
  const labels: { x: number; y: number; numbers: number[] }[] = [];
  for (const { cost, score, number } of points.toSorted((a, b) => a.cost - b.cost)) {
    const [x, y] = [at.x(cost), at.y(score)];
    const near = labels.find(
      (label) => x - label.x < 10 + 14 * label.numbers.length && Math.abs(y - label.y) < 12,
    );
    if (near) Object.assign(near, { x, numbers: [...near.numbers, number] });
    else labels.push({ x, y, numbers: [number] });
  }
  return labels;
}

function CostPlot({ points, best, measure }: { points: Point[]; best: string; measure: Measure }) {
  const ends = points.flatMap(({ interval }) => interval);
  const look = ({ name, yardstick }: Point) =>
    name === best ? 'busy' : yardstick ? 'plain hollow' : 'plain';
  return (
    <Plot
      description={`${MEASURES[measure]} against cost per 1,000 rows. The table has the same figures.`}
      x={costAxis(points.map(({ cost }) => cost))}
      y={linearAxis(MEASURES[measure], ends, measure === 'quadratic-kappa' ? String : percentMark)}
    >
      {(at) => (
        <>
          {points
            .toSorted((a, b) => Number(a.name === best) - Number(b.name === best))
            .map((point) => {
              const [x, [low, high]] = [at.x(point.cost), point.interval];
              return (
                <g key={point.name} class={`point ${look(point)}`}>
                  <title>{`${point.name}: ${printScore(measure, point.score)}, ${formatUsd(point.cost)}`}</title>
                  <line x1={x} x2={x} y1={at.y(low)} y2={at.y(high)} />
                  <circle cx={x} cy={at.y(point.score)} r={point.name === best ? 6 : 4.5} />
                </g>
              );
            })}
          {labelsOf(points, at).map(({ x, y, numbers }) => (
            <text key={numbers[0]} class="mark" x={x + 9} y={y + 4}>
              {numbers.join(',')}
            </text>
          ))}
        </>
      )}
    </Plot>
  );
}

export function Contenders({ proof, measure, final }: { proof: Proof; measure: Measure; final: boolean }) {
  const { rows, contenders, best } = proof;
  const points = contenders
    .flatMap(({ score, interval, ...rest }) =>
      score === null || !interval ? [] : { ...rest, score, interval },
    )
    .map((point, i): Point => ({ ...point, number: i + 1, cost: point.usdPerThousandRows ?? 0 }));
  if (points.length === 0) return null;
  const dropped = contenders.filter(({ score }) => score === null).map(({ name }) => name);
  const line = (point: Point) => [
    <>
      <span class="strong">{point.number}</span> {point.name}{' '}
      {point.name === best && <Badge tone="busy">{final ? 'kept' : 'best so far'}</Badge>}
      {point.yardstick && <Badge>for comparison</Badge>}
    </>,
    <>
      {printScore(measure, point.score)}
      <div class="quiet small">{point.interval.map((end) => printScore(measure, end)).join(' to ')}</div>
    </>,
    figure(point.rows),
    formatUsd(point.cost),
  ];
  return (
    <Section
      title="Validation"
      aside={`${MEASURES[measure]} on up to ${counted(rows, 'row')}, with 95% intervals`}
    >
      <div class="columns beside">
        <CostPlot points={points} best={best} measure={measure} />
        <div>
          <Table head={['Contender', MEASURES[measure], 'Rows', 'Per 1,000']} rows={points.map(line)} cards />
          {dropped.length > 0 && <p class="quiet small">Dropped while losing: {dropped.join('; ')}.</p>}
        </div>
      </div>
    </Section>
  );
}
