import { stringify } from 'csv-stringify/sync';
import { describe, expect, test } from 'vitest';
import { chooseColumns } from '../../lib/files/columns.ts';
import { openTable } from '../../lib/files/table.ts';
import {
  annotation,
  choice,
  exportsOf,
  flatTask,
  jsonLines,
  QUALTRICS,
  result,
  TICKETS,
  task,
} from './export-samples.ts';
import { collect, refusal, save } from './files.ts';

/** The texts and the answers in the columns that are chosen. */
async function read(name, content, { wanted = 'class', required = false, ...options } = {}) {
  const table = await openTable(save(name, content));
  const { textColumns, labelColumn, notes } = await chooseColumns(table, options, required, { kind: wanted });
  const rows = (await collect(table.rows())).map(({ values }) => values);
  expect(rows).toHaveLength(table.count);
  return {
    texts: rows.map((values) => values[textColumns[0]]),
    answers: rows.map((values) => values[labelColumn] ?? null),
    notes: [...table.notes, ...notes].join('\n'),
  };
}
const TEXTS = TICKETS.map(({ text }) => text);

describe('Label Studio', () => {
  const said = (label, more?) => annotation([choice('about', label)], more);

  test('takes the ground truth or the commonest answer, and never a skip or a prediction', async () => {
    const tasks = [
      task('a', [said('x'), said('y'), said('y')]),
      task('b', [said('y'), said('y'), said('x', { ground_truth: true })]),
      task('c', [said('x'), said('y')]),
      task('d', [said('x', { was_cancelled: true })]),
    ];
    const { answers, notes } = await read('a.json', JSON.stringify(tasks));
    expect(answers).toEqual(['y', 'x', null, null]);
    expect(notes).toMatch(/1 row, annotators differ on "about".*1 row, annotators are evenly split/s);
  });

  test("joins the CSV's rows about one task, but not two texts that share an id", async () => {
    const rows = [
      ...['x', 'y', 'y'].map((about, who) => flatTask(1, 'first', { about }, who)),
      flatTask(1, 'second', { about: 'x' }, 5),
    ];
    const { texts, answers, notes } = await read('a.csv', stringify(rows, { header: true }));
    expect([texts, answers]).toEqual([
      ['first', 'second'],
      ['y', 'x'],
    ]);
    expect(notes).toMatch(/Joined 2 rows/);
  });

  test('a task submitted with no tag has none, and one not submitted has no answer', async () => {
    const tasks = [
      task('a', [annotation([choice('tags', 'x', 'y')])]),
      task('b', [annotation([])]),
      task('c', []),
    ];
    expect((await read('a.json', JSON.stringify(tasks))).answers).toEqual([['x', 'y'], [], null]);
  });

  test('of several questions, the one of the kind that the task needs is the label', async () => {
    const marked = (start, text, label) =>
      result('spans', 'labels', { start, end: 9, text, labels: [label] });
    const results = [
      result('why', 'textarea', { text: ['It is about billing, since they mention a charge.'] }),
      choice('about', 'billing'),
      result('stars', 'rating', { rating: 2 }),
      marked(5, '40 €', 'amount'),
      marked(0, 'Ann', 'name'),
    ];
    const content = JSON.stringify([task('Ann: 40 €', [annotation(results)])]);
    const answers = await Promise.all(
      ['class', 'number', 'fields'].map(
        async (wanted) => (await read('a.json', content, { wanted })).answers[0],
      ),
    );
    expect(answers).toEqual(['billing', 2, { name: 'Ann', amount: '40 €' }]);
  });

  test('two questions of one kind are not guessed between', async () => {
    const content = JSON.stringify([task('a', [annotation([choice('about', 'x'), choice('status', 'y')])])]);
    await expect(read('a.json', content, { required: true })).rejects.toMatchObject(
      refusal('ambiguous_columns', /"about", "status_answer".*--label-column/),
    );
    expect(await read('a.json', content)).toMatchObject({
      answers: [null],
      notes: expect.stringMatching(/not taken as labels/),
    });
  });

  test("an annotator's comment in the CSV is not taken for the text", async () => {
    const rows = TEXTS.map((ticket, id) => {
      const { text: _, ...row } = flatTask(id, '', {
        about: 'x',
        comment: `This one is clearly x, as it says ${ticket}`,
      });
      return { ...row, doc: ticket };
    });
    const content = stringify(rows, { header: true });
    await expect(read('a.csv', content)).rejects.toMatchObject(refusal('no_text_column', /--text-column/));
    expect((await read('a.csv', content, { textColumns: ['doc'] })).texts).toEqual(TEXTS);
  });

  test('a correction to a column that we added is kept', async () => {
    const ours = { ...task('a', [said('x')]), 'data.text': 'a', about: 'y' };
    expect(await read('a.csv', stringify([ours], { header: true }))).toMatchObject({
      texts: ['a'],
      answers: ['y'],
    });
  });
});

