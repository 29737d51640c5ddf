import type { RunSummary } from '../../lib/client/read.ts';
import { runPath, useAddress } from '../address.ts';
import { api } from '../api.ts';
import { Pager } from '../parts/answers.tsx';
import { RunProgress, Spending } from '../parts/cost.tsx';
import { OutcomeBadge, When } from '../parts/marks.tsx';
import { Page } from '../parts/page.tsx';
import { Await, Empty } from '../parts/states.tsx';
import { Table } from '../parts/table.tsx';
import { useLoad } from '../use-load.ts';

export const COMMAND_NAMES: Record<RunSummary['command'], string> = {
  teach: 'Teach',
  classify: 'Classify',
  pick: 'Pick',
  solve: 'Solve',
  'script run': 'Script run',
  'script teach': 'Script teach',
  experiment: 'Experiment',
};

const rowOf = (run: RunSummary) => [
  <a key={run.runId} class="run-link" href={runPath(run.runId)}>
    <strong>{run.schedule ? `Nightly: ${run.schedule}` : COMMAND_NAMES[run.command]}</strong>
    <span class="id">{run.runId}</span>
  </a>,
  <OutcomeBadge key="status" run={run} />,
  <When key="started" at={run.createdAt} />,
  run.status === 'succeeded' ? 'Done' : <RunProgress key={run.runId} run={run} />,
  <Spending key="spent" cost={run.cost} />,
];

export function Runs() {
  const { after } = useAddress().query;
  const page = useLoad(
    [after],
    () => api.list({ after, limit: 25 }),
    ({ runs }) => runs.some(({ status }) => status === 'running'),
  );
  return (
    <Page
      title="Runs"
      actions={
        <a class="button primary" href="/new">
          Start a run
        </a>
      }
    >
      <Await of={page} what="Loading the runs">
        {({ runs, next }) => (
          <div class="runs">
            {runs.length === 0 ? (
              <Empty title={after ? 'No older runs' : 'No runs yet'}>
                <a href="/new">Drop in a file of labelled rows</a>, and a teacher writes steps for a cheap
                model to follow.
              </Empty>
            ) : (
              <Table
                head={['Run', 'Status', 'Started', 'Progress', 'Spent']}
                words={5}
                rows={runs.map(rowOf)}
              />
            )}
            <Pager next={next} />
          </div>
        )}
      </Await>
    </Page>
  );
}
