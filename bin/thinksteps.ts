#!/usr/bin/env node
import module from 'node:module';
import { setFlagsFromString } from 'node:v8';
import { main } from '../lib/cli/index.ts';
import { EXIT } from '../lib/cli/outcome.ts';
import { say } from '../lib/cli/terminal.ts';

// From Node 22 on, the code that a command loads is compiled once and not at every start.
(module as { enableCompileCache?(): unknown }).enableCompileCache?.();

// On a machine with much memory, V8 would let garbage grow to several times the live heap in a long run.
setFlagsFromString('--heap-growing-percent=50');

// Nothing that goes wrong with printing may end a run that is spending money.
process.stderr.on('error', () => {});
let printFailed = false;
process.stdout.on('error', ({ code, message }: NodeJS.ErrnoException) => {
  // A reader such as `head` has seen enough, or the terminal has closed.
  if (printFailed || code === 'EPIPE' || code === 'EIO') return;
  printFailed = true;
  say(`error: Cannot write to standard output (${message}). Check that its disk has room.`);
  process.exitCode = EXIT.failed;
});

const status = await main(process.argv.slice(2));
process.exitCode ??= status;
