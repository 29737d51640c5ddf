/** Runs gepa_arm.py against the same models, which it reaches through a server on loopback. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { shapeOf } from '../../lib/answers/index.ts';
import { readSetup } from '../../lib/hosts/local/open.ts';
import type { Question } from '../../lib/models/chat.ts';
import { callFor, retry, sendOnce } from '../../lib/models/client/send.ts';
import { chooseModel } from '../../lib/models/providers/choose.ts';
import { connectProviders } from '../../lib/models/providers/index.ts';
import { REPLY_TOKENS, systemMessage, user } from '../../lib/procedures/prompt.ts';
import { sleep } from '../../lib/time.ts';
import { type ArmResult, noUsage, type OpenSet, writeRows } from './sets.ts';

const CALLS = 1000;
/** GEPA scores each prompt that it accepts on all of these, so more would leave it few revisions. */
const VALIDATION_ROWS = 50;
const PROMPT_TOKENS = 4096;

export async function gepaArm(set: OpenSet, names: { student: string; teacher: string }): Promise<ArmResult> {
  const setup = await readSetup(process.env);
  const connection = connectProviders({ keyFor: async (endpoint) => setup.endpoints.keyFor(endpoint) });
  const [teaching, testing] = [noUsage(), noUsage()];
  const tested = new Set(set.test.map(({ text }) => text));

  async function ask(role: 'student' | 'teacher', question: Question, usage = teaching) {
    const { model } = await chooseModel(role, { name: names[role], prices: new Map() }, setup);
    const call = callFor(model, role, question);
    const reply = await retry(() => sendOnce(connection, call, async () => {}), sleep);
    usage[role].calls++;
    usage[role].tokens += (reply.usage?.input ?? 0) + (reply.usage?.output ?? 0);
    return reply.text;
  }

  const { choices, readReply } = shapeOf(set);
  const server = createServer(async (request, response) => {
    const { prompt = '', system = '', text = '' } = (await json(request)) as Record<string, string>;
    if (request.url === '/teacher') {
      const reply = await ask('teacher', { messages: [user(prompt)], replyTokens: PROMPT_TOKENS });
      return response.end(JSON.stringify({ reply }));
    }
    const messages = [{ role: 'system' as const, content: system }, user(`Text: ${text}`)];
    const question = { messages, replyTokens: REPLY_TOKENS.reasoning, choices };
    const reply = await ask('student', question, tested.has(text) ? testing : teaching);
    return response.end(JSON.stringify({ reply, prediction: readReply(reply) }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  const at = (name: string) => join(set.folder, name);
  writeFileSync(at('gepa-seed.txt'), systemMessage(set).content);
  const options = {
    train: writeRows(at('gepa-train.jsonl'), set.train.slice(VALIDATION_ROWS)),
    validation: writeRows(at('gepa-validation.jsonl'), set.train.slice(0, VALIDATION_ROWS)),
    test: set.files.test.file,
    'seed-prompt': at('gepa-seed.txt'),
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    calls: CALLS,
    out: at('gepa-out.json'),
  };
  const args = Object.entries(options).map(([name, value]) => `--${name}=${value}`);
  const python = spawn('.cache/gepa/bin/python', ['bench/teaching/gepa_arm.py', ...args], {
    stdio: ['ignore', 2, 2],
  });
  const [status] = await once(python, 'exit');
  server.close();
  await connection.close();
  if (status !== 0) throw new Error(`GEPA ended with the status ${status}.`);
  return { predictions: JSON.parse(readFileSync(options.out, 'utf8')).predictions, teaching, testing };
}
