import type { Estimate } from '../engine/estimate.ts';
import type { RunEvent } from '../engine/events.ts';
import type { NodeReport, RowsPage } from '../engine/export.ts';
import type { RunReport, RunSummary } from '../engine/read.ts';
import type { DataFile, ResumeRequest, RunRequest } from '../engine/requests.ts';
import type { Schedules } from '../features/nightly/schedules.ts';
import type { DataReport } from '../files/report.ts';
import type { Upload, UploadRequest } from '../files/uploads.ts';
import type { Inspector } from './inspect.ts';

export interface Quote {
  estimate: Estimate;
  budget: number;
  warnings: string[];
}

export interface Page {
  limit?: number;
  /** The `next` of the page before. */
  after?: string;
}

/** All that can be done with runs. The CLI uses nothing else, so it works the same locally and remotely. */
export interface Client extends Inspector, Schedules {
  checkData(data: DataFile): Promise<DataReport>;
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
}

/** What the API serves: a client to which a file is the id of an upload, and never a path. */
export interface Service extends Client {
  upload(request: UploadRequest): Promise<Upload>;
}
