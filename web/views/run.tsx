import type { RunReport } from '../../lib/client/read.ts';
import { duration } from '../../lib/text/format.ts';
import { figure } from '../../lib/text/layout.ts';
import { useAddress } from '../address.ts';
import { api } from '../api.ts';
import { BillTable, RunProgress, Spending } from '../parts/cost.tsx';
import { Badge, StatusBadge, When } from '../parts/marks.tsx';
import { Figures, Page, Section } from '../parts/page.tsx';
import { Await, Notice } from '../parts/states.tsx';
import { useLoad } from '../use-load.ts';
import { ExperimentView } from './experiment/experiment.tsx';
import { PickView } from './pick.tsx';
import { RowsView } from './rows.tsx';
import { Cancel, Resume } from './run-controls.tsx';
import { COMMAND_NAMES } from './runs.tsx';
import { ScriptView } from './script/script.tsx';
import { TeachView } from './teach/teach.tsx';

function ResultView({ run }: { run: RunReport }) {
  const { row } = useAddress().query;
  const { result } = run;
  switch (result.kind) {
    case 'teach':
      return <TeachView run={run} result={result} />;
    case 'rows':
      return row ? <ScriptView run={run} /> : <RowsView run={run} result={result} />;
    case 'pick':
      return <PickView run={run} result={result} />;
    case 'answer':
      return <ScriptView run={run} answer={result.answer} />;
    case 'experiment':
      return <ExperimentView run={run} result={result} />;
  }
}

function took({ createdAt, endedAt }: RunReport): string | undefined {
  if (!endedAt) return undefined;
  const ms = Date.parse(endedAt) - Date.parse(createdAt);
  const minutes = Math.round(ms / 60_000);
  if (ms < 120_000) return duration(ms);
  return minutes < 120 ? `${minutes} min` : `${(minutes / 60).toFixed(1)} h`;
}

function RunView({ run, reload }: { run: RunReport; reload(): void }) {
  const { runId, command, status, result, cost, error, schedule, warnings } = run;
  return (
    <Page
      title={
        result.kind === 'experiment' && result.name !== 'experiment' ? result.name : COMMAND_NAMES[command]
      }
      aside={
        <>
          <span role="status">
            <StatusBadge status={status} />
          </span>
          {result.kind === 'experiment' && result.gate?.passed === false && (
            <Badge tone="bad">failed its gate</Badge>
          )}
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
        <Notice tone={status === 'failed' ? 'bad' : 'warn'}>{error.message}</Notice>
      )}
      {status === 'running' ? <Cancel run={run} done={reload} /> : <Resume run={run} done={reload} />}
      <ResultView run={run} />
      <Section title="Cost">
        <BillTable bill={cost} />
      </Section>
      {warnings.length > 0 && (
        <Section title="Warnings">
          <Notice tone="warn">{warnings.join('\n')}</Notice>
        </Section>
      )}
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
      {(run) => <RunView run={run} reload={report.reload} />}
    </Await>
  );
  return report.data ? view : <Page title="Run">{view}</Page>;
}
