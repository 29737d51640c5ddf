// The benchmarks' model: a fake chat endpoint on loopback that answers after a fixed delay.
// Each peer gets the reply format that it parses. Usage: endpoint.ts DELAY_MS. It prints its port.
import { createServer } from 'node:http';

const delay = Number(process.argv[2]);
let requests = 0;

function replyTo(body: string): string {
  if (body.includes('<label>')) return '<label>\nbug\n</label>';
  return body.includes('Ticket Label') ? 'Ticket Label: bug' : 'Answer: bug';
}

const server = createServer((request, response) => {
  if (request.method === 'GET') {
    response.end(`${requests}`);
    requests = 0;
    return;
  }
  const parts: Buffer[] = [];
  request.on('data', (part) => parts.push(part));
  request.on('end', () => {
    requests++;
    const body = Buffer.concat(parts).toString();
    const message = { role: 'assistant', content: replyTo(body) };
    const token = { token: message.content, logprob: -0.1 };
    const logprobs = body.includes('"logprobs":true') ? { content: [token] } : undefined;
    const completion = {
      id: 'fake',
      object: 'chat.completion',
      created: 0,
      model: 'fake',
      choices: [{ index: 0, message, logprobs, finish_reason: 'stop' }],
      usage: { prompt_tokens: 50, completion_tokens: 3, total_tokens: 53 },
    };
    setTimeout(
      () => response.setHeader('content-type', 'application/json').end(JSON.stringify(completion)),
      delay,
    );
  });
});
server.listen(0, '127.0.0.1', () => console.log((server.address() as { port: number }).port));
