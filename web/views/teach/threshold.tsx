import type { Proof } from '../../../lib/features/teach/loop/proof.ts';
import type { Tradeoff } from '../../../lib/stats/threshold.ts';
import { counted, percent } from '../../../lib/text/layout.ts';
import { Section } from '../../parts/page.tsx';
import { Notice } from '../../parts/states.tsx';
import { Table } from '../../parts/table.tsx';
import { linearAxis, Plot, percentMark } from './plot.tsx';

const describe = ({ confidence, unsure, accuracy }: Tradeoff) =>
  `At a threshold of ${confidence.toPrecision(4)}, ${percent(unsure)} are sent on and the rest are ${percent(accuracy)} right.`;

function Curve({ curve, target, chosen }: { curve: Tradeoff[]; target: number; chosen?: Tradeoff }) {
  const accuracies = [target, 1, ...curve.map(({ accuracy }) => accuracy)];
  return (
    <Plot
      description={`Accuracy against the share sent on. ${chosen ? describe(chosen) : 'No threshold was chosen.'}`}
      x={linearAxis('Share of rows sent on', [0, 1], percentMark)}
      y={linearAxis('Accuracy of the answers kept', accuracies, percentMark)}
    >
      {({ x, y }) => (
        <>
          <line class="target" x1={x(0)} x2={x(1)} y1={y(target)} y2={y(target)} />
          <text x={x(1)} y={y(target) + 15} text-anchor="end">
            target {percentMark(target)}
          </text>
          <polyline points={curve.map(({ unsure, accuracy }) => `${x(unsure)},${y(accuracy)}`).join(' ')} />
          {curve.map((point) => (
            <g key={point.confidence} class={point === chosen ? 'point busy' : 'point plain'}>
              <title>{describe(point)}</title>
              {point === chosen && (
                <line x1={x(point.unsure)} x2={x(point.unsure)} y1={y(1)} y2={y(Math.min(...accuracies))} />
              )}
              <circle cx={x(point.unsure)} cy={y(point.accuracy)} r={point === chosen ? 6 : 2.5} />
            </g>
          ))}
          {chosen && (
            <text
              class="mark"
              x={x(chosen.unsure) + (chosen.unsure > 0.5 ? -8 : 8)}
              y={y(chosen.accuracy) + 20}
              text-anchor={chosen.unsure > 0.5 ? 'end' : 'start'}
            >
              threshold {chosen.confidence.toPrecision(4)}
            </text>
          )}
        </>
      )}
    </Plot>
  );
}

export function Threshold({
  target,
  confidence,
}: {
  target: NonNullable<Proof['target']>;
  confidence?: number;
}) {
  const { accuracy, met, message, rows, curve } = target;
  const chosen = met ? curve?.find((point) => point.confidence === confidence) : undefined;
  return (
    <Section title="Sending on the unsure" aside={curve && `On ${counted(rows, 'row')} set aside for this`}>
      <div class="columns beside">
        {curve && <Curve curve={curve} target={accuracy} chosen={chosen} />}
        <div>
          <Notice tone={met ? 'good' : 'warn'}>{message}</Notice>
          {curve && (
            <details class="small">
              <summary>The figures</summary>
              <Table
                head={['Threshold', 'Sent on', 'Accuracy of the rest']}
                rows={curve.map((point) => [
                  `${point.confidence.toPrecision(4)}${point === chosen ? ' (chosen)' : ''}`,
                  percent(point.unsure),
                  percent(point.accuracy),
                ])}
              />
            </details>
          )}
        </div>
      </div>
    </Section>
  );
}
