import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';

const FILES = ['bin', 'lambdas', 'lib', 'statemachines']
  .flatMap((root) => readdirSync(root, { recursive: true }).map((path) => join(root, path)))
  .filter((path) => path.endsWith('.ts'));

/** Every import of the source. `eager` ones are loaded with their file: they are neither types nor `import()`. */
const IMPORTS = FILES.flatMap((from) => {
  const statements = /^(?:import|export) (type )?[^;'=]*?from '([^']+)'|\b(import)\(\s*'([^']+)'/gm;
  return [...readFileSync(from, 'utf8').matchAll(statements)].map(([, type, named, lazy, loaded]) => {
    const path = named ?? loaded;
    return { from, to: path.startsWith('.') ? join(dirname(from), path) : path, type, eager: !type && !lazy };
  });
});
const OWN = IMPORTS.filter(({ to }) => FILES.includes(to));

/** Innermost first. Each may import only from those before it, and from itself. */
const LAYERS = [
  /^lib\/(?!index)[\w-]+\.ts/,
  ...['text', 'tracing', 'stats', 'lwt'].map((name) => new RegExp(`^lib/${name}/`)),
  /^statemachines\//,
  ...['files', 'store', 'models', 'answers', 'procedures', 'engine', 'features', 'hosts']
    .concat('client', 'library', 'api', 'cli')
    .map((name) => new RegExp(`^lib/${name}/`)),
  /^lib\/index\.ts|^lambdas\/|^bin\//,
];
const layerOf = (path) => LAYERS.findIndex((layer) => layer.test(path));

test('imports point one way, types included', () => {
  expect(FILES.filter((file) => layerOf(file) === -1)).toEqual([]);
  expect(OWN.filter(({ type }) => type)).not.toEqual([]);
  expect(OWN.filter(({ from, to }) => layerOf(to) > layerOf(from))).toEqual([]);
});

test('no folders import one another in a circle, types included', () => {
  // An index.ts lists what is in and below its folder, so it stands apart from the files beside it.
  const folderOf = (path) => (path.endsWith('/index.ts') ? path : dirname(path));
  const edges = OWN.map(({ from, to }) => [folderOf(from), folderOf(to)]).filter(([from, to]) => from !== to);
  const [circles, seen] = [[], new Set()];
  function visit(folder, path) {
    if (path.includes(folder)) circles.push([...path.slice(path.indexOf(folder)), folder].join(' -> '));
    if (seen.has(folder)) return;
    seen.add(folder);
    for (const [from, to] of edges) if (from === folder) visit(to, [...path, folder]);
  }
  for (const [from] of edges) visit(from, []);
  expect([...new Set(circles)]).toEqual([]);
});

test('a feature imports only the features whose jobs it starts or reads', () => {
  const featureOf = (path) => /^lib\/features\/(\w+)\//.exec(path)?.[1];
  const edges = OWN.map(({ from, to }) => [featureOf(from), featureOf(to)])
    .filter(([from, to]) => from && to && from !== to)
    .map((edge) => edge.join(' -> '));
  expect([...new Set(edges)].sort()).toEqual([
    'experiment -> classify',
    'experiment -> script',
    'experiment -> solve',
    'experiment -> teach',
    'nightly -> experiment',
    'pick -> classify',
    'review -> classify',
    'review -> pick',
    'review -> teach',
    'serving -> script',
    'solve -> script',
    'teach -> classify',
    'teach -> script',
    'teach -> solve',
  ]);
});

test('a shape of answer or a provider is reached through its table', () => {
  const home = (path) => /^lib\/(answers|models\/providers)\/[\w-]+\//.exec(path)?.[0];
  const outsiders = OWN.filter(({ from, to }) => home(to) && home(to) !== home(from)).map(({ from }) => from);
  const tables = ['lib/answers/index.ts', 'lib/models/providers/index.ts'];
  // These name the default models, write OpenAI's parameters for promptfoo, or grant Bedrock's models.
  const defaults = [
    'lib/hosts/cdk/bedrock.ts',
    'lib/models/providers/choose.ts',
    'lib/library/classifier.ts',
    'lib/cli/commands/steps-export.ts',
  ];
  expect(new Set(outsiders)).toEqual(new Set([...tables, ...defaults]));
});

test.each([
  [/^aws-cdk-lib|^constructs$/, /^lib\/hosts\/cdk|^bin\/app/],
  [/^openai$/, /^lib\/models\/providers\/openai/],
  [/^@aws-sdk/, /^lib\/(hosts\/aws|client\/remote|models\/providers\/bedrock|store\/dynamo)|^lambdas\/aws/],
  [/^node:(fs|http|net|child_process)/, /^(?!lib\/(answers|lwt|stats|text)\/|statemachines)/],
])('%s is imported only by %s', (library, allowed) => {
  const users = IMPORTS.filter(({ to, type }) => !type && library.test(to)).map(({ from }) => from);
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
    for (const { from, to, eager } of IMPORTS) if (from === file && eager) loaded.add(to);
  expect(loaded).toContain('libsql');
  expect([...loaded].filter((name) => /^(@aws-sdk|aws-cdk-lib|@?hono)/.test(name))).toEqual([]);
});
