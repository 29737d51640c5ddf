import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { App, Stack } from 'aws-cdk-lib';
import { test } from 'vitest';
import * as cdk from '../../lib/hosts/cdk/index.ts';
import { ThinkstepsStack } from '../../lib/hosts/cdk/stack.ts';
import * as library from '../../lib/index.ts';
import { tempFolder } from '../support/harness.ts';
import { expectNoneLost } from './recorded.ts';

// The exported types and the construct's properties are held by program.ts, which `npm run typecheck` compiles.
test('the package keeps its entries and what they export', () => {
  const { exports, bin } = JSON.parse(readFileSync('package.json', 'utf8'));
  const exported = (name, module) =>
    Object.entries(module).map(([key, value]) => `${name} exports the ${typeof value} ${key}`);
  expectNoneLost('exports', [
    ...Object.keys(exports).map((entry) => `${entry} is an entry`),
    ...Object.keys(bin).map((name) => `${name} is a command`),
    ...exported('thinksteps', library),
    ...exported('thinksteps/cdk', cdk),
  ]);
});

function templateFacts(name, stack) {
  const { Resources, Outputs = {} } = stack.node.root.synth().getStackByName(stack.stackName).template;
  return [
    ...Object.entries(Resources).map(([id, { Type }]) => `${name}: ${id} is an ${Type}`),
    ...Object.keys(Outputs).map((id) => `${name}: ${id} is an output`),
  ];
}

// CloudFormation replaces a resource whose logical id changes, and a table's data goes with it.
test('the construct and the ready stack keep their logical ids', { tags: 'slow' }, () => {
  const bundle = tempFolder();
  writeFileSync(join(bundle, 'index.mjs'), '');
  const own = new Stack(new App({ outdir: tempFolder() }), 'Own');
  new cdk.Thinksteps(own, 'Steps', { bundle });
  const context = { thinksteps: { alarmEmail: 'team@example.com' } };
  const ready = new ThinkstepsStack(new App({ outdir: tempFolder(), context }), bundle);
  expectNoneLost('logical-ids', [...templateFacts('construct', own), ...templateFacts('stack', ready)]);
});
