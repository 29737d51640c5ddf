import { nice, ticks } from 'd3-array';
import type { Night } from '../../lib/features/nightly/night.ts';
import { verdictOf } from '../../lib/features/nightly/verdict.ts';
import { score } from '../../lib/text/format.ts';

const [TOP, BOTTOM, HEIGHT] = [12, 188, 216];
const dayOf = (time: string) =>
  new Date(time).toLocaleDateString(undefined, { month: 'short', day: 'numeric' });

/** One cell's score over the nights, oldest first. As in the shared charts, widths are percentages. */
export function Trend({ nights, cell, chosen }: { nights: Night[]; cell: string; chosen?: string }) {
  const points = nights.flatMap(({ runId, time, cells }) => {
    const found = cells.find(({ id }) => id === cell);
    return found && found.score !== null && !found.outage
      ? { ...found, score: found.score, runId, time }
      : [];
  });
  const unjudged = nights.filter(
    ({ status, cells }) =>
      status !== 'running' &&
      status !== 'starting' &&
      (cells.length === 0 || cells.some(({ id, outage }) => id === cell && outage)),
  );
  const values = points.flatMap((point) => [point.score, point.baseline ?? point.score]);
  const [low = 0, high = 1] = nice(
    Math.max(Math.min(...values) < 0 ? -1 : 0, Math.min(...values) - 0.02),
    Math.min(1, Math.max(...values) + 0.02),
    4,
  );
  const times = [...points, ...unjudged].map(({ time }) => Date.parse(time));
  const [first, last] = [Math.min(...times), Math.max(...times)];
  const x = (time: string) =>
    `${first === last ? 52 : 19 + (73 * (Date.parse(time) - first)) / (last - first)}%`;
  const y = (value: number) => BOTTOM - ((BOTTOM - TOP) * (value - low)) / (high - low);
  const every = Math.ceil(points.length / 4);
  return (
    <div class="chart">
      <svg
        class="trend"
        width="100%"
        height={HEIGHT}
        role="img"
        aria-label="The score each night, against its baseline"
      >
        {ticks(low, high, 4).map((value) => (
          <g key={value}>
            <line class="rule" x1="42" x2="100%" y1={y(value)} y2={y(value)} />
            <text x="36" y={y(value) + 4} text-anchor="end">
              {Number((100 * value).toFixed(2))}%
            </text>
          </g>
        ))}
        {unjudged.map((night) => (
          <line key={night.runId} class="unjudged" x1={x(night.time)} x2={x(night.time)} y1={TOP} y2={BOTTOM}>
            <title>{`${dayOf(night.time)}: ${verdictOf(night)}`}</title>
          </line>
        ))}
        {points.map((point, i) => {
          const before = points[i - 1] ?? point;
          const [x1, x2] = [x(before.time), x(point.time)];
          const hasGap = unjudged.some(({ time }) => before.time < time && time < point.time);
          return (
            <g key={point.runId}>
              {point.baseline !== null && (
                <line class="baseline" x1={x1} x2={x2} y1={y(point.baseline)} y2={y(point.baseline)} />
              )}
              {!hasGap && <line class="score" x1={x1} x2={x2} y1={y(before.score)} y2={y(point.score)} />}
              {(points.length - 1 - i) % every === 0 && (
                <text x={x2} y={HEIGHT - 4} text-anchor="middle">
                  {dayOf(point.time)}
                </text>
              )}
            </g>
          );
        })}
        {points.map((point) => (
          <circle
            key={point.runId}
            class={point.passed ? 'busy' : 'bad'}
            cx={x(point.time)}
            cy={y(point.score)}
            r={point.runId === chosen ? 8 : 5}
          >
            <title>{`${dayOf(point.time)}: ${score(point.score)}`}</title>
          </circle>
        ))}
      </svg>
    </div>
  );
}