describe('Prodigy', () => {
  const asked = (...rows) =>
    jsonLines(
      rows.map(([label, answer], index) => ({ text: `t${index}`, label, answer, _task_hash: index })),
    );

  test('a rejected label is never the truth', async () => {
    const one = await read('a.jsonl', asked(['SPAM', 'accept'], ['SPAM', 'reject'], ['SPAM', 'ignore']));
    expect(one.answers).toEqual(['SPAM', 'not SPAM', null]);
    expect((await read('a.jsonl', asked(['A', 'accept'], ['B', 'reject']))).answers).toEqual(['A', null]);
    expect((await read('a.jsonl', asked(['A', 'reject'], ['B', 'reject']))).answers).toEqual([null, null]);
  });

  test('numbered options are read as their names', async () => {
    const row = { text: 'a', options: [{ id: 0, text: 'bug' }], accept: [0], answer: 'accept' };
    expect((await read('a.jsonl', jsonLines([row]))).answers).toEqual(['bug']);
  });
});

describe('Argilla', () => {
  const row = (responses, statuses) => ({
    text: 'a',
    'q.responses': responses,
    'q.responses.users': ['u1', 'u2'],
    'q.responses.status': statuses,
  });

  test('drafts and discarded responses do not count', async () => {
    const rows = [row(['x', 'y'], ['draft', 'submitted']), row(['x'], ['discarded'])];
    expect(await read('a.jsonl', jsonLines(rows))).toMatchObject({
      answers: ['y', null],
      notes: expect.stringMatching(/2 rows.*draft/),
    });
  });

  test("NumPy's print of nested lists is refused", async () => {
    const content = stringify([row("[array(['x', 'y'], dtype=object)]", "['submitted']")], { header: true });
    await expect(read('a.csv', content)).rejects.toMatchObject(
      refusal('invalid_label', /line 2: .*JSON Lines/),
    );
  });
});

test.each(['label-studio.csv', 'argilla-hub.csv', 'doccano.csv'])(
  '%s is read under a tidied header',
  async (name) => {
    const content = exportsOf(({ tags }) => tags)[name];
    const tidied = content.replace(/.*/, (header) => header.toUpperCase().replaceAll('_', ' '));
    expect((await read(name, tidied)).answers).toEqual(TICKETS.map(({ tags = null }) => tags));
  },
);

test('"#" at the end of a doccano label is part of its name', async () => {
  const content = 'id,text,label,Comments\n1,a,C##Java,\n2,b,C#,\n';
  expect((await read('a.csv', content)).answers).toEqual([['C#', 'Java'], ['C#']]);
  expect((await read('a.csv', 'Comments,label,text,id\n,x#y,a,1\n')).answers).toEqual([['x', 'y']]);
});

const [text, span] = ['😀 Ann paid', { start: 2, end: 5, label: 'name' }];
test.each([
  ['doccano', { id: 1, text, label: [[2, 5, 'name']], Comments: [] }],
  ['Prodigy', { text, spans: [span], answer: 'accept', _input_hash: 1 }],
  ['Argilla', { fields: { text }, suggestions: {}, responses: { marks: [{ value: [span] }] } }],
])("passages marked in %s are fields, and are no class's label", async (_, row) => {
  expect((await read('a.jsonl', jsonLines([row]), { wanted: 'fields' })).answers).toEqual([{ name: 'Ann' }]);
  expect((await read('a.jsonl', jsonLines([row]))).answers).toEqual([null]);
});

test.each([
  ['three header rows', [], 2],
  ['no ids, as in a workbook', [2], 1],
  ['no wording', [1], 1],
  ['only the names', [1, 2], 0],
])('a Qualtrics export with %s gives only the responses', async (_, deleted, skipped) => {
  const content = stringify(QUALTRICS.filter((_, index) => !deleted.includes(index)));
  const { texts, notes } = await read('a.csv', content);
  expect(texts).toEqual(TEXTS);
  expect((await read('a.csv', content.replaceAll('\n', ',mine\n'))).texts).toEqual(TEXTS);
  expect(notes.match(/part of Qualtrics' header/g) ?? []).toHaveLength(skipped);
});
