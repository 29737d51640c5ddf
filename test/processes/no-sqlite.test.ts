import { spawnSync } from 'node:child_process';
import { cpSync, readdirSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { ENTRY } from '../support/cli.ts';
import { tempFolder } from '../support/harness.ts';
import { FULL } from '../support/size.ts';

test.runIf(FULL)('an install without optional packages says what to add', () => {
  const folder = tempFolder();
  cpSync(join(ENTRY, '../../..'), folder, { recursive: true });
  // Copied, since from a link it would find its native build.
  cpSync('node_modules/libsql', join(folder, 'node_modules', 'libsql'), { recursive: true });
  for (const name of readdirSync('node_modules').filter((name) => !name.endsWith('libsql')))
    symlinkSync(resolve('node_modules', name), join(folder, 'node_modules', name));

  const args = ['dist/bin/thinksteps.js', 'runs', 'list'];
  const { status, stderr } = spawnSync(process.execPath, args, { cwd: folder, env: {}, encoding: 'utf8' });
  expect(status).toBe(1);
  expect(stderr).toMatch(/^error: Local runs need the package @libsql\/.*--omit=optional.*\n$/);
});
