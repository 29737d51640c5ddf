import { z } from 'zod';
import type { Service } from '../client/client.ts';
import { AnswersPage, AnswersQuery } from '../engine/inspect-answers.ts';
import { cursor, DataFile, ResumeRequest } from '../engine/requests.ts';
import { RunRequest } from '../features/index.ts';
import { GraphQuery, ScriptGraph } from '../features/script/inspect-graph.ts';
import { NodeDetail, NodeQuery } from '../features/script/inspect-node.ts';
import { UploadRequest } from '../files/uploads.ts';
import { REPLIES } from './replies.ts';
import { type App, addRoute } from './route.ts';

const page = (most: number) =>
  z.object({ limit: z.coerce.number().int().min(1).max(most).optional(), after: cursor(/^[\w-]{1,100}$/) });
const StatusQuery = z.object({
  progress: z
    .enum(['true', 'false'])
    .optional()
    .describe('`false` leaves it out, which is cheaper on a large run.'),
});
export const RunBody = RunRequest.meta({ id: 'RunRequest' });

export function addRunRoutes(app: App, service: Service): void {
  addRoute(app, 'post', '/uploads', {
    id: 'upload',
    summary: 'Send a small file, or get a URL for a large one',
    body: UploadRequest,
    status: 201,
    reply: REPLIES.upload,
    async handle({ body, url: base }) {
      const upload = await service.upload(body);
      return { ...upload, url: upload.url && new URL(upload.url, base).href };
    },
  });
  addRoute(app, 'post', '/data/check', {
    id: 'checkData',
    summary: 'How an upload is read',
    body: DataFile,
    reply: REPLIES.data,
    handle: ({ body }) => service.checkData(body),
  });
  addRoute(app, 'post', '/estimates', {
    id: 'estimate',
    summary: "A run's likely and worst cost",
    body: RunBody,
    reply: REPLIES.quote,
    handle: ({ body }) => service.estimate(body),
  });
  addRoute(app, 'post', '/runs', {
    id: 'start',
    summary: 'Start a run',
    headers: z.object({ 'idempotency-key': z.string().min(1).max(255).optional() }),
    body: RunBody,
    status: 202,
    reply: REPLIES.run,
    handle: ({ body, headers }) => service.start(body, { idempotencyKey: headers['idempotency-key'] }),
  });
  addRoute(app, 'get', '/runs', {
    id: 'list',
    summary: 'Runs, newest first',
    query: page(100),
    reply: REPLIES.runs,
    handle: ({ query }) => service.list(query),
  });
  addRoute(app, 'get', '/runs/{id}', {
    id: 'status',
    summary: 'Status, progress and cost',
    query: StatusQuery,
    reply: REPLIES.status,
    handle: async ({ params: { id }, query }) => ({
      ...(await service.status(id)),
      progress: query.progress === 'false' ? undefined : await service.progress(id),
    }),
  });
  addRoute(app, 'get', '/runs/{id}/result', {
    id: 'get',
    summary: 'The result so far',
    reply: REPLIES.report,
    handle: ({ params }) => service.get(params.id),
  });
  addRoute(app, 'get', '/runs/{id}/events', {
    id: 'events',
    summary: "The run's events",
    query: page(500),
    reply: REPLIES.events,
    handle: ({ params, query }) => service.events(params.id, query),
  });
  addRoute(app, 'get', '/runs/{id}/rows', {
    id: 'rows',
    summary: 'Rows with their results',
    query: page(10_000),
    reply: REPLIES.rows,
    handle: ({ params, query }) => service.rows(params.id, query),
  });
  addRoute(app, 'get', '/runs/{id}/nodes', {
    id: 'nodes',
    summary: "A script's steps",
    reply: REPLIES.nodes,
    handle: ({ params }) => service.nodes(params.id),
  });
  addRoute(app, 'post', '/runs/{id}/cancel', {
    id: 'cancel',
    summary: 'Stop a run',
    reply: REPLIES.run,
    handle: ({ params }) => service.cancel(params.id),
  });
  addRoute(app, 'post', '/runs/{id}/resume', {
    id: 'resume',
    summary: 'Carry on a run',
    body: ResumeRequest,
    status: 202,
    reply: REPLIES.run,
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
