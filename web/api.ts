import type { Client } from '../lib/client/client.ts';
import type { Progress } from '../lib/engine/run-kind.ts';
import type { RunEvent } from '../lib/features/index.ts';
import type { Procedures } from '../lib/features/serving/procedures.ts';
import { uploadName } from '../lib/text/upload-name.ts';
import { type Query, searchOf } from './address.ts';

async function send<T>(path: string, request?: RequestInit): Promise<T> {
  const reply = await fetch(path, request).catch(() => {
    throw new Error('The server does not answer. Is "thinksteps serve" still running?');
  });
  const body = await reply.json().catch(() => undefined);
  if (!reply.ok || (body === undefined && reply.status !== 204))
    throw new Error(body?.detail ?? `The server answered ${reply.status}.`);
  return body;
}

const get = <T>(path: string, query: object = {}) => send<T>(`/v1${path}${searchOf(query as Query)}`);

const write = <T>(method: string, path: string, body: object = {}, headers = {}) =>
  send<T>(`/v1${path}`, {
    method,
    headers: { 'content-type': 'application/json', ...headers },
    body: JSON.stringify(body),
  });

const run = (runId: string) => `/runs/${encodeURIComponent(runId)}`;
const schedule = (name: string) => `/schedules/${encodeURIComponent(name)}`;

type Unused =
  | 'baseline'
  | 'status'
  | 'nodes'
  | 'delete'
  | 'putSchedule'
  | 'deleteSchedule'
  | Exclude<keyof Procedures, 'putProcedure' | 'listProcedures'>;

export const api: Omit<Client, Unused> = {
  checkData: (data) => write('POST', '/data/check', data),
  estimate: (request) => write('POST', '/estimates', request),
  start: (request, { idempotencyKey } = {}) =>
    write('POST', '/runs', request, idempotencyKey ? { 'idempotency-key': idempotencyKey } : {}),
  list: (page) => get('/runs', page),
  get: (runId) => get(`${run(runId)}/result`),
  progress: async (runId) => (await get<{ progress: Progress }>(run(runId))).progress,
  events: (runId, page) => get(`${run(runId)}/events`, page),
  rows: (runId, page) => get(`${run(runId)}/rows`, page),
  graph: (runId, query) => get(`${run(runId)}/graph`, query),
  node: (runId, step, query) => get(`${run(runId)}/graph/${step}`, query),
  answers: (runId, query) => get(`${run(runId)}/answers`, query),
  flips: (runId, query) => get(`${run(runId)}/flips`, query),
  settings: (runId) => get(`${run(runId)}/settings`),
  cancel: (runId) => write('POST', `${run(runId)}/cancel`),
  resume: (runId, request) => write('POST', `${run(runId)}/resume`, request),
  review: (runId, query) => get(`${run(runId)}/review`, query),
  reviewRow: (runId, row) => get(`${run(runId)}/review/${encodeURIComponent(row)}`),
  correct: (runId, row, label) => write('PUT', `${run(runId)}/corrections/${row}`, { label }),
  deleteCorrection: (runId, row) => write('DELETE', `${run(runId)}/corrections/${row}`),
  corrections: (runId, page) => get(`${run(runId)}/corrections`, page),
  estimateTeachAgain: (runId, request) => write('POST', `${run(runId)}/teachings/estimate`, request),
  teachAgain: (runId, request, { idempotencyKey = crypto.randomUUID() } = {}) =>
    write('POST', `${run(runId)}/teachings`, request, { 'idempotency-key': idempotencyKey }),
  listProcedures: () => get('/procedures'),
  putProcedure: (name, request) => write('PUT', `/procedures/${encodeURIComponent(name)}`, request),
  listSchedules: () => get('/schedules'),
  getSchedule: (name) => get(schedule(name)),
  pinBaseline: (name, runId) => write('PUT', `${schedule(name)}/baseline`, { runId }),
};

const askConsole = <T>(path: string, body: object) =>
  send<T>(`/console/${path}`, { method: 'POST', body: JSON.stringify(body) });

export const scriptInputs = async (script: string) =>
  (await askConsole<{ inputs: string[] }>('script-inputs', { script })).inputs;

export const stepsFileText = async (content: object) =>
  (await askConsole<{ text: string }>('steps-file', content)).text;

/** Gives the id by which a request names the file. */
export async function upload(file: File): Promise<string> {
  const name = uploadName(file.name);
  const sent = await send<{ file: string }>(`/console/files${searchOf({ name })}`, {
    method: 'PUT',
    body: file,
  });
  return sent.file;
}

/** Gives a function that reads all of a run's events so far, fetching only the new ones. */
export function eventReader(runId: string): () => Promise<RunEvent[]> {
  let known: { events: RunEvent[]; next?: string } = { events: [] };
  return async () => {
    for (let { events, next } = known; ; ) {
      const page = await api.events(runId, { after: next });
      if (page.events.length === 0) return events;
      known = { events: [...events, ...page.events], next: page.next };
      ({ events, next } = known);
    }
  };
}
