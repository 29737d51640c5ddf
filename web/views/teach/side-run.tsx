import type { ComponentChildren } from 'preact';
import type { RunReport } from '../../../lib/client/read.ts';
import { formatUsd } from '../../../lib/models/cost.ts';
import { runPath } from '../../address.ts';
import { api } from '../../api.ts';
import { Await, Loading, Notice } from '../../parts/states.tsx';
import { useLoad } from '../../use-load.ts';

/** A run that was started from this page, with what it was asked, by which to tell that it is out of date. */
export interface Started {
  runId: string;
  asked: string;
}

interface Props {
  started: Started;
  asked: string;
  /** Shows its result, once it has succeeded. */
  children(run: RunReport): ComponentChildren;
}

export function SideRun({ started: { runId, asked: then }, asked, children }: Props) {
  const report = useLoad(
    [runId],
    () => api.get(runId),
    ({ status }) => status === 'running',
  );
  return (
    <div class="side-run" aria-live="polite">
      {asked !== then && <Notice tone="warn">This result is from before your last change.</Notice>}
      <Await of={report} what="Loading">
        {(run) => (
          <>
            {run.status === 'running' && <Loading what="The student is answering" />}
            {run.status === 'succeeded' && children(run)}
            {run.error && <Notice tone="bad">{run.error.message}</Notice>}
            <p class="facts small">
              <span>Spent {formatUsd(run.cost.usd)}</span>
              <a href={runPath(runId)}>Open this run</a>
            </p>
          </>
        )}
      </Await>
    </div>
  );
}
