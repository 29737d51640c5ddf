import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';

const CLI = fileURLToPath(new URL('../../dist/bin/thinksteps.js', import.meta.url));
const ENDPOINT = fileURLToPath(new URL('../endpoint.ts', import.meta.url));

const MODEL = ['--student', 'fake', '--price', 'fake=0/0'];
export const CLASSIFY = ['--labels', 'bug,billing', ...MODEL];

export type Bench = Awaited<ReturnType<typeof openBench>>;

/** A folder, a fake endpoint whose replies take 50 ms, and the built CLI. */
export async function openBench() {
  const folder = mkdtempSync(join(tmpdir(), 'thinksteps-bench-'));
  const endpoint = spawn(process.execPath, [...process.execArgv, ENDPOINT, '50']);
  const url = `http://127.0.0.1:${Number(await once(endpoint.stdout, 'data'))}`;

  function start(home: string, args: string[], prefix: string[] = []) {
    const env = { PATH: process.env.PATH, OPENAI_BASE_URL: `${url}/v1`, THINKSTEPS_HOME: join(folder, home) };
    const [command = '', ...rest] = [...prefix, process.execPath, CLI, '--json', ...args];
    const child = spawn(command, rest, { cwd: folder, env });
    const ended = Promise.all([text(child.stdout), once(child, 'exit')]).then(([json]) => JSON.parse(json));
    /** Resolves with the first piece of standard error that matches. */
    const says = (pattern: RegExp) =>
      new Promise<string>((resolve) => {
        child.stderr.on('data', (part) => {
          const [found] = pattern.exec(String(part)) ?? [];
          if (found) resolve(found);
        });
      });
    return { child, ended, says };
  }
  return {
    folder,
    url,
    start,
    /** The requests that the endpoint has had since this was last asked. */
    requests: async () => Number(await (await fetch(url)).text()),
    write(name: string, content: string | Uint8Array) {
      writeFileSync(join(folder, name), content);
      return join(folder, name);
    },
    close() {
      endpoint.kill();
      rmSync(folder, { recursive: true });
    },
  };
}

export const rowsOf = (count: number, textOf: (row: number) => string): string =>
  Array.from({ length: count }, (_, row) => `${JSON.stringify({ text: textOf(row) })}\n`).join('');

export const secondsSince = (began: number): string => `${((performance.now() - began) / 1000).toFixed(2)} s`;
