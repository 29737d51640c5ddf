import { gzipSync } from 'node:zlib';
import type { MiddlewareHandler } from 'hono';
import { errorReply } from './error-reply.ts';

/** Lambda returns at most 6 MB, counted after a plain reply is escaped or a compressed one is put in base64. */
const MOST_BYTES = { plain: 2_900_000, packed: 4_400_000 };
const WORTH_PACKING = 10_000;

/** Compresses a large reply, and explains one that is still too large, for which API Gateway would say only 500. */
export const withinLambda: MiddlewareHandler = async (context, next) => {
  await next();
  if (!context.res.body) return;
  const plain = Buffer.from(await context.res.arrayBuffer());
  const packs = plain.length > WORTH_PACKING && /\bgzip\b/.test(context.req.header('accept-encoding') ?? '');
  const body = packs ? gzipSync(plain) : plain;
  if (body.length > MOST_BYTES[packs ? 'packed' : 'plain']) {
    const fix = 'Send "Accept-Encoding: gzip", or ask for a smaller page with ?limit=.';
    context.res = undefined;
    context.res = errorReply(422, 'reply_too_large', `The reply is more than Lambda can return. ${fix}`);
    return;
  }
  context.res = new Response(body, context.res);
  if (packs) context.header('content-encoding', 'gzip');
};
