import type { DataFile, RequestSettings } from '../../../lib/engine/requests.ts';
import type { ExperimentResult } from '../../../lib/features/experiment/result.ts';
import type { RunRequest } from '../../../lib/features/index.ts';
import type { TeachResult } from '../../../lib/features/teach/result.ts';
import { formatUsd } from '../../../lib/models/cost.ts';
import type { StepsFile } from '../../../lib/procedures/procedure.ts';
import type { Comparison } from '../../../lib/stats/analysis.ts';
import { MEASURES, printScore } from '../../../lib/stats/measures.ts';
import { range, signed } from '../../../lib/text/format.ts';
import { counted, figure } from '../../../lib/text/layout.ts';
import { Section } from '../../parts/page.tsx';
import { Notice } from '../../parts/states.tsx';
import { Table } from '../../parts/table.tsx';
import { useDraft } from '../../use-draft.ts';
import { Flips } from '../experiment/flips.tsx';
import { Estimate } from '../new-run/estimate.tsx';
import { faultIn, number } from '../new-run/field.ts';
import { FileDrop } from '../new-run/file-drop.tsx';
import { asSent } from '../new-run/file-reading.tsx';
import { Input } from '../new-run/input.tsx';
import { BUDGET } from '../new-run/settings.ts';
import { SideRun, type Started } from './side-run.tsx';

function Verdict({ difference, interval, p, rows, better, worse }: Comparison) {
  const same = `the same ${counted(rows, 'row')}`;
  if (better + worse === 0 && difference === 0)
    return <Notice tone="warn">{`On each of ${same}, the edit scores as the taught steps do.`}</Notice>;
  const figures = `${signed(difference)} points on ${same} (95% interval ${range(interval, signed)}): better on ${figure(better)} and worse on ${figure(worse)}`;
  if (p > 0.05) return <Notice tone="warn">{`Chance could explain the difference. ${figures}.`}</Notice>;
  return (
    <Notice
      tone={difference > 0 ? 'good' : 'bad'}
    >{`The edit is ${difference > 0 ? 'better' : 'worse'}. ${figures}.`}</Notice>
  );
}

function Scores({ runId, cells, comparisons: [comparison], lost }: ExperimentResult & { runId: string }) {
  if (lost.answers > 0) {
    const message = `${counted(lost.answers, 'answer')} failed at the provider, so the scores would mislead. Open this run to retry them.`;
    return <Notice tone="bad">{message}</Notice>;
  }
  const measure = cells[0]?.measure ?? 'macro-f1';
  const print = (value: number | null) => printScore(measure, value);
  return (
    <>
      {comparison && <Verdict {...comparison} />}
      <Table
        head={['Steps', MEASURES[measure], '95% interval', 'Per 1,000 rows']}
        rows={cells.map(({ method, score, interval, usdPerRow }) => [
          method,
          print(score),
          range(interval, print),
          formatUsd(1000 * (usdPerRow ?? 0)),
        ])}
        cards
      />
      {comparison && (
        <Flips
          title="Rows that changed"
          sides={['Taught', 'Edited']}
          of={comparison}
          source={{ runId, cell: comparison.to.id, against: comparison.from.id }}
          measure={measure}
          open
        />
      )}
    </>
  );
}

interface Props {
  runId: string;
  result: TeachResult;
  /** With the edit. */
  procedure: StepsFile;
  models: RequestSettings;
}

/** An experiment of two cells, so that the comparison is paired and its statistics are an experiment's. */
export function ScoreEdit({ runId, result, procedure, models }: Props) {
  const [{ file, budget, started }, update] = useDraft<{
    file?: DataFile;
    budget?: string;
    started?: Started;
  }>(`score ${runId}`, {});
  const { steps, atOnce = false, labels, multiLabel, scale, schema, inputColumns } = procedure;
  const { validation, test } = result;
  const held = validation?.rows
    ? `the teaching's ${counted(validation.rows, 'validation row')}`
    : test && `the teaching's ${counted(test.after.rows, 'test row')}`;

  const { file: path, ...columns } = file ? asSent(file) : { file: undefined };
  const request: RunRequest = {
    command: 'experiment',
    experiment: {
      name: 'Edited steps against taught',
      datasets: [path ? { test: path, ...columns } : { heldOut: runId }],
      methods: [
        { name: 'taught', taught: { run: runId } },
        { name: 'edited', taught: { run: runId, steps, atOnce } },
      ],
      against: 'taught',
    },
    ...models,
    budget: number(budget),
  };
  const asked = JSON.stringify([steps, atOnce, file]);
  return (
    <Section title="Score the edit">
      <p class="quiet">
        {file || held
          ? `The taught and the edited steps both answer ${file ? 'the rows of your file' : held}.`
          : 'This teaching set no rows aside, so add a file of labelled rows.'}
        {!file &&
          held &&
          ' After many edits, check on other rows: steps come to fit the rows that they are tuned on.'}
      </p>
      <details class="folded" open={!held}>
        <summary>Other rows, and the budget</summary>
        <div class="fields">
          <FileDrop
            field={{
              name: 'file',
              label: 'Labelled rows',
              hint: 'Rows that were not taught on.',
              read: { labels, multiLabel, scale, schema, inputColumns, readAs: 'labelled' },
            }}
            data={file}
            onChange={(data) => update((last) => ({ ...last, file: data }))}
          />
          <Input
            field={BUDGET}
            value={budget}
            set={(value) => update((last) => ({ ...last, budget: value }))}
          />
        </div>
      </details>
      {(file || held) && !faultIn(BUDGET, budget) && (
        <Estimate
          request={request}
          action="Score both"
          onStart={(id) => update((last) => ({ ...last, started: { runId: id, asked } }))}
        />
      )}
      {started && (
        <SideRun started={started} asked={asked}>
          {(run) => run.result.kind === 'experiment' && <Scores runId={run.runId} {...run.result} />}
        </SideRun>
      )}
    </Section>
  );
}
