import { useState } from 'preact/hooks';
import type { FlipsPage, FlipsQuery } from '../../../lib/features/experiment/flips.ts';
import type { GateResult } from '../../../lib/features/experiment/gate.ts';
import { gateTable } from '../../../lib/features/experiment/report/tables.ts';
import { titleAmong } from '../../../lib/stats/analysis-data.ts';
import type { Differences, RowOutcome } from '../../../lib/stats/analysis-rows.ts';
import type { Measure } from '../../../lib/stats/measures.ts';
import { counted, figure } from '../../../lib/text/layout.ts';
import { api } from '../../api.ts';
import { Judged } from '../../parts/marks.tsx';
import { Section } from '../../parts/page.tsx';
import { Failure, Notice } from '../../parts/states.tsx';
import { Table } from '../../parts/table.tsx';
import { AnswerText } from '../../parts/text.tsx';
import { useAction } from '../../use-load.ts';

const PAGE_ROWS = 200;

function outcome(own: RowOutcome, other: RowOutcome, measure?: Measure) {
  return (
    <>
      <Judged
        answer={own.output}
        right={own.right / own.of > other.right / other.of}
        partly={own.partly}
        measure={measure}
      />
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
  /** From the result, which holds the clearest few. */
  of: Differences;
  /** Where the rest are. */
  source: { runId: string } & FlipsQuery;
  measure?: Measure;
  open?: boolean;
}

/** The rows on which one side does better than the other. */
export function Flips({ title, sides, of: { better, worse, differing }, source, measure, open }: Props) {
  const [loaded, setLoaded] = useState<FlipsPage>();
  const { busy, error, act } = useAction();
  const [total, rows] = [better + worse, loaded?.rows ?? differing];
  if (total === 0) return null;
  const loadMore = async () => {
    const { runId, ...query } = source;
    const page = await api.flips(runId, { ...query, after: loaded?.next, limit: PAGE_ROWS });
    setLoaded({ rows: [...(loaded?.rows ?? []), ...page.rows], next: page.next });
  };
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
        rows={rows.map(({ row, text, truth, from, to }) => [
          text,
          <AnswerText key={row} answer={truth} measure={measure} />,
          outcome(from, to, measure),
          outcome(to, from, measure),
        ])}
        words={4}
        cards
        prose
        tall
      />
      {(loaded ? loaded.next : rows.length < total) && (
        <p class="facts">
          {loaded ? 'The first' : 'The clearest'} {figure(rows.length)} of {figure(total)}.
          <button type="button" disabled={busy} onClick={() => act(loadMore)}>
            {total - (loaded?.rows.length ?? 0) > PAGE_ROWS ? 'Show more' : `Show all ${figure(total)}`}
          </button>
        </p>
      )}
      {error !== undefined && <Failure error={error} />}
    </details>
  );
}

export function GateView({ runId, gate }: { runId: string; gate: GateResult }) {
  const title = titleAmong(gate.cells);
  const flipped = gate.cells.some(({ change }) => change && change.better + change.worse > 0);
  const answered = gate.cells.some(({ lost }) => lost) ? ' that was answered' : '';
  return (
    <>
      <Notice tone={gate.passed ? 'good' : gate.outage ? 'warn' : 'bad'}>{gate.message}</Notice>
      <Table {...gateTable(gate)} />
      {gate.cells.some(({ change }) => change) && (
        <Section title="Rows that flipped">
          {!flipped && <p class="quiet">Every row{answered} did as it did in the baseline.</p>}
          {gate.cells.map(
            ({ change, ...cell }) =>
              change && (
                <Flips
                  key={`${cell.id} ${change.better} ${change.worse}`}
                  title={title(cell)}
                  sides={['Baseline', 'This run']}
                  of={change}
                  source={{ runId, cell: cell.id }}
                  measure={cell.measure}
                  open={gate.cells.length === 1 || cell.failures.length > 0}
                />
              ),
          )}
        </Section>
      )}
    </>
  );
}
