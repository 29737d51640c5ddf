/** Bundles the handlers for Lambda, into dist/bundle or the folder given. */
import { cpSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { bundle, REQUIRE, root } from './esbuild.ts';

const outdir = resolve(root, process.argv[2] ?? 'dist/bundle');

// The SDK goes in too: the runtime's own copy is a version that no test has seen.
await bundle({
  entryPoints: { index: 'lambdas/aws.ts' },
  outdir,
  outExtension: { '.js': '.mjs' },
  platform: 'node',
  target: 'node20',
  // A deployment refuses embedded models, so their runtime is never loaded.
  external: ['node-llama-cpp'],
  mainFields: ['module', 'main'],
  banner: REQUIRE,
});
cpSync(join(root, 'tasks'), join(outdir, 'tasks'), { recursive: true });
