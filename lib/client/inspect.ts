import type { Host } from '../engine/host.ts';
import { type AnswersPage, type AnswersQuery, answersOf } from '../engine/inspect-answers.ts';
import { type Progress, progressOf } from '../engine/inspect-progress.ts';
import { getRun } from '../engine/run.ts';
import { type GraphQuery, graphOf, type ScriptGraph } from '../features/script/inspect-graph.ts';
import { type NodeDetail, type NodeQuery, nodeOf } from '../features/script/inspect-node.ts';

/** Looks inside a run. Nothing here calls a model or writes. */
export interface Inspector {
  progress(runId: string): Promise<Progress>;
  /** A script's nodes as they stand, for one input. */
  graph(runId: string, query?: GraphQuery): Promise<ScriptGraph>;
  /** One node's exact prompts and replies, with their time and cost. */
  node(runId: string, step: number, query?: NodeQuery): Promise<NodeDetail>;
  /** Rows with their label and prediction: a run's, a teaching's test rows, or a cell's. */
  answers(runId: string, query?: AnswersQuery): Promise<AnswersPage>;
}

export function inspector({ store }: Pick<Host, 'store'>): Inspector {
  return {
    progress: async (runId) => progressOf(store, await getRun(store, runId)),
    graph: async (runId, query = {}) => graphOf(store, await getRun(store, runId), query),
    node: async (runId, step, query = {}) => nodeOf(store, await getRun(store, runId), step, query),
    answers: async (runId, query = {}) => answersOf(store, await getRun(store, runId), query),
  };
}
