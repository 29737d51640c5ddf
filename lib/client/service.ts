import { checkNewBudget } from '../engine/bill.ts';
import { reserve } from '../engine/ceilings.ts';
import { cancelRun } from '../engine/end.ts';
import { eventsOf, stageOf } from '../engine/events.ts';
import { rowsPage } from '../engine/export.ts';
import type { Host } from '../engine/host.ts';
import { startOnce } from '../engine/idempotency.ts';
import { answersOf } from '../engine/inspect-answers.ts';
import { checkKeys, type Setup } from '../engine/prepare.ts';
import { checked, ResumeRequest } from '../engine/requests.ts';
import { getRun } from '../engine/run.ts';
import { openRun } from '../engine/run-kind.ts';
import { settingsOf } from '../engine/run-settings.ts';
import { beginRun, newRunId, resumeRun } from '../engine/start.ts';
import { flipsPage } from '../features/experiment/flips.ts';
import { checkBaseline } from '../features/experiment/index.ts';
import { savedBaselineOf } from '../features/experiment/result.ts';
import { kindOf, type RunRequest } from '../features/index.ts';
import { scheduleService } from '../features/nightly/schedules.ts';
import { localTimer, type Timer } from '../features/nightly/timer.ts';
import { reviewService } from '../features/review/reviews.ts';
import { withCorrections } from '../features/review/tables.ts';
import { graphOf } from '../features/script/inspect-graph.ts';
import { nodeOf } from '../features/script/inspect-node.ts';
import { resultNodes } from '../features/script/stored-nodes.ts';
import { procedureService } from '../features/serving/procedures.ts';
import { type UploadStore, upload, uploadedFiles } from '../files/uploads.ts';
import type { Client, Service } from './client.ts';
import { type LongWork, longWork } from './long-work.ts';
import { listRuns, readRun, readSummary } from './read.ts';

/** The client's operations, done on a host. */
export function runService(
  host: Host,
  setup: Setup,
  timer: Timer = localTimer,
  work = longWork(host, setup, timer),
): Client {
  const { store } = host;
  const { ceilings } = setup;
  const open = async (runId: string) => {
    const opened = await openRun(store, runId);
    return { ...opened, kind: kindOf(opened.run.command) };
  };
  async function start(request: RunRequest, runId: string, startKey?: string): Promise<string> {
    const { command, settings } = await work.save(request, runId);
    return (await beginRun(host, command, { ...settings, startKey }, runId)).runId;
  }
  const client: Client = {
    ...reviewService(store, { estimate: work.estimate, start: (...given) => client.start(...given) }),
    ...scheduleService(host, setup, timer),
    ...procedureService(host, setup),
    checkData: work.checkData,
    estimate: work.estimate,
    putSchedule: work.putSchedule,
    delete: work.delete,
    async start(request, { idempotencyKey: key } = {}) {
      const started =
        key === undefined
          ? start(request, newRunId())
          : startOnce(store, { key, request }, (runId, startKey) => start(request, runId, startKey));
      return readSummary(host, await started);
    },
    list: (page) => listRuns(host, page),
    status: (runId) => readSummary(host, runId),
    get: (runId) => readRun(host, runId),
    events: async (runId, { after, limit } = {}) =>
      eventsOf(store, (await getRun(store, runId)).runId, after, limit),
    settings: (runId) => settingsOf(store, runId),
    async progress(runId) {
      const run = await open(runId);
      const stage = run.run.status === 'running' ? await stageOf(store, runId) : undefined;
      return { ...(await run.kind.progress(run)), ...(stage && { stage }) };
    },
    async rows(runId, page) {
      const run = await open(runId);
      return rowsPage(await withCorrections(run, run.kind.table?.(run)), page);
    },
    async answers(runId, query = {}) {
      const run = await open(runId);
      return answersOf(run.items, await run.kind.answered?.(run, query.cell), query);
    },
    async baseline(runId) {
      await checkBaseline(store, runId);
      return savedBaselineOf(await openRun(store, runId));
    },
    flips: async (runId, query) => flipsPage(await openRun(store, runId), query),
    nodes: async (runId) => ({ nodes: await resultNodes((await open(runId)).items) }),
    graph: async (runId, query = {}) => graphOf(await open(runId), query),
    node: async (runId, step, query = {}) => nodeOf(await open(runId), step, query),

    async cancel(runId) {
      await cancelRun(host, runId);
      return readSummary(host, runId);
    },
    async resume(runId, given = {}) {
      const request = checked(ResumeRequest, given);
      const { status, cost } = await readSummary(host, runId);
      if (status !== 'running' && (status !== 'succeeded' || request.failed)) {
        const { models, epoch } = await getRun(store, runId);
        checkNewBudget(cost, request.budget);
        checkKeys(setup, models);
        store.checkRoom?.();
        const budget = request.budget ?? cost.budget;
        if (ceilings) await reserve(store, ceilings, { runId, epoch: epoch + 1, budget });
      }
      await resumeRun(host, runId, request);
      return readSummary(host, runId);
    },
  };
  return client;
}

/** The same operations as the API serves them, on uploads. */
export function uploadService(
  host: Host,
  setup: Omit<Setup, 'pathOf'>,
  { uploads, timer, work }: { uploads: UploadStore; timer?: Timer; work?: LongWork },
): Service {
  return {
    ...runService(host, { ...setup, ...uploadedFiles(uploads) }, timer, work),
    upload: (request) => upload(uploads, request),
  };
}
