import { reserve, settleDay } from '../engine/ceilings.ts';
import { deleteRun } from '../engine/delete.ts';
import { cancelRun } from '../engine/end.ts';
import { estimate } from '../engine/estimate.ts';
import { eventsOf } from '../engine/events.ts';
import { nodesOf, rowsPage } from '../engine/export.ts';
import type { Host } from '../engine/host.ts';
import { startOnce } from '../engine/idempotency.ts';
import { itemsOf } from '../engine/items.ts';
import { MAIN_JOB } from '../engine/jobs.ts';
import { checkKeys, namingUploads, prepare, type Setup } from '../engine/prepare.ts';
import { listRuns, readRun, readSummary } from '../engine/read.ts';
import { checked, DataFile, ResumeRequest, type RunRequest } from '../engine/requests.ts';
import { resumeRun } from '../engine/resume.ts';
import { getRun } from '../engine/run.ts';
import { newRunId, startRun } from '../engine/start.ts';
import { localTimer, scheduleService, type Timer } from '../features/nightly/schedules.ts';
import { answerResult } from '../features/script/result.ts';
import { checkData } from '../files/report.ts';
import { type UploadStore, upload, uploadedFiles } from '../files/uploads.ts';
import type { Client, Service } from './client.ts';
import { inspector } from './inspect.ts';

/** The client's operations, done on a host. */
export function runService(host: Host, setup: Setup, timer: Timer = localTimer): Client {
  const { store } = host;
  const { ceilings } = setup;
  const open = async (runId: string) => itemsOf(store, (await getRun(store, runId)).runId);
  async function start(request: RunRequest, runId: string): Promise<string> {
    const { order, terms } = await prepare(store, setup, request);
    checkKeys(setup, terms.models);
    // The host holds to the ceilings too. Asking first means that a refusal leaves no run behind.
    if (ceilings) await reserve(store, ceilings, { runId, epoch: 1, budget: terms.budget });
    return (await startRun(host, order, terms, runId)).runId;
  }
  return {
    ...inspector(host),
    ...scheduleService(host, setup, timer),
    async checkData(given) {
      const data = checked(DataFile, given);
      const report = await checkData(await setup.pathOf(data.file), data).catch(namingUploads(setup));
      return { ...report, notes: report.notes.map((note) => setup.withoutPaths?.(note) ?? note) };
    },
    async estimate(request) {
      const { order, terms } = await prepare(store, setup, request);
      return {
        estimate: estimate(await order.workload(terms.models), terms),
        budget: terms.budget,
        warnings: order.warnings,
      };
    },
    async start(request, { idempotencyKey: key } = {}) {
      const started =
        key === undefined
          ? start(request, newRunId())
          : startOnce(store, { key, request }, (runId) => start(request, runId));
      return readSummary(host, await started);
    },
    async list({ limit = 100, after } = {}) {
      const runs = await listRuns(host, { limit, after });
      return { runs, next: runs.length === limit ? runs.at(-1)?.runId : undefined };
    },
    status: (runId) => readSummary(host, runId),
    get: (runId) => readRun(host, runId),
    events: async (runId, { after, limit } = {}) =>
      eventsOf(store, (await getRun(store, runId)).runId, after, limit),
    rows: async (runId, page) => rowsPage(await open(runId), page),
    async nodes(runId) {
      const [items, place] = [await open(runId), { job: MAIN_JOB, chunk: 0 }];
      const { script, revision } = await answerResult(items, place);
      return { nodes: script === null ? [] : await nodesOf(items, { ...place, revision }, script) };
    },
    async cancel(runId) {
      await cancelRun(host, runId);
      return readSummary(host, runId);
    },
    async resume(runId, given = {}) {
      const request = checked(ResumeRequest, given);
      const { status, cost } = await readSummary(host, runId);
      if (status !== 'running' && (status !== 'succeeded' || request.failed)) {
        const { models, epoch } = await getRun(store, runId);
        checkKeys(setup, models);
        const budget = request.budget ?? cost.budget;
        if (ceilings) await reserve(store, ceilings, { runId, epoch: epoch + 1, budget });
      }
      await resumeRun(host, runId, request);
      return readSummary(host, runId);
    },
    async delete(runId) {
      if (ceilings) await settleDay(store);
      await deleteRun(host, runId);
    },
  };
}

/** The same operations as the API serves them, on uploads. */
export function uploadService(
  host: Host,
  setup: Omit<Setup, 'pathOf'>,
  { uploads, timer }: { uploads: UploadStore; timer?: Timer },
): Service {
  return {
    ...runService(host, { ...setup, ...uploadedFiles(uploads) }, timer),
    upload: (request) => upload(uploads, request),
  };
}
