import { randomUUID } from 'node:crypto';
import type { Progress } from '../../engine/run-kind.ts';
import { InputError } from '../../errors.ts';
import { checkName } from '../../features/nightly/record.ts';
import { placeOf, rowId } from '../../features/review/corrections.ts';
import { checkProcedureName } from '../../procedures/stored.ts';
import type { Service } from '../client.ts';
import type { Call } from './call.ts';

/** A URL would read an id of dots, or an empty one, as another route. */
function segment(kind: 'run' | 'schedule' | 'procedure', name: string): string {
  if (/^[\w-][\w.-]*$/.test(name)) return `/${kind}s/${name}`;
  throw new InputError(`${kind}_not_found`, `There is no ${kind} "${name}".`);
}

/** Calls a deployment's routes. Files must already be upload ids: nothing on this machine is read. */
export function remoteService(call: Call): Service {
  const run = (runId: string) => segment('run', runId);
  const correction = (runId: string, row: string) => {
    const { chunk, index } = placeOf(row);
    return `${run(runId)}/corrections/${rowId(chunk, index)}`;
  };
  const schedule = (name: string) => segment('schedule', name);
  const procedure = (name: string) => segment('procedure', name);
  return {
    upload: (body) => call('POST', '/uploads', { body }),
    checkData: (body) => call('POST', '/data/check', { body }),
    estimate: (body) => call('POST', '/estimates', { body }),
    start: (body, { idempotencyKey = randomUUID() } = {}) =>
      call('POST', '/runs', { body, headers: { 'idempotency-key': idempotencyKey } }),
    list: (query) => call('GET', '/runs', { query }),
    status: async (runId) => call('GET', run(runId), { query: { progress: false } }),
    get: async (runId) => call('GET', `${run(runId)}/result`),
    events: async (runId, query) => call('GET', `${run(runId)}/events`, { query }),
    rows: async (runId, query) => call('GET', `${run(runId)}/rows`, { query }),
    flips: async (runId, query) => call('GET', `${run(runId)}/flips`, { query }),
    baseline: async (runId) => call('GET', `${run(runId)}/baseline`),
    settings: async (runId) => call('GET', `${run(runId)}/settings`),
    nodes: async (runId) => call('GET', `${run(runId)}/nodes`),
    progress: async (runId) => (await call<{ progress: Progress }>('GET', run(runId))).progress,
    graph: async (runId, query) => call('GET', `${run(runId)}/graph`, { query }),
    node: async (runId, step, query) => call('GET', `${run(runId)}/graph/${step}`, { query }),
    answers: async (runId, query) => call('GET', `${run(runId)}/answers`, { query }),
    cancel: async (runId) => call('POST', `${run(runId)}/cancel`),
    resume: async (runId, body = {}) => call('POST', `${run(runId)}/resume`, { body, once: true }),
    delete: async (runId) => void (await call('DELETE', run(runId))),
    review: async (runId, query) => call('GET', `${run(runId)}/review`, { query }),
    reviewRow: async (runId, row) => call('GET', `${run(runId)}/review/${encodeURIComponent(row)}`),
    correct: async (runId, row, label) =>
      void (await call('PUT', correction(runId, row), { body: { label } })),
    deleteCorrection: async (runId, row) => void (await call('DELETE', correction(runId, row))),
    corrections: async (runId, query) => call('GET', `${run(runId)}/corrections`, { query }),
    estimateTeachAgain: async (runId, body = {}) =>
      call('POST', `${run(runId)}/teachings/estimate`, { body }),
    teachAgain: async (runId, body = {}, { idempotencyKey = randomUUID() } = {}) =>
      call('POST', `${run(runId)}/teachings`, { body, headers: { 'idempotency-key': idempotencyKey } }),
    async putSchedule(name, body) {
      checkName(name);
      return call('PUT', schedule(name), { body });
    },
    listSchedules: () => call('GET', '/schedules'),
    getSchedule: async (name) => call('GET', schedule(name)),
    pinBaseline: async (name, runId) => call('PUT', `${schedule(name)}/baseline`, { body: { runId } }),
    deleteSchedule: async (name) => void (await call('DELETE', schedule(name))),
    async putProcedure(name, body) {
      checkProcedureName(name);
      return call('PUT', procedure(name), { body });
    },
    listProcedures: () => call('GET', '/procedures'),
    getProcedure: async (name, query) => call('GET', procedure(name), { query }),
    rollBackProcedure: async (name, version) =>
      call('PUT', `${procedure(name)}/current`, { body: { version } }),
    deleteProcedure: async (name) => void (await call('DELETE', procedure(name))),
    // A repeat would be paid for again.
    answer: async (name, body) => call('POST', `${procedure(name)}/answers`, { body, once: true }),
    keptAnswers: async (name, query) => call('GET', `${procedure(name)}/answers`, { query }),
  };
}
