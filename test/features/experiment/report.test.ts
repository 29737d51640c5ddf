import { parse } from 'csv-parse/sync';
import { SaxesParser } from 'saxes';
import { describe, expect, test } from 'vitest';
import { gate } from '../../../lib/features/experiment/gate.ts';
import { confusionChart, costChart, scoreChart } from '../../../lib/features/experiment/report/charts.ts';
import { toCsv, toHtml, toJUnit, toMarkdown, toText } from '../../../lib/features/experiment/report/index.ts';
import { analyse } from '../../../lib/stats/analysis.ts';
import { cellOf, marked } from '../../stats/simulated.ts';

/** Every text in the report starts with `text`. The second cell has fallen. */
function reportWith(text) {
  const truths = Array.from({ length: 40 }, (_, i) => `${text}${i % 2}`);
  const cell = (n, outputs) => ({
    ...cellOf(truths, [outputs], { dataset: text, method: `${text}${n}`, student: text }),
    rows: truths.map((truth, i) => ({ key: `${i}`, text, truth })),
    cost: { usd: 0.004 * n, calls: 40, modelMs: 8000 },
    teaching: { usd: 0.5, calls: 3, rounds: [{ label: text, corrected: { [text]: 2 } }] },
  });
  const cells = [cell(1, truths), cell(2, Array(40).fill(truths[0]))];
  const judged = gate(cells, [cell(1, truths), cell(2, truths)], {});
  return { name: text, runId: text, status: 'succeeded', ...analyse(cells), gate: judged, notes: [text] };
}

/** Throws unless it is well-formed. */
function elements(xml) {
  const [parser, found] = [new SaxesParser(), []];
  parser.on('opentag', (tag) => found.push(tag));
  parser.write(xml).close();
  return found;
}

const plain = reportWith('m');
const tags = (html) => html.match(/<[^\s>]+|["']/g);

test('the terminal gets scores, comparisons, rounds and the gate', () => {
  const text = toText(plain).replace(/ +/g, ' ');
  expect(text).toContain('m: Macro-F1 on 40 rows, 1 repeat, student m');
  expect(text).toMatch(/^m2 33\.3% [\d.]+ to [\d.]+ \$0\.20 200 ms \$0\.50$/m);
  expect(text).toMatch(/^m2 m1 -66\.7 -[\d.]+ to -[\d.]+ <0\.0001 \* <0\.0001$/m);
  expect(text).toContain('Rows corrected after the round on m\nm 2');
  expect(text).toContain('m2 FAILED: drop 100.0% 33.3% -66.7');
});

test('the CSV has a line for each cell', () => {
  expect(parse(toCsv(plain), { columns: true, bom: true })).toMatchObject([
    { method: 'm1', score: '1', high: '1', setting: '', gate: 'passed' },
    { method: 'm2', score: '0.333333', usd: '0.008', gate: 'drop' },
  ]);
});

test('JUnit fails the cell that fell, and a run that stopped', () => {
  const faults = (report) =>
    elements(toJUnit(report)).flatMap(({ name }, i, all) =>
      /failure|error/.test(name) ? `${all[i - 1].attributes.name} ${name}` : [],
    );
  expect(faults(plain)).toEqual(['m2 / m failure', 'gate failure']);
  expect(elements(toJUnit(plain))[0].attributes).toMatchObject({ tests: '4', failures: '2', errors: '0' });
  expect(faults({ ...plain, gate: undefined, status: 'stopped', ...analyse([marked(['1.'])]) })).toEqual([
    'a / small error',
    'run error',
  ]);
});

test('the HTML has every view, and nothing that runs or loads', () => {
  const html = toHtml(plain);
  for (const view of [
    'Scores with 95% intervals',
    'Score against cost',
    'Confusion matrix',
    'm2 against m1',
    'Gate failed',
  ])
    expect(html).toContain(view);
  expect(html).not.toMatch(/<script|<link|src=|href=|url\(|@import/);
});

test('many classes get their commonest mistakes in place of a matrix', () => {
  const truths = Array.from({ length: 150 }, (_, i) => `c${i}`);
  const html = toHtml({ ...plain, ...analyse([cellOf(truths, [truths.toReversed()])]) });
  expect(html).toContain('Most often mistaken for');
  expect(html).not.toContain('Confusion matrix');
});

test.each([[[]], [[marked(['..'])]], [[marked(['1'])]]])(
  'a run with little or nothing done prints no NaN',
  (cells) => {
    const report = { ...plain, ...analyse(cells), gate: gate(cells, undefined, {}) };
    for (const write of [toText, toMarkdown, toCsv, toJUnit, toHtml])
      expect(write(report)).not.toMatch(/NaN|undefined|Infinity|null/);
  },
);

test('a chart puts a point where its axis says', () => {
  const points = [0.01, 1].map((cost, i) => ({
    label: 'a',
    group: 'a',
    score: i,
    interval: [i / 2, (i + 1) / 2],
    cost,
  }));
  const centres = (chart) =>
    elements(chart.text)
      .filter(({ name }) => name === 'circle')
      .map(({ attributes }) => attributes.cx);
  const mark = (chart, text) => chart.text.match(new RegExp(`<text x="([^"]+)"[^>]*>${text}<`))[1];
  const [scores, costs] = [scoreChart(points), costChart(points)];
  expect(centres(scores)).toEqual([mark(scores, '0%'), mark(scores, '100%')]);
  expect(centres(costs)).toEqual([mark(costs, '\\$0.01'), mark(costs, '\\$1.00')]);
});

describe.each([
  '<script>alert(1)</script>',
  '"><img src=x onerror=alert(1)>',
  "]]>&amp;'",
  'a\u0000\u001b[2J\u009b\u202e\ud800\uffff',
  'a|b\\|c\n# [d](e) `f`',
  '=1+1,"x"',
  '\t＠SUM(A1)',
])('the text %j stays text', (text) => {
  const report = reportWith(text);

  test('in HTML, SVG and JUnit', () => {
    expect(tags(toHtml(report))).toEqual(tags(toHtml(plain)));
    const names = (xml) => elements(xml).map(({ name }) => name);
    expect(names(toJUnit(report))).toEqual(names(toJUnit(plain)));
    const matrix = ({ cells }) => names(confusionChart(cells[1].confusion).text);
    expect(matrix(report)).toEqual(matrix(plain));
  });

  test('in a terminal', () => expect(toText(report)).not.toMatch(/(?!\n|\t)[\p{Cc}\p{Cs}\u202e]/u));

  test('in Markdown', () => {
    const structure = (markdown) => markdown.replace(/\\./g, '').match(/[|\n#`[<>]/g);
    expect(structure(toMarkdown(report))).toEqual(structure(toMarkdown(plain)));
  });

  test('in a spreadsheet', () => {
    const lines = parse(toCsv(report));
    expect(lines).toHaveLength(3);
    expect(lines.flat().filter((field) => /^\s*[-+=@＠]/.test(field))).toEqual([]);
  });
});
