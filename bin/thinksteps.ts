#!/usr/bin/env node
import { setFlagsFromString } from 'node:v8';
import { main } from '../lib/cli/index.ts';

// On a machine with much memory, V8 would let garbage grow to several times the live heap in a long run.
setFlagsFromString('--heap-growing-percent=50');

// A reader that has seen enough, such as `head`, must not end a run that is spending money.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE' && error.code !== 'EIO') throw error;
  });
}

process.exitCode = await main(process.argv.slice(2));
