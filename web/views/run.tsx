import type { RunReport } from '../../lib/client/read.ts';
import { duration } from '../../lib/text/format.ts';
import { figure } from '../../lib/text/layout.ts';
import { api } from '../api.ts';
import { BillTable, RunProgress, Spending } from '../parts/cost.tsx';
import { NextSteps } from '../parts/downloads.tsx';
import { OutcomeBadge, When } from '../parts/marks.tsx';
import { Figures, Page, Section } from '../parts/page.tsx';
import { Await, Notice } from '../parts/states.tsx';
import { useLoad } from '../use-load.ts';
import { viewOf } from './results.tsx';
import { Cancel, Resume } from './run-controls.tsx';
import { COMMAND_NAMES } from './runs.tsx';

function took({ createdAt, endedAt }: RunReport): string | undefined {
  if (!endedAt) return undefined;
  const ms = Date.parse(endedAt) - Date.parse(createdAt);
  const minutes = Math.round(ms / 60_000);
  if (ms < 120_000) return duration(ms);
  return minutes < 120 ? `${minutes} min` : `${(minutes / 60).toFixed(1)} h`;
}

function RunView({ run }: { run: RunReport }) {
  const { runId, command, status, outcome, result, cost, error, schedule, warnings } = run;
  const view = viewOf(result.kind);
  return (
    <Page
      title={view.title?.(result) ?? COMMAND_NAMES[command]}
      aside={
        <>
          <span role="status">
            <OutcomeBadge run={run} />
          </span>
          <span class="id">{runId}</span>
          <When at={run.createdAt} />
          {schedule && <a href={`/nightly/${encodeURIComponent(schedule)}`}>All nights</a>}
        </>
      }
      actions={
        <Figures
          of={[
            ['Progress', status !== 'succeeded' && <RunProgress key="progress" run={run} />],
            ['Took', took(run)],
            ['Calls', figure(cost.calls)],
            ['Spent', <Spending key="spent" cost={cost} />],
          ]}
        />
      }
    >
      {error && status !== 'cancelled' && (
        <Notice tone={status === 'failed' && outcome !== 'outage' ? 'bad' : 'warn'}>{error.message}</Notice>
      )}
      {status === 'running' ? <Cancel run={run} /> : <Resume key={run.resumes} run={run} />}
      {warnings.length > 0 && <Notice tone="warn">{warnings.join('\n')}</Notice>}
      <NextSteps run={run} />
      <view.Body run={run} result={result} />
      <Section title="Cost">
        <BillTable bill={cost} />
      </Section>
    </Page>
  );
}

export function RunPage({ runId }: { runId: string }) {
  const report = useLoad(
    [runId],
    () => api.get(runId),
    ({ status }) => status === 'running',
  );
  const view = (
    <Await of={report} what="Loading the run">
      {(run) => <RunView run={run} />}
    </Await>
  );
  return report.data ? view : <Page title="Run">{view}</Page>;
}
