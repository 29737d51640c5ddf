/** Servers put an error's words in many places. This moves them to where OpenAI puts them. */

import { APIError } from 'openai';
import { z } from 'zod';

const text = z.union([z.string(), z.number()]).transform(String).optional().catch(undefined);
const optional = <T extends z.ZodType>(schema: T) => schema.optional().catch(undefined);

/** What FastAPI says of each field that it refuses. */
const Complaints = z
  .array(z.object({ loc: z.array(z.unknown()).catch([]), msg: z.string() }))
  .transform((all) => all.map(({ loc, msg }) => `${loc.join('.')}: ${msg}`).join('; '));

const Fields = z.object({
  message: text,
  code: text,
  type: text,
  status: text,
  param: text,
  detail: optional(z.union([z.string(), Complaints])),
  /** OpenRouter's: the words of the host behind it, and why a text was flagged or a request held back. */
  metadata: optional(z.object({ raw: text, reasons: optional(z.array(z.string())), limit_source: text })),
});

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null;

function innermost(body: unknown): unknown {
  if (Array.isArray(body)) return innermost(body[0]);
  if (!isObject(body)) return body;
  if (isObject(body.error)) return innermost(body.error);
  return isObject(body.detail) && !Array.isArray(body.detail) ? innermost(body.detail) : body;
}

export function errorFields(body: unknown) {
  const inner = innermost(body);
  if (!isObject(inner)) return { message: String(inner ?? '') };
  const { message, code, type, status, param, detail, metadata } = Fields.parse(inner);
  const words = [typeof inner.error === 'string' && inner.error, message, detail, metadata?.raw].filter(
    Boolean,
  );
  return {
    message: words.join(': ') || JSON.stringify(inner),
    code: metadata?.reasons ? 'content_filter' : code,
    type: metadata?.limit_source ?? type ?? status,
    param,
  };
}

/** The error that a response with a failing status stands for. */
export function apiErrorOf({ status, headers, text }: { status: number; headers: object; text: string }) {
  const fields = new Headers(Object.entries(headers).map(([name, value]) => [name, `${value}`]));
  try {
    return APIError.generate(status, { error: errorFields(JSON.parse(text)) }, undefined, fields);
  } catch {
    return APIError.generate(status, undefined, text, fields);
  }
}

function statusMeant({ code = '', type, message }: ReturnType<typeof errorFields>): number {
  if (/^[45]\d\d$/.test(code)) return Number(code);
  const signs = `${code} ${type} ${message}`;
  if (/rate[_ ]?limit|quota|too many requests/i.test(signs)) return 429;
  return /invalid|not_found|authentication|context_length|content_filter/i.test(signs) ? 400 : 500;
}

/** The error in a response that has a successful status and no reply, if that is what it holds. */
export function errorDespiteStatus(response: { headers: object; text: string }): APIError | undefined {
  // Nearly every reply ends here, and is not parsed twice.
  if (!/"(error|detail)"/.test(response.text)) return undefined;
  let body: unknown;
  try {
    body = [JSON.parse(response.text)].flat()[0];
  } catch {
    return undefined;
  }
  if (!isObject(body) || [body.choices, body.data].some((list) => Array.isArray(list) && list.length > 0))
    return undefined;
  if (!body.error && !body.detail && body.object !== 'error') return undefined;
  return apiErrorOf({ ...response, status: statusMeant(errorFields(body)) });
}
