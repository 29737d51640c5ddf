import { createServer } from 'node:http';
import { text as readBody } from 'node:stream/consumers';

/** What a fake model does with a request: its text, a changed completion, any response, or a broken connection. */
export type Behaviour =
  | string
  | { text?: string | null; finish?: string; refusal?: string; usage?: object | null; choices?: object[] }
  | Response
  | { fault: 'reset' | 'hang' | 'stall' };

export interface ChatBody {
  model: string;
  messages: { role: string; content: string }[];
  [parameter: string]: unknown;
}

export type Respond = (body: ChatBody) => Behaviour | Promise<Behaviour>;

export const promptOf = (body: ChatBody) =>
  withPlainContent(body)
    .messages.map(({ content }) => content)
    .join('\n');

/** A message's content may be a list of parts. A model sees only their text. */
const withPlainContent = ({ messages, ...body }) => ({
  ...body,
  ...(messages && {
    messages: messages.map(({ content, ...message }) => ({
      ...message,
      content: Array.isArray(content) ? content.map(({ text }) => text).join('') : content,
    })),
  }),
});

export function apiError(status: number, error: object, headers = {}) {
  return Response.json({ error: { message: 'No.', ...error } }, { status, headers });
}

/** Dollars per million tokens, in and out, for every fake model. */
export const FAKE_PRICE = { input: 1, output: 4 };

const tokensOf = (text: string) => Math.ceil(Buffer.byteLength(text) / 4);

/** An OpenAI-compatible provider with its own meter. It bills whatever a model wrote, heard or not. */
export function fakeProvider(respond: Respond) {
  const meter = {
    requests: [] as ChatBody[],
    keys: new Set<string>(),
    billed: 0,
    usd: 0,
    inFlight: 0,
    peak: 0,
  };

  function bill(body: ChatBody, text: string) {
    const cap = Number(body.max_tokens ?? body.max_completion_tokens);
    const usage = {
      prompt_tokens: tokensOf(promptOf(body)) + 7,
      completion_tokens: Math.min(cap, tokensOf(text)),
    };
    meter.billed++;
    meter.usd += (usage.prompt_tokens * FAKE_PRICE.input + usage.completion_tokens * FAKE_PRICE.output) / 1e6;
    return usage;
  }

  async function answer(sent: ChatBody): Promise<Response | 'reset' | 'hang' | 'stall'> {
    meter.requests.push(sent);
    const body = withPlainContent(sent);
    meter.peak = Math.max(meter.peak, ++meter.inFlight);
    const given = await respond(body);
    meter.inFlight--;
    if (given instanceof Response) return given;
    const reply = typeof given === 'string' ? { text: given } : given;
    const usage = bill(body, 'fault' in reply ? 'x'.repeat(200) : (reply.text ?? ''));
    if ('fault' in reply) return reply.fault;
    const message = { role: 'assistant', content: reply.text ?? null, refusal: reply.refusal ?? null };
    return Response.json({
      choices: reply.choices ?? [{ index: 0, message, finish_reason: reply.finish ?? 'stop' }],
      usage: reply.usage === undefined ? usage : (reply.usage ?? undefined),
    });
  }

  return { meter, answer };
}

/** The provider on a loopback port. */
export async function startProvider(respond: Respond) {
  const { meter, answer } = fakeProvider(respond);
  const server = createServer(async (request, response) => {
    meter.keys.add(request.headers.authorization ?? '');
    const body = await readBody(request).catch(() => undefined);
    if (body === undefined) return;
    const outcome = await answer(JSON.parse(body));
    if (outcome === 'reset') request.socket.destroy();
    else if (outcome === 'stall') response.writeHead(200, { 'content-type': 'application/json' }).write('{');
    else if (outcome !== 'hang') {
      response.writeHead(outcome.status, Object.fromEntries(outcome.headers)).end(await outcome.text());
    }
  });
  await new Promise<void>((resolve) => server.listen({ host: '127.0.0.1', port: 0, backlog: 2048 }, resolve));
  const { port } = server.address() as { port: number };
  return {
    meter,
    url: `http://127.0.0.1:${port}/v1`,
    async stop() {
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}
