import { z } from 'zod';
import type { Schedules } from '../features/nightly/schedules.ts';
import { type App, addRoute } from './route.ts';
import { QuoteReply, RunBody } from './run-routes.ts';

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
  addRoute(app, 'get', '/schedules', {
    id: 'listSchedules',
    summary: 'Every schedule',
    reply: z.object({ schedules: z.array(Summary) }),
    handle: () => schedules.listSchedules(),
  });
  addRoute(app, 'put', '/schedules/{name}', {
    id: 'putSchedule',
    summary: 'Add or replace a scheduled experiment',
    body: RunBody,
    reply: z.object({ ...Summary.shape, ...QuoteReply.shape }),
    handle: ({ params, body }) => schedules.putSchedule(params.name, body),
  });
  addRoute(app, 'get', '/schedules/{name}', {
    id: 'getSchedule',
    summary: 'A schedule with its recent nights',
    reply: z.object({ ...Summary.shape, nights: z.array(Night) }),
    handle: ({ params }) => schedules.getSchedule(params.name),
  });
  addRoute(app, 'put', '/schedules/{name}/baseline', {
    id: 'pinBaseline',
    summary: 'Choose the run that later nights are compared with',
    body: z.strictObject({ runId: text }),
    reply: Summary,
    handle: ({ params, body }) => schedules.pinBaseline(params.name, body.runId),
  });
  addRoute(app, 'delete', '/schedules/{name}', {
    id: 'deleteSchedule',
    summary: 'Remove a schedule; its runs stay',
    handle: ({ params }) => schedules.deleteSchedule(params.name),
  });
}
