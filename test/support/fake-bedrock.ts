import { createServer } from 'node:http';
import { text as readBody } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { listenOnLoopback, stopServer } from './aws-servers.ts';

/** An error as Bedrock sends it: its name in a header, and its message in the body. */
export const bedrockError = (status, name, message) =>
  Response.json(
    { message },
    { status, headers: { 'x-amzn-errortype': `${name}:http://internal.amazon.com/` } },
  );

export const invalid = (message) => bedrockError(400, 'ValidationException', message);

export const converseReply = (text, more = {}) =>
  Response.json({
    output: { message: { role: 'assistant', content: [{ text }] } },
    stopReason: 'end_turn',
    usage: { inputTokens: 12, outputTokens: 2, totalTokens: 14 },
    metrics: { latencyMs: 1 },
    ...more,
  });

/** What Converse checks before any model sees a request. */
function faultOf({ system = [], messages }) {
  if (messages.some(({ role }, i) => role !== (i % 2 ? 'assistant' : 'user')))
    return 'A conversation must start with a user message, and alternate between user and assistant roles.';
  const blocks = [...system, ...messages.flatMap(({ content }) => content)];
  return (
    blocks.some(({ text }) => text?.trim() === '') && 'The text field in the ContentBlock object is blank.'
  );
}

/** Bedrock's runtime on a loopback port. `respond` gives a reply's text, a `Response`, or a broken connection. */
export async function startBedrock(respond) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const raw = await readBody(request);
    const [, model, action] = /^\/model\/([^/]+)\/(converse|invoke)$/.exec(request.url);
    const { url: path, headers } = request;
    const seen = { model: decodeURIComponent(model), action, body: JSON.parse(raw), path, headers, raw };
    requests.push(seen);
    const fault = action === 'converse' && faultOf(seen.body);
    const given = fault ? invalid(fault) : await respond(seen);
    if (given.fault === 'reset') request.socket.destroy();
    if (given.fault === 'stall') response.writeHead(200).write('{');
    if (given.fault) return;
    const reply = typeof given === 'string' ? converseReply(given) : given;
    response.writeHead(reply.status, Object.fromEntries(reply.headers)).end(await reply.text());
  });
  const url = await listenOnLoopback(server);
  onTestFinished(() => stopServer(server));
  return { url, requests };
}
