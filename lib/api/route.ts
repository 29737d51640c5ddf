import type { OpenAPIHono, RouteConfig } from '@hono/zod-openapi';
import { z } from 'zod';
import { ERROR_TYPE, ErrorBody } from './error-reply.ts';

export type App = OpenAPIHono;

/** The schema of each parameter that a path may hold. */
const PARAMS = {
  id: z.string().min(1),
  name: z.string().min(1),
  step: z.string().regex(/^\d{1,15}$/),
  row: z.string().regex(/^\d{1,9}-\d{1,9}$/),
};

type ParamsOf<Path> = {
  [Name in keyof typeof PARAMS as Path extends `${string}{${Name}}${string}` ? Name : never]: string;
};

interface Route<Path, Query, Headers, Body, Result> {
  /** The name of the client's method. */
  id: string;
  summary: string;
  query?: z.ZodObject & z.ZodType<Query>;
  headers?: z.ZodObject & z.ZodType<Headers>;
  body?: z.ZodType<Body>;
  /** Without one, the status is 204. */
  reply?: z.ZodType;
  status?: 200 | 201 | 202;
  /** For work that may outlast the request: where to follow it, if it has. The status is then 202. */
  followAt?(result: NoInfer<Result>): string | undefined;
  handle(given: {
    params: ParamsOf<Path>;
    query: Query;
    headers: Headers;
    body: Body;
    url: string;
  }): Promise<Result>;
}

const refusal = (description: string) => ({ description, content: { [ERROR_TYPE]: { schema: ErrorBody } } });

const REFUSALS = {
  400: refusal('The request does not fit its schema.'),
  404: refusal('There is no such run, schedule or procedure.'),
  409: refusal('It cannot be done now, but may be later.'),
  411: refusal('The body has no Content-Length.'),
  413: refusal('The request is too large.'),
  415: refusal('The body is not JSON.'),
  422: refusal('The request, or a file that it names, cannot be used.'),
  '5XX': refusal('The server failed, or is busy.'),
};

/** Adds a route under `/v1`. Its schemas check requests, type its handler and go into the OpenAPI document. */
export function addRoute<Path extends string, Query, Headers, Body, Result>(
  app: App,
  method: 'get' | 'post' | 'put' | 'delete',
  path: Path,
  {
    id,
    summary,
    query,
    headers,
    body,
    reply,
    status = 200,
    followAt,
    handle,
  }: Route<Path, Query, Headers, Body, Result>,
): void {
  const json = (schema: z.ZodType) => ({ 'application/json': { schema } });
  const inPath = Object.entries(PARAMS).filter(([name]) => path.includes(`{${name}}`));
  const params = z.object(Object.fromEntries(inPath));
  const done: RouteConfig['responses'] = reply
    ? { [status]: { description: summary, content: json(reply) } }
    : { 204: { description: 'Done.' } };
  if (reply && followAt)
    done[202] = { description: 'It goes on. `Location` says where to follow it.', content: json(reply) };
  const route: RouteConfig = {
    operationId: id,
    method,
    path: `/v1${path}`,
    summary,
    request: { params, query, headers, body: body && { required: true, content: json(body) } },
    responses: { ...done, ...REFUSALS },
  };
  app.openapi(route, async ({ req }) => {
    // The route's type is not known here, but its schemas have checked these.
    const valid = <T>(target: string) => req.valid(target as never) as T;
    const result = await handle({
      params: valid('param'),
      query: valid('query'),
      headers: valid('header'),
      body: valid('json'),
      url: req.url,
    });
    const location = followAt?.(result);
    if (location) return Response.json(result, { status: 202, headers: { location } }) as never;
    return (reply ? Response.json(result, { status }) : new Response(null, { status: 204 })) as never;
  });
}
