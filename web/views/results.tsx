import type { ComponentChildren } from 'preact';
import type { RunReport } from '../../lib/client/read.ts';
import type { Result } from '../../lib/features/index.ts';
import { Badge } from '../parts/marks.tsx';
import { ExperimentView } from './experiment/experiment.tsx';
import { PickView } from './pick.tsx';
import { RowsView } from './rows.tsx';
import { ScriptView } from './script/script.tsx';
import { TeachView } from './teach/teach.tsx';

/** How the console shows one kind of result. */
interface ResultView<R extends Result = Result> {
  Body(props: { run: RunReport; result: R }): ComponentChildren;
  /** Replaces the command's name as the page's title. */
  title?(result: R): string | undefined;
  /** Stands beside the run's status. */
  badge?(result: R): ComponentChildren;
  /** Whether there are failed rows, which a resume would try again. */
  hasFailedRows?(result: R): boolean;
  /** For a run that failed: whether resuming would only fail the same way. */
  wouldFailAgain?(result: R, error: RunReport['error']): boolean;
}

const VIEWS: { [Kind in Result['kind']]: ResultView<Result & { kind: Kind }> } = {
  rows: { Body: RowsView, hasFailedRows: ({ failed }) => failed > 0 },
  teach: { Body: TeachView },
  pick: { Body: PickView },
  answer: {
    Body: ({ run, result }) => <ScriptView run={run} answer={result.answer} />,
    // Resuming cannot help if the script itself is at fault.
    wouldFailAgain: ({ fault }, error) => !fault?.transient && error?.code === fault?.code,
  },
  experiment: {
    Body: ExperimentView,
    title: ({ name }) => (name === 'experiment' ? undefined : name),
    badge: ({ gate }) => gate?.passed === false && <Badge tone="bad">failed its gate</Badge>,
    hasFailedRows: ({ lost }) => lost.answers > 0,
  },
};

export const viewOf = (kind: Result['kind']): ResultView => VIEWS[kind];
