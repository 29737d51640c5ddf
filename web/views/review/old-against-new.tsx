import type { Review } from '../../../lib/features/review/schemas.ts';
import type { Contender } from '../../../lib/features/teach/loop/proof.ts';
import type { TeachResult } from '../../../lib/features/teach/result.ts';
import { formatUsd } from '../../../lib/models/cost.ts';
import { MEASURES, printScore } from '../../../lib/stats/measures.ts';
import { figure, percent } from '../../../lib/text/layout.ts';
import { runPath, searchOf } from '../../address.ts';
import { api } from '../../api.ts';
import { fileAddress } from '../../parts/downloads.tsx';
import { When } from '../../parts/marks.tsx';
import { Await, Loading, Notice } from '../../parts/states.tsx';
import { Table } from '../../parts/table.tsx';
import { useLoad } from '../../use-load.ts';
import { Diff } from '../teach/diff.tsx';

type Old = Review['procedure'];

function Comparison({ result: { validation, steps, examples }, old }: { result: TeachResult; old: Old }) {
  if (!validation) return null;
  const { contenders, best, verdict, message, metric = 'macro-f1' } = validation;
  // The first contender is what the teaching had to beat.
  const sides = [contenders[0], contenders.find(({ name }) => name === best)];
  const line = (name: string, cell: (side: Contender) => string) => [
    name,
    ...sides.map((side) => (side ? cell(side) : '–')),
  ];
  const scores = [
    line('Wholly right', ({ accuracy }) => percent(accuracy ?? undefined)),
    line(MEASURES[metric], ({ score }) => printScore(metric, score)),
    line('Validation rows', ({ rows }) => figure(rows)),
    line('Cost per 1,000 rows', ({ usdPerThousandRows: usd }) => (usd === null ? '–' : formatUsd(usd))),
  ];
  return (
    <>
      <Notice tone={verdict === 'helped' ? 'good' : 'warn'}>{message}</Notice>
      <div class="columns">
        <div>
          <Table
            head={['Measure', 'Old', 'New']}
            rows={[
              ...(validation.rows > 0 ? scores : []),
              ['Examples', figure(old.examples), figure(examples?.rows.length ?? 0)],
            ]}
          />
          <p class="quiet small">
            Reviewed rows are mostly hard ones, so the gain on other rows may be smaller.
          </p>
        </div>
        <div>
          <p class="caption">
            {(steps ?? '') === old.steps ? 'The steps are unchanged.' : 'What changed in the steps'}
          </p>
          {(steps ?? '') !== old.steps && <Diff before={old.steps} after={steps ?? ''} />}
        </div>
      </div>
    </>
  );
}

/** A teaching from corrections, beside the procedure that it started from. */
export function OldAgainstNew({ runId, old }: { runId: string; old: Old }) {
  const report = useLoad(
    [runId],
    () => api.get(runId),
    ({ status }) => status === 'running',
  );
  return (
    <Await of={report} what="Loading the teaching">
      {({ status, error, result, cost, createdAt }) => (
        <>
          {status === 'running' && <Loading what="Teaching" />}
          {status !== 'running' && status !== 'succeeded' && (
            <Notice tone="warn">{`The teaching did not finish. ${error?.message ?? ''}`}</Notice>
          )}
          {status === 'succeeded' && result.kind === 'teach' && <Comparison result={result} old={old} />}
          <p class="facts">
            {status === 'succeeded' && (
              <>
                <a class="button primary" href={`/new${searchOf({ command: 'classify', from: runId })}`}>
                  Classify a file with it
                </a>
                <a class="button" href={fileAddress(runId, 'steps.json')} download="steps.json">
                  Download steps
                </a>
              </>
            )}
            <a href={runPath(runId)}>Open the teaching</a>
            <span>
              From your answers up to <When at={createdAt} />
            </span>
            <span>Spent {formatUsd(cost.usd)}</span>
          </p>
        </>
      )}
    </Await>
  );
}
