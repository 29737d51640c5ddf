import { type ChildProcess, fork } from 'node:child_process';
import type { LongWork } from '../client/long-work.ts';
import { InputError, ThinkstepsError } from '../errors.ts';
import type { Config } from '../models/config.ts';

/** Further requests wait their turn, so that many large files at once cannot take all the memory. */
const MOST_BUSY = 4;
const MOST_IDLE = 2;

export interface Order {
  config: Config;
  method: keyof LongWork;
  args: unknown[];
}

export type Answer =
  { result: unknown } | { error: { name: string; code?: string; message: string; stack?: string } };

function errorFrom({ name, code, message, stack }: Extract<Answer, { error: unknown }>['error']): Error {
  if (code === undefined) return Object.assign(new Error(message), { name, stack });
  return name === 'InputError' ? new InputError(code, message) : new ThinkstepsError(code, message);
}

function ask(helper: ChildProcess, order: Order): Promise<unknown> {
  return new Promise((resolve, reject) => {
    const onExit = (status: number | null, signal: string | null) => {
      const message = `The process that did this work ended (${signal ?? `status ${status}`}), most likely for want of memory. Split the file, or save it as CSV.`;
      reject(new InputError('file_too_large', message));
    };
    helper.once('exit', onExit).once('message', (answer: Answer) => {
      helper.off('exit', onExit);
      if ('error' in answer) reject(errorFrom(answer.error));
      else resolve(answer.result);
    });
    helper.send(order, (error) => error && helper.kill('SIGKILL'));
  });
}

/** Does `serve`'s long work in child processes, one request in each, so that no file can stall or crash it. */
export function startHelpers(config: Config): { work: LongWork; stop(): void } {
  const [all, idle] = [new Set<ChildProcess>(), new Set<ChildProcess>()];
  const waiting: (() => void)[] = [];
  let [busy, stopped] = [0, false];

  function addHelper(): ChildProcess {
    const helper = fork(process.argv[1] ?? '', ['serve-helper'], {
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    });
    all.add(helper);
    idle.add(helper);
    const forget = () => all.delete(helper) && idle.delete(helper);
    return helper.on('exit', forget).on('error', forget);
  }

  async function perform(order: Order): Promise<unknown> {
    while (busy === MOST_BUSY) await new Promise<void>((resolve) => waiting.push(resolve));
    if (stopped) throw new ThinkstepsError('server_stopping', 'The server is stopping.');
    busy++;
    const [helper = addHelper()] = idle;
    idle.delete(helper);
    // One is kept ready, so that a small file does not wait for a process to start.
    if (idle.size === 0) addHelper();
    try {
      return await ask(helper, order);
    } finally {
      if (all.has(helper) && idle.size < MOST_IDLE) idle.add(helper);
      else helper.kill('SIGKILL');
      busy--;
      waiting.shift()?.();
    }
  }

  const forward = <Method extends keyof LongWork>(method: Method) =>
    ((...args: unknown[]) => perform({ config, method, args })) as LongWork[Method];
  addHelper();
  return {
    work: {
      checkData: forward('checkData'),
      estimate: forward('estimate'),
      save: forward('save'),
      putSchedule: forward('putSchedule'),
      delete: forward('delete'),
    },
    stop() {
      stopped = true;
      for (const helper of all) helper.kill('SIGKILL');
    },
  };
}
