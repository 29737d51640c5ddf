import { readFileSync } from 'node:fs';
import { parse } from 'csv-parse/sync';
import { expect, it } from 'vitest';
import { loadTask } from '../../lib/features/solve/task-file.ts';
import { unreadItems } from '../../lib/lwt/coverage.ts';
import { promptsOf } from '../../lib/lwt/evaluate.ts';
import { readList } from '../../lib/lwt/list.ts';
import { parseScript } from '../../lib/lwt/parse.ts';
import { splitSentences } from '../../lib/lwt/sentences.ts';
import { runInOrder, thrownBy } from '../lwt/in-order.ts';

const read = (path) => readFileSync(new URL(`../../../shared/data/${path}`, import.meta.url), 'utf8');
const rows = (name) =>
  read(`lwt-wild/${name}.jsonl`)
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

const FAULTY = {
  'keyword-rec4-009': { line: 3, at: '[zero]' },
  'keyword-rec4-033': { line: 1, at: '(length)' },
  'game24-hack-o1script': { line: 1, at: 'FORMAT' },
};

// The reference readers below use nothing from lib. They are enough for these files, though not in general.
function referenceSteps(script) {
  const steps = script.matchAll(/^\((\d+)\)=LLM\(\s*"(.*?)"\s*\) *$/gms);
  return [...steps].map(([, number, prompt]) => [Number(number), prompt.replaceAll('\\"', '"')]);
}

function referenceList(reply) {
  try {
    return JSON.parse(reply.replace(/^```\w*|```$/g, ''));
  } catch {
    return undefined;
  }
}

it('parses every well-formed script to its steps, and places the fault in each of the others', () => {
  const written = (part) =>
    typeof part === 'string'
      ? part
      : `{(${part.source.step ?? part.source.input})}${part.selectors.map(({ index }) => `[${index}]`).join('')}`;
  const scripts = rows('scripts');
  expect(scripts).toHaveLength(113);
  for (const { id, script } of scripts) {
    if (FAULTY[id]) {
      const { line, column, message } = thrownBy(() => parseScript(script));
      expect(line).toBe(FAULTY[id].line);
      expect(script.split('\n')[line - 1].startsWith(FAULTY[id].at, column - 1)).toBe(true);
      expect(message).toMatch(/\^\nFix: \w/);
      continue;
    }
    const { steps } = parseScript(script, { paperOnly: true, inputs: ['input'] });
    expect(
      steps.map(({ number, prompt }) => [number, prompt.map(written).join('')]),
      id,
    ).toEqual(referenceSteps(script));
    expect(
      steps.flatMap(({ prompt }) => prompt).filter((part) => part.includes?.('{(')),
      id,
    ).toEqual([]);
  }
});

it('reads every reply that is a list as that list, and no prose', () => {
  const replies = rows('replies');
  expect(replies).toHaveLength(300);
  for (const { reply, form, items } of replies) {
    const inside = form.endsWith('bracket_list') || form === 'fenced' ? /\[(.*)\]/s.exec(reply)[1] : reply;
    const expected = items?.map((item) => (typeof item === 'string' ? item : JSON.stringify(item)));
    expect(readList(reply), reply).toEqual(form === 'prose' ? undefined : (expected ?? inside.split(', ')));
  }
});

