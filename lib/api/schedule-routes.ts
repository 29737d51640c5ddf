import { z } from 'zod';
import type { Schedules } from '../features/nightly/schedules.ts';
import { type App, operation } from './operation.ts';
import { REPLIES } from './replies.ts';
import { RunBody } from './run-routes.ts';

const text = z.string();
const Night = z.looseObject({ runId: text, time: text });
const Summary = z
  .object({
    name: text,
    experiment: text,
    cron: text,
    timeZone: text,
    nextTime: text.optional(),
    budget: z.number(),
    likelyUsd: z.number(),
    baseline: z.object({ runId: text, by: text, pinnedAt: text }).optional(),
    lastNight: Night.optional(),
    updatedAt: text,
  })
  .meta({ id: 'Schedule' });

export function addScheduleRoutes(app: App, schedules: Schedules): void {
  const one = { path: '/schedules/{name}', params: z.object({ name: text.min(1) }) };
  operation(
    app,
    {
      id: 'listSchedules',
      method: 'get',
      path: '/schedules',
      summary: 'Every schedule',
      reply: z.object({ schedules: z.array(Summary) }),
    },
    () => schedules.listSchedules(),
  );
  operation(
    app,
    {
      ...one,
      id: 'putSchedule',
      method: 'put',
      summary: 'Add or replace a scheduled experiment',
      body: RunBody,
      reply: z.object({ ...Summary.shape, ...REPLIES.quote.shape }),
    },
    ({ params, body }) => schedules.putSchedule(params.name, body),
  );
  operation(
    app,
    {
      ...one,
      id: 'getSchedule',
      method: 'get',
      summary: 'A schedule with its recent nights',
      reply: z.object({ ...Summary.shape, nights: z.array(Night) }),
    },
    ({ params }) => schedules.getSchedule(params.name),
  );
  operation(
    app,
    {
      ...one,
      id: 'pinBaseline',
      method: 'put',
      path: `${one.path}/baseline`,
      summary: 'Choose the run that later nights are compared with',
      body: z.strictObject({ runId: text }),
      reply: Summary,
    },
    ({ params, body }) => schedules.pinBaseline(params.name, body.runId),
  );
  operation(
    app,
    { ...one, id: 'deleteSchedule', method: 'delete', summary: 'Remove a schedule; its runs stay' },
    ({ params }) => schedules.deleteSchedule(params.name),
  );
}
