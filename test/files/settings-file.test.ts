import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readClassesFile } from '../../lib/files/classes-file.ts';
import { readSettingsFile } from '../../lib/files/settings-file.ts';
import { Config } from '../../lib/models/config.ts';
import { readStepsFile } from '../../lib/procedures/steps-file.ts';
import { tempFolder } from '../support/harness.ts';

function saved(name, text) {
  const path = join(tempFolder(), name);
  writeFileSync(path, text);
  return path;
}
const config = (text) =>
  readSettingsFile(saved('c.yaml', text), Config, { code: 'invalid_config', form: '' });
const CLEAN = 'student: qwen\nmodels:\n  qwen:\n    maxOutputTokens: 64\n';

test.each([
  ['in a fence', `\`\`\`yaml\n${CLEAN}\`\`\`\n`],
  ['with no-break spaces', CLEAN.replaceAll(' ', '\u00a0')],
  ['with keys left empty', `${CLEAN}teacher:\nendpoints:\n  # none yet\n`],
])('a config %s reads as the clean one', async (_name, text) => {
  expect(await config(text)).toEqual({
    student: 'qwen',
    models: { qwen: { maxOutputTokens: 64 } },
    endpoints: {},
  });
});

test('a fault is given its line or its field, and a newer version is named', async () => {
  await expect(config('```\nstudent: a\n\tbudget: 1\n```')).rejects.toThrow(/line [23]/);
  await expect(config('budgit: 1')).rejects.toThrow(/budgit/);
  await expect(config('endpoints: { lab: { apiKey: x } }')).rejects.toThrow(
    /lab: .*"apiKey"\. It takes .*apiKeyEnv/,
  );
  await expect(config('models: { m: { price: 1/2 } }')).rejects.toThrow(
    'price: Expected a map. It takes input, output',
  );
  await expect(config('version: 2')).rejects.toThrow(/newer thinksteps/);
});

test('a steps file may have comment lines and padded labels', async () => {
  const text =
    '// Mine.\n{"version": 1, "task": "T", "labels": [" a ", 2],\n  // Edited.\n"steps": ["1. See http://x"]}';
  expect(await readStepsFile(saved('s.json', text))).toEqual({
    task: 'T',
    labels: ['a', '2'],
    steps: '1. See http://x',
  });
});

test('a version in quotes is read as its number', async () => {
  const steps = (version) =>
    readStepsFile(saved('s.json', JSON.stringify({ version, task: 'T', labels: ['a', 'b'], steps: 'S' })));
  expect(await steps('1')).toEqual(await steps(1));
  await expect(steps('99')).rejects.toThrow(/version 99, from a newer thinksteps/);
});

test.each(['', ' \n', '# To do\n'])(
  'a steps file of %j is said to be empty, and a config may be',
  async (text) => {
    await expect(readStepsFile(saved('s.json', text))).rejects.toThrow(/s\.json is empty\. A steps file/);
    expect(await config(text)).toEqual(await config('{}'));
  },
);

test.each([
  ['c.yaml', ''],
  ['c.json', '[]'],
  ['c.txt', '\n'],
  ['c.csv', 'class,description\n'],
])('%s with no classes is said to be empty', async (name, text) => {
  await expect(readClassesFile(saved(name, text))).rejects.toThrow(/is empty\. A classes file is/);
});

test.each([
  ['c.yaml', 'bug: broken\nidea:\n'],
  ['c.csv', 'class,description\nbug,broken\nidea,\n'],
  ['swapped.csv', 'Description,class\nbroken,bug\n,idea\n'],
])('the classes in %s keep one that has no description', async (name, text) => {
  expect(await readClassesFile(saved(name, text))).toEqual({ bug: 'broken', idea: '' });
});
