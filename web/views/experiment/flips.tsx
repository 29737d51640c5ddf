import type { GateResult } from '../../../lib/features/experiment/gate.ts';
import { gateTable } from '../../../lib/features/experiment/report/tables.ts';
import { titleAmong } from '../../../lib/stats/analysis-data.ts';
import type { Differences, RowOutcome } from '../../../lib/stats/analysis-rows.ts';
import { counted, figure } from '../../../lib/text/layout.ts';
import { Judged } from '../../parts/marks.tsx';
import { Section } from '../../parts/page.tsx';
import { Notice } from '../../parts/states.tsx';
import { Table } from '../../parts/table.tsx';

function outcome(own: RowOutcome, other: RowOutcome) {
  return (
    <>
      <Judged answer={own.output} right={own.right / own.of > other.right / other.of} />
      {own.of > 1 && (
        <div class="quiet small">
          right in {own.right} of {own.of}
        </div>
      )}
    </>
  );
}

interface Props {
  title: string;
  sides: [from: string, to: string];
  of: Differences;
  open?: boolean;
}

/** The rows that one side gets right and the other wrong. */
export function Flips({ title, sides, of: { better, worse, differing }, open }: Props) {
  if (better + worse === 0) return null;
  return (
    <details class="round" open={open}>
      <summary>
        <strong>{title}</strong>
        <span class="quiet">
          better on {counted(better, 'row')}, worse on {figure(worse)}
        </span>
      </summary>
      <Table
        head={['Text', 'Label', ...sides]}
        rows={differing.map(({ text, truth, from, to }) => [
          text,
          truth,
          outcome(from, to),
          outcome(to, from),
        ])}
        words={4}
        cards
        prose
      />
      {differing.length < better + worse && (
        <p class="quiet small">
          The clearest {differing.length} of {figure(better + worse)}.
        </p>
      )}
    </details>
  );
}

export function GateView({ gate }: { gate: GateResult }) {
  const title = titleAmong(gate.cells);
  const flipped = gate.cells.some(({ change }) => change && change.better + change.worse > 0);
  return (
    <>
      <Notice tone={gate.passed ? 'good' : 'bad'}>{gate.message}</Notice>
      <Table {...gateTable(gate)} />
      {gate.baseline === 'matched' && (
        <Section title="Rows that flipped">
          {!flipped && <p class="quiet">Every row did as it did in the baseline.</p>}
          {gate.cells.map(
            (cell) =>
              cell.change && (
                <Flips
                  key={cell.id}
                  title={title(cell)}
                  sides={['Baseline', 'This run']}
                  of={cell.change}
                  open={gate.cells.length === 1 || cell.failures.length > 0}
                />
              ),
          )}
        </Section>
      )}
    </>
  );
}
