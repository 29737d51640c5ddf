import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { getEncoding } from 'js-tiktoken';
import { afterAll, describe, expect, it } from 'vitest';
import { loadTask } from '../../lib/features/solve/task-file.ts';
import { unreadItems } from '../../lib/lwt/coverage.ts';
import { contextFor } from '../../lib/lwt/task.ts';
import { runInOrder } from './in-order.ts';

const LENGTHS = { Nile: 6650, Danube: 2850, Rhine: 1230, Amazon: 6400 };
const json = JSON.stringify;
const listsIn = (text) => text.match(/\[.*?\]/g).map((list) => JSON.parse(list));
const repeat = (digit, times) => Array(Number(times)).fill(Number(digit));

/** Does by code just what each instruction says, knowing nothing of the script around it. */
const ORACLE = [
  [/^List the rivers named in: (.*)/, (text) => json(text.match(/Nile|Danube|Rhine|Amazon/g))],
  [/^How many km long is the (\w+)/, (river) => LENGTHS[river]],
  [
    /^The rivers (\[.*?\]) are (.*) km long/,
    (rivers, text) => {
      const lengths = text.match(/\d+/g).map(Number);
      return JSON.parse(rivers)[lengths.indexOf(Math.max(...lengths))];
    },
  ],
  [/^Is this review positive.*Review: (.*)/, (review) => (/Lovely|back/.test(review) ? 'yes' : 'no')],
  [/^How many times is yes in (.*)\?/, (list) => list.split('yes').length - 1],
  [/^Split this into sentences.*Text: (.*)/, (text) => json(text.split(/(?<=\.) /))],
  [/^List each country.*Text: (.*)/, (text) => json(text.match(/Peru|Chile/g) ?? [])],
  [/^Join these lists.*Lists: (.*)/, (lists) => json(listsIn(lists).flat())],
  [/^Write a JSON array of ten zeros/, () => json(repeat(0, 10))],
  [
    /^Add 1 at index (\d) .* of (\[.*\])/,
    (at, list) => json(JSON.parse(list).map((n, i) => n + (i === +at))),
  ],
  [
    /^Write (\d+ \ds.*)/,
    (text) => json([...text.matchAll(/(\d+) (\d)s/g)].flatMap(([, n, d]) => repeat(d, n))),
  ],
  [/^Copy the (\w+) list.*Lists: (.*)/, (which, lists) => json(listsIn(lists)[which === 'first' ? 0 : 1])],
  [
    /^Is (\d+) in (\[.*?\])\? If so reply (\[\d+\])/,
    (n, list, yes) => (JSON.parse(list).includes(+n) ? yes : '[]'),
  ],
  [/^List the (?:two )?numbers in (\S+)/, (text) => `[${text.match(/\d+/g)}]`],
  [/^Compute (\S+) \* (\d+)/, (a, b) => a * b],
  [/^Compute (\S+) \/ (\S+) to six/, (a, b) => (a / b).toFixed(6)],
  [/^Compute (\S+) - (\S+)\. /, (a, b) => a - b],
  [/^Compute (.* \+ .*)\. /, (sum) => sum.split('+').reduce((total, term) => total + Number(term), 0)],
  [/^Round (\S+) to two/, (value) => Number(value).toFixed(2)],
  [/^Is (\d+) above 9/, (value) => Number(value > 9)],
  [/^Drop any leading zero from (\d+)/, (digits) => BigInt(digits)],
];

function oracle(prompt) {
  const [pattern, answer] = ORACLE.find(([known]) => known.test(prompt));
  return String(answer(...pattern.exec(prompt).slice(1)));
}

function solve(example, input) {
  const { script, scope, answer } = runInOrder(example, { input }, oracle);
  expect(unreadItems(script, scope)).toEqual([]);
  return answer.replaceAll('"', '');
}

// The answer to the example's own query, then a longer query and its answer.
describe.each([
  ['general', 'Nile', 'Which is longest: Rhine, Amazon or Danube?', 'Amazon'],
  ['reviews', '2', `['Lovely.', "Won't do.", 'Lovely, really.', 'Bad.', 'Going back.']`, '3'],
  ['keywords', '[Peru,Chile,Peru]', 'Chile won. So? Peru, then Peru. No. Chile.', '[Chile,Peru,Peru,Chile]'],
  ['sorting', '[2,7,7]', "['9','0','3','9','1','8','2','4','6','5','7','0']", '[0,0,1,2,3,4,5,6,7,8,9,9]'],
  ['intersection', '[4,1]', 'Set1: [11, 2, 30, 4, 1] Set2: [4, 3, 11, 20]', '[11,4]'],
  ['arithmetic', '15.67', '1/3+1/3*5-2*2*2+9/7', '-4.71'],
  ['large-digits', '125', `${'9'.repeat(32)}+${'0'.repeat(31)}2`, `1${'0'.repeat(31)}1`],
])('the task %s', async (name, answer, longer, longerAnswer) => {
  const task = await loadTask(name);
  const [, query] = /^# .*?[Qq]uery: (.*)/.exec(task.example);

  it('has two examples that give the right answer', () => {
    expect(task.name).toBe(name);
    expect(solve(task.example, query)).toBe(answer);
    expect(solve(task.fullExample, query)).toBe(answer);
  });

  it('has a full example that fits a query of another size', () => {
    expect(solve(task.fullExample, longer)).toBe(longerAnswer);
  });

  it('takes at most 395 tokens', () => {
    for (const example of [task.example, task.fullExample]) {
      expect(tokens.encode(`${contextFor(task, 'knot')}\n${example}`).length).toBeLessThanOrEqual(395);
    }
  });
});

const tokens = getEncoding('o200k_base');

describe("a user's task file", async () => {
  const folder = await mkdtemp(join(tmpdir(), 'task-'));
  afterAll(() => rm(folder, { recursive: true }));
  const VALID = 'version: 1\nname: mine\ncontext: Answer.\nexample: |\n  (0)=LLM("{(input)}")\n';

  async function load(content) {
    await writeFile(join(folder, 'mine.yaml'), content);
    return loadTask(join(folder, 'mine.yaml'));
  }

  it('loads as UTF-16', async () => {
    expect(await load(Buffer.from(`\ufeff${VALID}`, 'utf16le'))).toEqual(await load(VALID));
  });

  it('loads with a BOM and CRLF', async () => {
    const task = await load(`\uFEFF${VALID.replaceAll('\n', '\r\n')}`);
    expect(task).toEqual({ version: 1, name: 'mine', context: 'Answer.', example: '(0)=LLM("{(input)}")' });
  });

  it.each([
    ['', 'is empty'],
    ['a: [', ', line 1: '],
    [VALID.replace('1', '2'), 'from a newer thinksteps'],
    [VALID.replace('context', 'contxt'), 'contxt'],
    [VALID.replace('input', 'Set1'), 'example: Line 1, column 10'],
    [VALID.replace('LLM', 'COUNT'), "paper's LWT"],
  ])('is refused, with the reason (%#)', async (content, reason) => {
    await expect(load(content)).rejects.toMatchObject({
      code: 'invalid_task',
      message: expect.stringContaining(reason),
    });
  });

  it('lists the built-in tasks when there is no such file', async () => {
    for (const name of ['sort', folder])
      await expect(loadTask(name)).rejects.toThrow(/one of: arithmetic, .*sorting\./);
  });
});
