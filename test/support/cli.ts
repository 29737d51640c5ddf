import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { inject, onTestFinished } from 'vitest';
import { tempFolder } from './harness.ts';

/** From build-cli.ts. */
export const ENTRY = inject('cliEntry');

/**
 * The real CLI, in a new working folder with its own home. It gets the `given` variables, and nothing of the shell's.
 * Its default endpoint is a closed port until they name one, so that no test downloads the embedded model.
 */
export function cli(given = {}) {
  const cwd = tempFolder();
  const home = join(cwd, 'home');
  const env = {
    AWS_EC2_METADATA_DISABLED: 'true',
    OPENAI_BASE_URL: 'http://127.0.0.1:9/v1',
    THINKSTEPS_HOME: home,
    ...given,
  };
  const children = [];
  /** A command through which `start` runs the CLI, if a test puts one here. */
  const prefix = [];
  onTestFinished(async () => {
    for (const { child } of children) child.kill('SIGKILL');
    await Promise.all(children.map(({ ended }) => ended));
  });

  /** `ended` gives the exit `status` or the `signal`, both outputs, and with --json the object. */
  function start(...args: string[]) {
    const [command, ...rest] = [...prefix, process.execPath, ENTRY, ...args];
    const child = spawn(command, rest, {
      cwd,
      env,
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    let stderr = '';
    child.stderr.setEncoding('utf8').on('data', (part) => {
      stderr += part;
    });
    const ended = Promise.all([text(child.stdout), once(child, 'close')]).then(
      ([stdout, [status, signal]]) => {
        const json = args.includes('--json') && stdout && !signal ? JSON.parse(stdout) : undefined;
        return { status, signal, stdout, stderr, json };
      },
    );
    children.push({ child, ended });
    return { child, ended, stderr: () => stderr };
  }
  return { cwd, home, env, prefix, start, run: (...args: string[]) => start(...args).ended };
}
