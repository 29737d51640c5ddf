import { z } from 'zod';
import type { Service } from '../client/client.ts';
import { DataFile, ResumeRequest } from '../engine/requests.ts';
import { RunRequest } from '../features/index.ts';
import { UploadRequest } from '../files/uploads.ts';
import { type App, operation, page } from './operation.ts';
import { REPLIES } from './replies.ts';

const params = z.object({ id: z.string().min(1) });
const Brevity = z.object({
  progress: z
    .enum(['true', 'false'])
    .optional()
    .describe('`false` leaves it out, which is cheaper on a large run.'),
});
export const RunBody = RunRequest.meta({ id: 'RunRequest' });

export function addDataRoutes(app: App, service: Service): void {
  operation(
    app,
    {
      id: 'upload',
      method: 'post',
      path: '/uploads',
      summary: 'Send a small file, or get a URL for a large one',
      body: UploadRequest,
      status: 201,
      reply: REPLIES.upload,
    },
    async ({ body, url: base }) => {
      const upload = await service.upload(body);
      return { ...upload, url: upload.url && new URL(upload.url, base).href };
    },
  );
  operation(
    app,
    {
      id: 'checkData',
      method: 'post',
      path: '/data/check',
      summary: 'How an upload is read',
      body: DataFile,
      reply: REPLIES.data,
    },
    ({ body }) => service.checkData(body),
  );
}

export function addRunRoutes(app: App, service: Service): void {
  const headers = z.object({ 'idempotency-key': z.string().min(1).max(255).optional() });
  const started = { method: 'post', status: 202, reply: REPLIES.run } as const;
  const ofRun = { method: 'get', params } as const;

  operation(
    app,
    {
      id: 'estimate',
      method: 'post',
      path: '/estimates',
      summary: "A run's likely and worst cost",
      body: RunBody,
      reply: REPLIES.quote,
    },
    ({ body }) => service.estimate(body),
  );
  operation(
    app,
    { ...started, id: 'start', path: '/runs', summary: 'Start a run', headers, body: RunBody },
    ({ body, headers }) => service.start(body, { idempotencyKey: headers['idempotency-key'] }),
  );
  operation(
    app,
    {
      id: 'list',
      method: 'get',
      path: '/runs',
      summary: 'Runs, newest first',
      query: page(100),
      reply: REPLIES.runs,
    },
    ({ query }) => service.list(query),
  );
  operation(
    app,
    {
      ...ofRun,
      id: 'status',
      path: '/runs/{id}',
      summary: 'Status, progress and cost',
      query: Brevity,
      reply: REPLIES.status,
    },
    async ({ params: { id }, query }) => ({
      ...(await service.status(id)),
      progress: query.progress === 'false' ? undefined : await service.progress(id),
    }),
  );
  operation(
    app,
    { ...ofRun, id: 'get', path: '/runs/{id}/result', summary: 'The result so far', reply: REPLIES.report },
    ({ params }) => service.get(params.id),
  );
  operation(
    app,
    {
      ...ofRun,
      id: 'events',
      path: '/runs/{id}/events',
      summary: "The run's events",
      query: page(500),
      reply: REPLIES.events,
    },
    ({ params, query }) => service.events(params.id, query),
  );
  operation(
    app,
    {
      ...ofRun,
      id: 'rows',
      path: '/runs/{id}/rows',
      summary: 'Rows with their results',
      query: page(10_000),
      reply: REPLIES.rows,
    },
    ({ params, query }) => service.rows(params.id, query),
  );
  operation(
    app,
    { ...ofRun, id: 'nodes', path: '/runs/{id}/nodes', summary: "A script's steps", reply: REPLIES.nodes },
    ({ params }) => service.nodes(params.id),
  );
  operation(
    app,
    {
      id: 'cancel',
      method: 'post',
      path: '/runs/{id}/cancel',
      summary: 'Stop a run',
      params,
      reply: REPLIES.run,
    },
    ({ params }) => service.cancel(params.id),
  );
  operation(
    app,
    {
      ...started,
      id: 'resume',
      path: '/runs/{id}/resume',
      summary: 'Carry on a run',
      params,
      body: ResumeRequest,
    },
    ({ params, body }) => service.resume(params.id, body),
  );
  operation(
    app,
    { id: 'delete', method: 'delete', path: '/runs/{id}', summary: 'Delete a run with its text', params },
    ({ params }) => service.delete(params.id),
  );
}
