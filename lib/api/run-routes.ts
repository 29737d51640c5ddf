import { z } from 'zod';
import type { Service } from '../client/client.ts';
import { RunSummary } from '../client/read.ts';
import { Bill } from '../engine/bill.ts';
import type { Quote } from '../engine/estimate.ts';
import { AnswersPage, AnswersQuery } from '../engine/inspect-answers.ts';
import { cursor, RequestSettings, ResumeRequest } from '../engine/requests.ts';
import { DataCheck } from '../features/check-data.ts';
import { FlipsPage, FlipsQuery } from '../features/experiment/flips.ts';
import { SavedBaseline } from '../features/experiment/saved-baseline.ts';
import { RunRequest } from '../features/index.ts';
import { GraphQuery, ScriptGraph } from '../features/script/inspect-graph.ts';
import { NodeDetail, NodeQuery } from '../features/script/inspect-node.ts';
import { NodeReport } from '../features/script/stored-nodes.ts';
import type { DataReport } from '../files/report.ts';
import { Upload, UploadRequest } from '../files/uploads.ts';
import { type App, addRoute } from './route.ts';

const page = (most: number, after: RegExp) =>
  z.object({ limit: z.coerce.number().int().min(1).max(most).optional(), after: cursor(after) });
const StatusQuery = z.object({
  progress: z
    .enum(['true', 'false'])
    .optional()
    .describe('`false` leaves it out, which is cheaper on a large run.'),
});
export const RunBody = RunRequest.meta({ id: 'RunRequest' });

const [text, count] = [z.string(), z.number().int()];
const texts = z.array(text);
const next = text.optional();

const DataReply = z.object({
  rows: count,
  labels: z.record(text, count),
  format: text,
  columns: texts,
  textColumns: texts,
  labelColumn: text.nullable(),
  first: z.array(z.object({ text, label: text.optional() })),
  notes: texts,
}) satisfies z.ZodType<DataReport>;
export const QuoteReply = z.object({
  estimate: z.object({ likely: Bill, worst: Bill }),
  budget: z.number(),
  warnings: texts,
}) satisfies z.ZodType<Quote>;
export const StartHeaders = z.object({ 'idempotency-key': z.string().min(1).max(255).optional() });
export const RowsQuery = page(10_000, /^\d{1,9}-\d{1,9}$/);
export const RowsReply = z.object({
  columns: texts,
  fields: z.record(text, texts).optional(),
  rows: z.array(z.record(text, z.unknown())),
  next,
});
const StatusReply = z.object({
  ...RunSummary.shape,
  progress: z
    .object({
      done: count,
      of: count,
      unit: text,
      stage: z.object({ name: text, done: count, of: count }).optional(),
    })
    .optional(),
});
const ReportReply = z.object({
  ...RunSummary.shape,
  result: z
    .looseObject({ kind: z.enum(['rows', 'teach', 'answer', 'pick', 'experiment']) })
    .describe('As `--json` prints it.'),
  warnings: texts,
});

