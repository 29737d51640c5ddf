import { STATUS_CODES } from 'node:http';
import { HTTPException } from 'hono/http-exception';
import { z } from 'zod';
import { InputError, ThinkstepsError } from '../errors.ts';
import { StepError } from '../lwt/errors.ts';
import { CallError } from '../models/errors.ts';

export const ERROR_TYPE = 'application/problem+json';

/** An error in the form of RFC 9457, plus the `code` that the CLI and the library give. */
export const ErrorBody = z
  .object({
    type: z.string(),
    title: z.string(),
    status: z.number().int(),
    detail: z.string(),
    code: z.string(),
  })
  .meta({ id: 'Problem' });

const STATUS: Record<string, number> = {
  invalid_request: 400,
  run_is_running: 409,
  run_is_baseline: 409,
  start_in_progress: 409,
  daily_ceiling_reached: 409,
  daily_budget_reached: 409,
  unreachable: 502,
  not_an_api: 502,
  rate_limited: 503,
  deadline_exceeded: 504,
  store_throttled: 503,
  store_busy: 503,
  server_stopping: 503,
  store_full: 507,
};

const NO_ROOM = new Set(['ENOSPC', 'EDQUOT', 'EFBIG']);

export function errorReply(status: number, code: string, detail: string, headers = {}): Response {
  const body = { type: 'about:blank', title: STATUS_CODES[status] ?? 'Error', status, detail, code };
  return Response.json(body, { status, headers: { 'content-type': ERROR_TYPE, ...headers } });
}

/** A model that cannot answer a prompt, or a step that cannot use a value, would fail the same way again. */
function usualStatus(error: ThinkstepsError): number {
  if (error instanceof CallError) return error.transient ? 502 : 422;
  return error instanceof InputError || error instanceof StepError ? 422 : 500;
}

/** An unexpected error goes to `report` and not to the client, since its message may name the server's files. */
export function replyToError(error: Error, report: (error: Error) => void): Response {
  if (error instanceof HTTPException && error.status < 500)
    return errorReply(error.status, 'invalid_request', error.message);
  if (NO_ROOM.has(Object(error).code))
    return errorReply(
      507,
      'store_full',
      'The server has no room for this file. Free some space on its disk.',
    );
  if (!(error instanceof ThinkstepsError)) {
    report(error);
    return errorReply(500, 'internal_error', 'The server failed. Its log says where.');
  }
  const { code, message } = error;
  const status =
    STATUS[code] ??
    (/^(run_|schedule_|procedure_|version_)?not_found$/.test(code) ? 404 : usualStatus(error));
  return errorReply(
    status,
    code,
    message,
    code === 'start_in_progress' || status === 503 ? { 'retry-after': '2' } : {},
  );
}
