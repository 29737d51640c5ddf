// Pastes a guide's commands into bash, as a reader would, with fake models behind them.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { classesOf, kindOf, textOf, toyModels } from '../support/fake-models.ts';
import { promptOf } from '../support/fake-provider.ts';

export const blocksOf = (page, language = 'sh') =>
  [...readFileSync(page, 'utf8').matchAll(/^```(\w*)\n(.*?)^```$/gms)]
    .filter((block) => block[1] === language)
    .map((block) => block[2]);

function readSale(line) {
  const name = /Ann|Ben|Carla|Dev|Elif/.exec(line)[0];
  return JSON.stringify({ name, dollars: Number(/\$(\d+)/.exec(line)[1]) });
}

function readReceipt(receipt) {
  const [shop, , date, , , total] = receipt.split(' | ');
  return JSON.stringify({ shop, date, total: Number(/[\d.]+/.exec(total)[0]) });
}

const TICKETS = readFileSync('examples/tickets/test.csv', 'utf8').split('\n');
const ticketLabel = (ticket) =>
  TICKETS.find((line) => line.includes(ticket))
    ?.split(',')
    .at(-1);

/** Models that read the guides' receipts, sales and test tickets, and give any other text the first class. */
export function guideModels(body) {
  const [kind, prompt] = [kindOf(body), promptOf(body)];
  if (kind === 'script') return '(0)=LLM("{(input)}")';
  if (kind === 'step') return prompt.startsWith('Who bought') ? readSale(prompt) : 'yes';
  if (!['plain', 'guided'].includes(kind)) return toyModels(body);
  return textOf(body).includes('SUBTOTAL')
    ? readReceipt(textOf(body))
    : `Answer: ${ticketLabel(textOf(body)) ?? classesOf(body)[0]}`;
}

/** Stops at the first command that fails, and gives all that was printed. What it leaves running ends with the test. */
export async function paste(commands, { cwd, env }) {
  const script = `set -e\ntrap 'jobs -p | xargs -r kill' EXIT\n${commands}`;
  const shell = spawn('bash', ['-c', script], {
    cwd,
    env,
    detached: true,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  onTestFinished(() => void (shell.exitCode === null && process.kill(-shell.pid, 'SIGKILL')));
  const [stdout, stderr, [status]] = await Promise.all([
    text(shell.stdout),
    text(shell.stderr),
    once(shell, 'exit'),
  ]);
  if (status !== 0) throw new Error(`Exit status ${status}\n${stdout}\n${stderr}`);
  return stdout;
}