export function addRunRoutes(app: App, service: Service): void {
  addRoute(app, 'post', '/uploads', {
    id: 'upload',
    summary: 'Send a small file, or get a URL for a large one',
    body: UploadRequest,
    status: 201,
    reply: Upload,
    async handle({ body, url: base }) {
      const upload = await service.upload(body);
      return { ...upload, url: upload.url && new URL(upload.url, base).href };
    },
  });
  addRoute(app, 'post', '/data/check', {
    id: 'checkData',
    summary: 'How an upload is read',
    body: DataCheck,
    reply: DataReply,
    handle: ({ body }) => service.checkData(body),
  });
  addRoute(app, 'post', '/estimates', {
    id: 'estimate',
    summary: "A run's likely and worst cost",
    body: RunBody,
    reply: QuoteReply,
    handle: ({ body }) => service.estimate(body),
  });
  addRoute(app, 'post', '/runs', {
    id: 'start',
    summary: 'Start a run',
    headers: StartHeaders,
    body: RunBody,
    status: 202,
    reply: RunSummary,
    handle: ({ body, headers }) => service.start(body, { idempotencyKey: headers['idempotency-key'] }),
  });
  addRoute(app, 'get', '/runs', {
    id: 'list',
    summary: 'Runs, newest first',
    query: page(100, /^[\w-]{1,100}$/),
    reply: z.object({ runs: z.array(RunSummary), next }),
    handle: ({ query }) => service.list(query),
  });
  addRoute(app, 'get', '/runs/{id}', {
    id: 'status',
    summary: 'Status, progress and cost',
    query: StatusQuery,
    reply: StatusReply,
    handle: async ({ params: { id }, query }) => ({
      ...(await service.status(id)),
      progress: query.progress === 'false' ? undefined : await service.progress(id),
    }),
  });
  addRoute(app, 'get', '/runs/{id}/result', {
    id: 'get',
    summary: 'The result so far',
    reply: ReportReply,
    handle: ({ params }) => service.get(params.id),
  });
  addRoute(app, 'get', '/runs/{id}/events', {
    id: 'events',
    summary: "The run's events",
    query: page(500, /^\d{1,20}-[0-9a-f]{8}$/),
    reply: z.object({ events: z.array(z.looseObject({ type: text })), next }),
    handle: ({ params, query }) => service.events(params.id, query),
  });
  addRoute(app, 'get', '/runs/{id}/rows', {
    id: 'rows',
    summary: 'Rows with their results',
    query: RowsQuery,
    reply: RowsReply,
    handle: ({ params, query }) => service.rows(params.id, query),
  });
  addRoute(app, 'get', '/runs/{id}/baseline', {
    id: 'baseline',
    summary: "An experiment's scores by row, for a later gate",
    reply: SavedBaseline,
    handle: ({ params }) => service.baseline(params.id),
  });
  addRoute(app, 'get', '/runs/{id}/flips', {
    id: 'flips',
    summary: 'The rows on which a cell differs from its baseline, or from another cell',
    query: FlipsQuery,
    reply: FlipsPage,
    handle: ({ params, query }) => service.flips(params.id, query),
  });
  addRoute(app, 'get', '/runs/{id}/settings', {
    id: 'settings',
    summary: "A run's models, prices and limits, as a request gives them",
    reply: RequestSettings,
    handle: ({ params }) => service.settings(params.id),
  });
  addRoute(app, 'get', '/runs/{id}/nodes', {
    id: 'nodes',
    summary: "A script's steps",
    reply: z.object({ nodes: z.array(NodeReport) }),
    handle: ({ params }) => service.nodes(params.id),
  });
  addRoute(app, 'post', '/runs/{id}/cancel', {
    id: 'cancel',
    summary: 'Stop a run',
    reply: RunSummary,
    handle: ({ params }) => service.cancel(params.id),
  });
  addRoute(app, 'post', '/runs/{id}/resume', {
    id: 'resume',
    summary: 'Carry on a run',
    body: ResumeRequest,
    status: 202,
    reply: RunSummary,
    handle: ({ params, body }) => service.resume(params.id, body),
  });
  addRoute(app, 'delete', '/runs/{id}', {
    id: 'delete',
    summary: 'Delete a run with its text',
    handle: ({ params }) => service.delete(params.id),
  });
  addRoute(app, 'get', '/runs/{id}/graph', {
    id: 'graph',
    summary: "A script's nodes, with their states and times",
    query: GraphQuery,
    reply: ScriptGraph,
    handle: ({ params, query }) => service.graph(params.id, query),
  });
  addRoute(app, 'get', '/runs/{id}/graph/{step}', {
    id: 'node',
    summary: "One node's prompts, replies, time and cost",
    query: NodeQuery,
    reply: NodeDetail,
    handle: ({ params, query }) => service.node(params.id, Number(params.step), query),
  });
  addRoute(app, 'get', '/runs/{id}/answers', {
    id: 'answers',
    summary: 'Rows, by label and prediction',
    query: AnswersQuery,
    reply: AnswersPage,
    handle: ({ params, query }) => service.answers(params.id, query),
  });
}
