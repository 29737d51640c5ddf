import type { RunSummary } from '../../../lib/client/read.ts';
import type { RowsResult } from '../../../lib/engine/rows-result.ts';
import { MEASURES, partsOf } from '../../../lib/stats/measures.ts';
import { signed } from '../../../lib/text/format.ts';
import { counted, percent } from '../../../lib/text/layout.ts';
import { useAddress } from '../../address.ts';
import { Answers, NO_FILTER } from '../../parts/answers.tsx';
import { ClassDetail } from '../../parts/confusion.tsx';
import { Bar } from '../../parts/marks.tsx';
import { Section, Tabs } from '../../parts/page.tsx';
import { Empty } from '../../parts/states.tsx';
import { Table } from '../../parts/table.tsx';

function line(name: string, before = 0, after = 0) {
  const score = (share: number, tone: 'plain' | 'busy') => (
    <span class="gauge across">
      <Bar share={share} tone={tone} />
      <span>{percent(share)}</span>
    </span>
  );
  const change = (
    <span class={after > before ? 'good' : after < before ? 'bad' : 'quiet'}>{signed(after - before)}</span>
  );
  return [name, score(before, 'plain'), score(after, 'busy'), change];
}

export function BeforeAndAfter({
  run,
  ...sides
}: {
  run: RunSummary;
  before: RowsResult;
  after: RowsResult;
  from?: 'plain' | 'old';
}) {
  const { query, hrefWith } = useAddress();
  const { before, after } = sides;
  if (before.pending + after.pending > 0) {
    return (
      <Section title="Before and after">
        <Empty title="The test rows are not all done yet" />
      </Section>
    );
  }
  const { metric = 'macro-f1' } = before;
  const part = (result: RowsResult, name: string) =>
    partsOf(result).find(({ label }) => label === name)?.score;
  const side = (['before', 'after'] as const).find((name) => name === query.cell);
  const tab = (name: string, cell?: string) => ({
    name,
    href: hrefWith({ ...NO_FILTER, cell }),
    on: side === cell,
  });
  return (
    <>
      <Section
        title="Before and after"
        aside={`${sides.from === 'old' ? 'The old procedure' : 'The plain prompt'} against what was taught, on ${counted(before.rows, 'test row')}`}
      >
        <Table
          head={['Measure', 'Before', 'After', 'Points']}
          rows={[
            line(metric === 'macro-f1' ? 'Accuracy' : 'Exact match', before.accuracy, after.accuracy),
            line(MEASURES[metric], before.score ?? before.macroF1, after.score ?? after.macroF1),
            ...partsOf(before).map(({ label, score }) =>
              line(before.fields ? label : `F1 of ${label}`, score, part(after, label)),
            ),
          ]}
        />
        <Tabs
          name="Test rows"
          tabs={[tab('Summary'), tab('Rows before', 'before'), tab('Rows after', 'after')]}
        />
      </Section>
      {side && <ClassDetail {...sides[side]} />}
      {side && <Answers run={run} cell={side} labelled />}
    </>
  );
}
