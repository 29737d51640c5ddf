import { dirname, join, normalize } from 'node:path';
import { build } from 'esbuild';
import { expect, test } from 'vitest';

/** What each source file imports when it runs. Imports of types alone are gone by then. */
const { metafile } = await build({
  entryPoints: ['bin/**/*.ts', 'lambdas/**/*.ts', 'lib/**/*.ts', 'statemachines/**/*.ts'],
  outdir: 'unused',
  write: false,
  metafile: true,
  format: 'esm',
  bundle: true,
  plugins: [
    {
      name: 'unfollowed',
      setup: (plugin) =>
        plugin.onResolve({ filter: /./ }, ({ kind }) =>
          kind === 'entry-point' ? undefined : { external: true },
        ),
    },
  ],
});
const IMPORTS = Object.entries(metafile.inputs).flatMap(([from, { imports }]) =>
  imports.map(({ path, kind }) => ({
    from,
    to: path.startsWith('.') ? normalize(join(dirname(from), path)) : path,
    lazy: kind === 'dynamic-import',
  })),
);

/** Innermost first. A folder may import from its own layer and those before it. */
const LAYERS = [
  /^lib\/(\w+\.ts|text|prts|lwt|experiments)|^statemachines/,
  /^lib\/(datasets|store|models)/,
  /^lib\/(runs|schedules|work)/,
  /^lib\/(local|aws|api|remote|library|stack|cli)|^lambdas|^bin/,
];
const layerOf = (path) =>
  path === 'lib/index.ts' ? LAYERS.length : LAYERS.findIndex((layer) => layer.test(path));
/** Arithmetic on tokens and prices, which does no I/O. */
const PURE_MODELS = /^lib\/models\/(cost|config)\.ts/;

test('imports point inward', () => {
  expect(IMPORTS.filter(({ from }) => layerOf(from) === -1)).toEqual([]);
  expect(IMPORTS.filter(({ from, to }) => layerOf(to) > layerOf(from) && !PURE_MODELS.test(to))).toEqual([]);
});

test.each([
  [/^aws-cdk-lib|^constructs$/, /^lib\/stack|^bin\/app/],
  [/^openai$/, /^lib\/models/],
  [/^@aws-sdk/, /^lib\/(aws|remote)|^lib\/store\/dynamo|^lambdas\/aws/],
  [/^node:(fs|http|net|child_process)/, /^(?!lib\/(prts|lwt|experiments|text)|statemachines)/],
])('%s is imported only by %s', (library, allowed) => {
  const users = IMPORTS.filter(({ to }) => library.test(to)).map(({ from }) => from);
  expect(users).not.toEqual([]);
  expect(users.filter((from) => !allowed.test(from))).toEqual([]);
});

test('a local run loads no AWS client, CDK or web server', () => {
  const loaded = new Set([
    'bin/thinksteps.ts',
    'lib/index.ts',
    'lib/cli/commands/teach.ts',
    'lib/hosts/local/open.ts',
    'lib/client/service.ts',
  ]);
  for (const file of loaded)
    for (const { from, to, lazy } of IMPORTS) if (from === file && !lazy) loaded.add(to);
  expect(loaded).toContain('libsql');
  expect([...loaded].filter((name) => /^(@aws-sdk|aws-cdk-lib|@?hono)/.test(name))).toEqual([]);
});
