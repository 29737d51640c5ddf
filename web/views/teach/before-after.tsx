import type { RunSummary } from '../../../lib/client/read.ts';
import type { RowsResult } from '../../../lib/engine/rows-result.ts';
import type { TeachResult } from '../../../lib/features/teach/result.ts';
import { MEASURES, type Measure, partsOf, printScore } from '../../../lib/stats/measures.ts';
import { chance, signed } from '../../../lib/text/format.ts';
import { counted, figure } from '../../../lib/text/layout.ts';
import { useAddress } from '../../address.ts';
import { Answers, NO_FILTER } from '../../parts/answers.tsx';
import { ClassDetail } from '../../parts/confusion.tsx';
import { Bar } from '../../parts/marks.tsx';
import { Section, Tabs } from '../../parts/page.tsx';
import { Empty, Notice } from '../../parts/states.tsx';
import { Table } from '../../parts/table.tsx';

type Test = NonNullable<TeachResult['test']>;

function line(name: string, before = 0, after = 0, measure: Measure = 'exact-match') {
  const score = (share: number, tone: 'plain' | 'busy') => (
    <span class="gauge across">
      <Bar share={share} tone={tone} />
      <span>{printScore(measure, share)}</span>
    </span>
  );
  const change = (
    <span class={after > before ? 'good' : after < before ? 'bad' : 'quiet'}>{signed(after - before)}</span>
  );
  return [name, score(before, 'plain'), score(after, 'busy'), change];
}

/** Rows with no answer count as wrong, so a side that has more of them looks worse than its procedure is. */
function countLines({ before, after }: Test) {
  const counts = {
    failed: 'Failed rows',
    unreadable: 'No readable answer',
    warned: 'With a warning',
  } as const;
  return (['failed', 'unreadable', 'warned'] as const)
    .filter((count) => before[count] + after[count] > 0)
    .map((count) => [counts[count], figure(before[count]), figure(after[count]), '']);
}

function failuresText({ before, after }: Test): string {
  const first = before.firstFailure ?? after.firstFailure;
  return `${counted(before.failed, 'row')} failed before and ${figure(after.failed)} after. These scores count them as wrong. The first: ${first?.message}`;
}

function changeText({ fixed, broken, p }: NonNullable<Test['change']>): string {
  const meaning =
    p >= 0.05 ? 'which chance could explain' : `a significant ${fixed > broken ? 'gain' : 'loss'}`;
  return `${counted(fixed, 'row')} got better and ${figure(broken)} worse: ${meaning} (p ${chance(p)}).`;
}

export function BeforeAndAfter({ run, ...sides }: { run: RunSummary } & Test) {
  const { query, hrefWith } = useAddress();
  const { before, after, change } = sides;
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
        {before.failed + after.failed > 0 && <Notice tone="warn">{failuresText(sides)}</Notice>}
        <Table
          tall
          head={['Measure', 'Before', 'After', 'Points']}
          rows={[
            line(metric === 'macro-f1' ? 'Accuracy' : 'Exact match', before.accuracy, after.accuracy),
            line(MEASURES[metric], before.score ?? before.macroF1, after.score ?? after.macroF1, metric),
            ...countLines(sides),
            ...partsOf(before).map(({ label, score }) =>
              line(before.fields ? label : `F1 of ${label}`, score, part(after, label)),
            ),
          ]}
        />
        {change && change.fixed + change.broken > 0 && <p class="quiet small">{changeText(change)}</p>}
        <Tabs
          name="Test rows"
          tabs={[tab('Summary'), tab('Rows before', 'before'), tab('Rows after', 'after')]}
        />
      </Section>
      {side && <ClassDetail {...sides[side]} />}
      {side && <Answers run={run} cell={side} of={sides[side]} labelled />}
    </>
  );
}
