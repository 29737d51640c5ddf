import { vi } from 'vitest';
import { main } from '../../lib/cli/index.ts';
import { cli } from './cli.ts';
import { size } from './size.ts';

function capture(stream) {
  const parts = [];
  const spy = vi.spyOn(stream, 'write').mockImplementation((part) => parts.push(part) > 0);
  return { text: () => parts.join(''), restore: () => spy.mockRestore() };
}

async function runHere(args, { cwd, env }) {
  const before = { cwd: process.cwd(), env: process.env };
  const [stdout, stderr] = [capture(process.stdout), capture(process.stderr)];
  process.chdir(cwd);
  process.env = { ...env };
  try {
    const status = await main(args);
    const json = args.includes('--json') && stdout.text() ? JSON.parse(stdout.text()) : undefined;
    return { status, signal: null, stdout: stdout.text(), stderr: stderr.text(), json };
  } finally {
    process.env = before.env;
    process.chdir(before.cwd);
    stdout.restore();
    stderr.restore();
  }
}

/**
 * Like `cli`, for tests of what commands say. Starting a process is most of a command's time, so in `npm test`
 * its `run` calls the CLI's `main` in this process. In `npm run test:full` it starts the real one.
 */
export function quickCli(env = {}) {
  const real = cli(env);
  // One command at a time, since a process has one working folder and one standard output.
  let last = Promise.resolve();
  const run = (...args: string[]) => {
    last = last.then(() => runHere(args, real));
    return last;
  };
  return size({ small: { ...real, run }, full: real });
}
