import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { inFormWords } from '../../lib/text/form-words.ts';

test.each([
  ['If it is data, pass --no-header.', 'If it is data, set “Header row” to “none”.'],
  ['To choose another column, pass --label-column.', 'To choose another column, use “Label column”.'],
  [
    'To add a column to the input, name each, as in --text-column "a \\"b\\"" --text-column "text".',
    'To add a column to the input, tick it under “Text columns”.',
  ],
  ['per million tokens: --price m=IN/OUT.', 'per million tokens under “Prices”, as m=IN/OUT.'],
  ['Check the name (--teacher, --student).', 'Check the name (“Teacher”, “Student”).'],
  ['Give --validation FILE with rows.', 'Give --validation FILE (on the command line) with rows.'],
  ['It failed.\nlabels.3: Too big', 'It failed.\n“Classes”: Too big'],
])('%j is said as the form would', (message, words) => {
  expect(inFormWords(message)).toBe(words);
});

test.each([
  'The label "pass --no-header" is odd.',
  'my--budget.csv is empty',
  'It said --constructor or --help.',
])("a user's own text stays: %j", (message) => expect(inFormWords(message)).toBe(message));

test('every flag that a run or a file can speak of has words for the console', () => {
  const lines = ['answers', 'features', 'files', 'lwt', 'models', 'procedures', 'store']
    .flatMap((folder) =>
      readdirSync(`lib/${folder}`, { recursive: true }).map((path) => `lib/${folder}/${path}`),
    )
    .filter((path) => path.endsWith('.ts') && !path.includes('/report/'))
    .flatMap((path) => readFileSync(path, 'utf8').split('\n'))
    .filter(
      (line) => /(?<!\|\|)[ '`(]--[a-z]/.test(line) && !/^\s*(\/?\*|\/\/)|describe\(|npm install/.test(line),
    );
  expect(lines.length).toBeGreaterThan(50);
  const left = lines
    .map((line) => inFormWords(line.replace(/(--)?\$\{[^}]*\}/g, 'x').replace(/['`]|"(?=The)/g, ' ')))
    .flatMap((words) => words.match(/(?<= )--[a-z-]+(?![a-z-]|( FILE)? \(on the command line\))/g) ?? []);
  // Only a steps file's own errors name --out. The others are parts of phrases that the source puts together.
  expect([...new Set(left)].sort()).toEqual(['--input', '--input-file', '--out', '--rows', '--set']);
});
