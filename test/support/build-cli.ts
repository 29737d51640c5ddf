import { cpSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { bundleCli } from '../../scripts/cli-bundle.ts';
import { root } from '../../scripts/esbuild.ts';

/** Bundles the CLI once for all the test files, laid out as the package is. Vitest calls this. */
export async function setup(project) {
  // Under node_modules, where its imports resolve, and in a new folder, which no other build touches.
  const cache = join(root, 'node_modules', '.cache');
  mkdirSync(cache, { recursive: true });
  const folder = mkdtempSync(join(cache, 'thinksteps-cli-'));
  const bin = join(folder, 'dist', 'bin');
  for (const name of ['tasks', 'package.json'])
    cpSync(join(root, name), join(folder, name), { recursive: true });
  await bundleCli(bin);
  project.onTestsRerun(() => bundleCli(bin));
  project.provide('cliEntry', join(bin, 'thinksteps.js'));
  return () => rmSync(folder, { recursive: true, force: true });
}
