import { describe, expect, test } from 'vitest';
import { openLabelled, openRows } from '../../lib/features/classify/rows.ts';
import { checkData } from '../../lib/files/report.ts';
import { annotation, choice, exportsOf, jsonLines, result, TICKETS, task } from './export-samples.ts';
import { collect, save } from './files.ts';

const csvOf = (cells) =>
  save('a.csv', `text,label\n${cells.map((cell, row) => `t${row},${cell}\n`).join('')}`);
const labelsIn = async (dataset) => (await collect(dataset.examples())).map(({ label }) => label ?? null);
const CLASSES = ['billing', 'bug', 'urgent'];
const SCHEMA = { type: 'object', properties: { name: { type: 'string' }, stars: { type: 'integer' } } };

test.each([
  ['a, ,b', {}, ['a', null, 'b']],
  ['a,-1,b', {}, ['a', null, 'b']],
  ['-1,-1', {}, [null, null]],
  ['0,2,-1,-1.0', {}, ['0', '2', null, null]],
  ['0,1,-1', { labels: ['0', '1'] }, ['0', '1', null]],
  ['1,5,-1', { scale: { min: 1, max: 5 } }, ['1', '5', null]],
  ['a,NA,nan', { labels: ['a', 'b'] }, ['a', null, null]],
  ['0,1,-1', {}, ['0', '1', '-1']],
  ['1,-1', {}, ['1', '-1']],
  ['-2,-1,2', {}, ['-2', '-1', '2']],
  ['0,2,-1', { labels: ['-1', '0', '2'] }, ['0', '2', '-1']],
  ['-1,-1', { scale: { min: -1, max: 1 } }, ['-1', '-1']],
  ['a,NA', {}, ['a', 'NA']],
  ["['a'],[],[unclear],[0 9]", {}, ['a', null, '[unclear]', '[0 9]']],
  ['a,,b;a', { multiLabel: true }, ['a', '[]', 'b;a']],
  ['a,,none', { multiLabel: true }, ['a', null, 'none']],
  ['a,b,a,,', { multiLabel: true }, ['a', 'b', 'a', null, null]],
  [',,a', { multiLabel: true }, [null, null, 'a']],
  ['[0 2],-1,[]', { multiLabel: true }, ['[0,2]', null, '[]']],
])('the labels %s, for the task %j, are %j', async (cells, settings, expected) => {
  const dataset = await openRows(csvOf(cells.split(',')), settings, {});
  expect(await labelsIn(dataset)).toEqual(expected);
  expect(dataset.labelled).toBe(expected.filter((label) => label !== null).length);
  expect(dataset.notes.join().includes('o label')).toBe(expected.includes(null) || cells === '0,1,-1');
});

test('-1 in a test file means what it means in the training file', async () => {
  const tested = async (cells) =>
    labelsIn(await openLabelled(csvOf([0, 1, -1]), {}, {}, await openLabelled(csvOf(cells), {}, {})));
  expect(await tested([0, 1])).toEqual(['0', '1']);
  expect(await tested([-1, 0, 1])).toEqual(['0', '1', '-1']);
});

test("the classes choose between Hugging Face's numbers and their names", async () => {
  const path = save('a.csv', 'text,label,label_text\na,0,bug\nb,1,billing\n');
  expect(await labelsIn(await openRows(path, { labels: CLASSES }, {}))).toEqual(['bug', 'billing']);
  expect(await labelsIn(await openRows(path, { labels: ['0', '1'] }, {}))).toEqual(['0', '1']);
});

describe.each([
  ['topic', { labels: CLASSES }],
  ['tags', { labels: CLASSES, multiLabel: true }],
  ['stars', { scale: { min: 1, max: 5 } }],
])('the texts and their %s', (field, settings) => {
  test.each(Object.entries(exportsOf((ticket) => ticket[field])))(
    'are read from %s',
    async (name, content) => {
      const examples = await collect((await openRows(save(name, content), settings, {})).examples());
      const truthOf = (label) => (label?.startsWith('[') ? JSON.parse(label) : label && [label]);
      expect(examples.map(({ text, label }) => [text, truthOf(label)])).toEqual(
        TICKETS.map((ticket) => [ticket.text, ticket[field] && [ticket[field]].flat().map(String)]),
      );
    },
  );
});

test("a schema's fields are an export's questions, or its marked passages", async () => {
  const fields = async (...results) => {
    const path = save('a.json', JSON.stringify([task('Ann: 2', [annotation(results)]), task('b', [])]));
    return labelsIn(await openRows(path, { schema: SCHEMA }, {}));
  };
  const typed = [result('name', 'textarea', { text: ['Ann'] }), result('stars', 'number', { number: 2 })];
  expect(await fields(...typed)).toEqual(['{"name":"Ann","stars":2}', null]);
  const marked = result('marks', 'labels', { start: 0, end: 3, text: 'Ann', labels: ['name'] });
  expect(await fields(marked, choice('about', 'bug'))).toEqual(['{"name":"Ann"}', null]);
});

test("Prodigy's own columns are not taken for a task's truths", async () => {
  const row = { text: 'a', _task_hash: 1, score: 0.4, accept: [3], answer: 'accept' };
  const path = save('a.jsonl', jsonLines([row]));
  expect(await labelsIn(await openRows(path, { scale: { min: 1, max: 5 } }, {}))).toEqual(['3']);
  expect(await labelsIn(await openRows(path, { schema: SCHEMA }, {}))).toEqual([null]);
});

test("of an export's questions, the one with the task's classes is scored, or none", async () => {
  const path = save(
    'a.json',
    JSON.stringify([task('a', [annotation([choice('sentiment', 'sad'), choice('q2', 'bug')])])]),
  );
  expect(await labelsIn(await openRows(path, { labels: CLASSES }, {}))).toEqual(['bug']);
  expect(await labelsIn(await openRows(path, { labels: ['x', 'y'] }, {}))).toEqual([null]);
});

test('a check of a file with tags counts them, and names the option that they need', async () => {
  const report = await checkData(save('a.jsonl', exportsOf(({ tags }) => tags)['doccano.jsonl']), {});
  expect(report.labels).toEqual({ billing: 2, bug: 2, urgent: 2 });
  expect(report.notes.join()).toMatch(/No label in 1 of 5 rows.*--multi-label/);
});
