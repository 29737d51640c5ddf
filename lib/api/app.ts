import { OpenAPIHono } from '@hono/zod-openapi';
import type { MiddlewareHandler } from 'hono';
import type { Service } from '../client/client.ts';
import { invalidRequest } from '../engine/requests.ts';
import type { Procedures } from '../features/serving/procedures.ts';
import { errorReply, replyToError } from './error-reply.ts';
import { addAnswerRoute, addProcedureRoutes } from './procedure-routes.ts';
import { addReviewRoutes } from './review-routes.ts';
import type { App } from './route.ts';
import { addRunRoutes } from './run-routes.ts';
import { addScheduleRoutes } from './schedule-routes.ts';

/** Lambda's event holds 6 MB, and escaping a body into it can double the body's size. */
const MOST_REQUEST_BYTES = 3_000_000;

export interface AppOptions {
  /** Called with each unexpected error. */
  report(error: Error): void;
  /** The host's own middleware, which wraps every request. */
  outermost?: MiddlewareHandler;
}

/** This also keeps out HTML forms, which cannot send JSON. */
const jsonOnly: MiddlewareHandler = async ({ req }, next) => {
  const type = req.header('content-type');
  if (type === undefined || /^application\/json\s*(;|$)/i.test(type)) return next();
  return errorReply(415, 'not_json', 'Send JSON, with "Content-Type: application/json".');
};

/** Requires a Content-Length, so that a body that is too large is refused without being read. */
const bounded: MiddlewareHandler = async ({ req }, next) => {
  if (req.header('transfer-encoding'))
    return errorReply(411, 'length_required', 'Send the body with a Content-Length.');
  if (Number(req.header('content-length') ?? 0) <= MOST_REQUEST_BYTES) return next();
  const fix = 'For a larger file, ask POST /v1/uploads for a URL.';
  return errorReply(
    413,
    'request_too_large',
    `A request holds at most ${MOST_REQUEST_BYTES / 1e6} MB. ${fix}`,
  );
};

/** The checks and errors that every route has. */
function emptyApp({ report, outermost }: AppOptions): App {
  const app = new OpenAPIHono({
    defaultHook(result) {
      if (!result.success) throw invalidRequest(result.error);
    },
  });
  if (outermost) app.use(outermost);
  app.use('/v1/*', jsonOnly, bounded, async (context, next) => {
    await next();
    context.header('x-content-type-options', 'nosniff');
    context.header('cache-control', 'no-store');
  });
  app.notFound(({ req }) =>
    errorReply(404, 'not_found', `There is no ${req.method} at this path. /openapi.json lists the routes.`),
  );
  app.onError((error) => replyToError(error, report));
  return app;
}

/** The one route that calls a model itself. On AWS it has a function of its own. */
export function answersApp(procedures: Procedures, options: AppOptions): App {
  const app = emptyApp(options);
  addAnswerRoute(app, procedures);
  return app;
}

/** The HTTP API. It knows no host: Lambda and `thinksteps serve` each put a thin adapter around it. */
export function apiApp(service: Service, options: AppOptions): App {
  const app = emptyApp(options);
  addRunRoutes(app, service);
  addReviewRoutes(app, service);
  addScheduleRoutes(app, service);
  addProcedureRoutes(app, service);
  app.doc31('/openapi.json', {
    openapi: '3.1.0',
    info: {
      title: 'thinksteps',
      version: '1',
      description: 'On AWS, sign each request with Signature Version 4 for the service execute-api.',
    },
  });
  return app;
}