/** Gives a run's steps its logged sentence list, and holds each prompt and each report against the reference. */
function replay({ id, query, script: text, calls }) {
  // The authors' runner also sent header lines to the model, so step 0 is not always the first call.
  const reply = calls.find(({ prompt }) => prompt.startsWith('Split'))?.output;
  if (!text || !reply) return { outcome: 'no script or no reply logged', sentences: 0 };
  if (Object.keys(FAULTY).includes(`keyword-${id}`)) {
    expect(() => parseScript(text)).toThrow();
    return { outcome: 'script refused', sentences: 0 };
  }
  const list = referenceList(reply);
  expect(list, id).toBeInstanceOf(Array);
  const script = parseScript(text);
  const outputs = new Map(script.steps.map(({ number }) => [number, number === 0 ? reply : `<${number}>`]));
  const scope = { inputs: { input: query }, outputs };
  const wanted = new Set();
  let sentences = 0;

  for (const [position, [number, prompt]] of referenceSteps(text).entries()) {
    const indexes = [...prompt.matchAll(/\{\(0\)\}\[(\d+)\]/g)].map(([, index]) => Number(index));
    for (const index of indexes) wanted.add(index);
    const missing = indexes.find((index) => index >= list.length);
    const send = () => promptsOf(script.steps[position], scope);
    if (missing !== undefined) {
      expect(thrownBy(send), id).toMatchObject({ code: 'missing_item', step: number });
      expect(send).toThrow(new RegExp(`has ${list.length} items?, so \\[${missing}\\]`));
      continue;
    }
    const expected = prompt.replace(/\{\((\w+)\)\}(?:\[(\d+)\])?/g, (_, name, index) =>
      index ? list[index] : name === 'input' ? query : outputs.get(Number(name)),
    );
    expect(send(), id).toEqual([expected]);
    sentences += indexes.length;
  }

  const unread = wanted.size === 0 ? [] : [...list.keys()].filter((index) => !wanted.has(index));
  expect(
    unreadItems(script, scope).flatMap((report) => report.unread),
    id,
  ).toEqual(unread);
  if (Math.max(...wanted) >= list.length) return { outcome: 'indexes past the list: reported', sentences };
  return {
    outcome: unread.length > 0 ? 'leaves sentences unread: reported' : 'reads the whole list',
    sentences,
  };
}

it('gives every step of the logged runs its sentence, and reports every miscount', () => {
  const table = {};
  const runs = rows('keyword-runs');
  for (const run of runs) {
    const { outcome, sentences } = replay(run);
    const defaults = run.calls.filter(({ prompt }) => prompt === 'Output an empty array.').length;
    const counts = {
      runs: 1,
      sentences,
      loggedRight: Number(run.logged_correct === true),
      loggedWrong: Number(run.logged_correct === false),
      loggedDefaults: defaults,
    };
    for (const row of [outcome, 'all']) {
      table[row] ??= {};
      for (const [name, count] of Object.entries(counts)) table[row][name] = (table[row][name] ?? 0) + count;
    }
  }
  console.table(table);
  expect(table.all).toMatchObject({ runs: 368, loggedRight: 198, loggedDefaults: 841 });
  expect(Object.keys(table)).toHaveLength(6);
});

it("splits the benchmark's articles into as many sentences as it counts", () => {
  const articles = parse(read('knot/keyword.csv'));
  const differing = articles.filter(([, text, , count]) => splitSentences(text).length !== Number(count));
  expect(articles).toHaveLength(100);
  expect(differing.map(([id]) => id)).toEqual([]);
});

it("reads the benchmark's lists of reviews", () => {
  expect(parse(read('knot/review.csv')).map(([, list]) => readList(list).length)).toEqual(
    Array(100).fill(10),
  );
});

it("computes the benchmark's arithmetic with the full examples, and no model", async () => {
  const differing = [];
  for (const folder of ['addition', 'add_mul', 'arithmetic', 'large_digit']) {
    const { fullExample } = await loadTask(folder === 'large_digit' ? 'large-digits' : 'arithmetic');
    const queries = [8, 16, 32].flatMap((size) => parse(read(`knot/${folder}/${size}.csv`)));
    expect(queries).toHaveLength(300);
    for (const [, input, expected] of queries) {
      const { answer, scope } = runInOrder(fullExample, { input });
      if (answer !== expected.replace(/\.0$/, '')) differing.push([scope.outputs.get(0), answer, expected]);
    }
  }
  // The benchmark's answer came from a binary float just below this exact half.
  expect(differing).toEqual([['118.175', '118.18', '118.17']]);
});
