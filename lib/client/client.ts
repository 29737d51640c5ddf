import type { Quote } from '../engine/estimate.ts';
import type { RowsPage } from '../engine/export.ts';
import type { AnswersPage, AnswersQuery } from '../engine/inspect-answers.ts';
import type { RequestSettings, ResumeRequest } from '../engine/requests.ts';
import type { Progress } from '../engine/run-kind.ts';
import type { DataCheck } from '../features/check-data.ts';
import type { FlipsPage, FlipsQuery } from '../features/experiment/flips.ts';
import type { SavedBaseline } from '../features/experiment/saved-baseline.ts';
import type { RunEvent, RunRequest } from '../features/index.ts';
import type { ScheduleSummary, Schedules } from '../features/nightly/schedules.ts';
import type { Reviews } from '../features/review/reviews.ts';
import type { GraphQuery, ScriptGraph } from '../features/script/inspect-graph.ts';
import type { NodeDetail, NodeQuery } from '../features/script/inspect-node.ts';
import type { NodeReport } from '../features/script/stored-nodes.ts';
import type { Procedures } from '../features/serving/procedures.ts';
import type { DataReport } from '../files/report.ts';
import type { Upload, UploadRequest } from '../files/uploads.ts';
import type { RunReport, RunSummary } from './read.ts';

export interface Page {
  limit?: number;
  /** The `next` of the page before. */
  after?: string;
}

/** All that can be done with runs. The CLI uses nothing else, so it works the same locally and remotely. */
export interface Client extends Schedules, Procedures, Reviews {
  checkData(data: DataCheck): Promise<DataReport>;
  /** Calls no model and stores nothing. */
  estimate(request: RunRequest): Promise<Quote>;
  /** Resolves once the run has started. The same key with the same request gives the same run. */
  start(request: RunRequest, options?: { idempotencyKey?: string }): Promise<RunSummary>;
  /** Newest first. */
  list(page?: Page): Promise<{ runs: RunSummary[]; next?: string }>;
  status(runId: string): Promise<RunSummary>;
  /** The status with the result, which is partial unless the run has succeeded. */
  get(runId: string): Promise<RunReport>;
  events(runId: string, page?: Page): Promise<{ events: RunEvent[]; next?: string }>;
  rows(runId: string, page?: Page): Promise<RowsPage>;
  nodes(runId: string): Promise<{ nodes: NodeReport[] }>;
  cancel(runId: string): Promise<RunSummary>;
  resume(runId: string, request?: ResumeRequest): Promise<RunSummary>;
  /** Removes a run that has ended, with its text. */
  delete(runId: string): Promise<void>;
  putSchedule(name: string, request: RunRequest): Promise<ScheduleSummary & Quote>;

  /** The scores of an experiment that succeeded, with no text. */
  baseline(runId: string): Promise<SavedBaseline>;
  /** All the rows on which an experiment's cell differs from its baseline, or from another cell. */
  flips(runId: string, query: FlipsQuery): Promise<FlipsPage>;
  /** What a request must say to have this run's models, prices and limits. */
  settings(runId: string): Promise<RequestSettings>;
  progress(runId: string): Promise<Progress>;
  /** A script's nodes as they stand, for one input. */
  graph(runId: string, query?: GraphQuery): Promise<ScriptGraph>;
  /** One node's exact prompts and replies, with their time and cost. */
  node(runId: string, step: number, query?: NodeQuery): Promise<NodeDetail>;
  /** Rows with their label and prediction: a run's, a teaching's test rows, or a cell's. */
  answers(runId: string, query?: AnswersQuery): Promise<AnswersPage>;
}

/** What the API serves: a client to which a file is the id of an upload, and never a path. */
export interface Service extends Client {
  upload(request: UploadRequest): Promise<Upload>;
}
