import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { bundle, REQUIRE, root } from './esbuild.ts';

/** Every run would load the many small files of these. @hono/zod-openapi must see the same copy of zod. */
const INLINED = [
  'zod',
  'openai',
  'undici',
  '@hono/zod-openapi',
  'd3-array',
  'fast-string-width',
  'papaparse',
  '@streamparser/json',
  'fraction.js',
  'jsonata',
  'diff',
  'croner',
  '@middy/core',
];

/** Bundles the CLI, so that a run starts sooner. Each command's code stays in chunks that only it loads. */
export async function bundleCli(outdir: string): Promise<void> {
  const { dependencies, optionalDependencies } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  rmSync(join(outdir, 'chunks'), { recursive: true, force: true });
  await bundle({
    entryPoints: ['bin/thinksteps.ts'],
    outdir,
    // As deep as dist/lib/*, from where the built-in tasks and the console are found.
    chunkNames: 'chunks/[name]-[hash]',
    external: Object.keys({ ...dependencies, ...optionalDependencies }).filter(
      (name) => !INLINED.includes(name),
    ),
    splitting: true,
    banner: REQUIRE,
    platform: 'node',
    target: 'node20',
  });
}
