import type { ComponentChildren } from 'preact';
import type { RunReport } from '../../lib/client/read.ts';
import type { RowsResult } from '../../lib/engine/rows-result.ts';
import type { Result } from '../../lib/features/index.ts';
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
  /** How many failed rows a resume could put right. */
  retryable?(result: R): number;
  /** For a run that failed: whether resuming would only fail the same way. */
  wouldFailAgain?(result: R, error: RunReport['error']): boolean;
}

const retryable = ({ failed, lasting = 0 }: RowsResult) => failed - lasting;

const VIEWS: { [Kind in Result['kind']]: ResultView<Result & { kind: Kind }> } = {
  rows: { Body: RowsView, retryable },
  teach: {
    Body: TeachView,
    retryable: ({ test }) => (test ? retryable(test.before) + retryable(test.after) : 0),
  },
  pick: { Body: PickView, retryable: ({ sampled, picked }) => (picked > 0 ? 0 : retryable(sampled)) },
  answer: {
    Body: ({ run, result }) => <ScriptView run={run} answer={result.answer} />,
    // Resuming cannot help if the script itself is at fault.
    wouldFailAgain: ({ fault }, error) => !fault?.transient && error?.code === fault?.code,
  },
  experiment: {
    Body: ExperimentView,
    title: ({ name }) => (name === 'experiment' ? undefined : name),
    retryable: ({ lost }) => lost.answers,
  },
};

export const viewOf = (kind: Result['kind']): ResultView => VIEWS[kind];
