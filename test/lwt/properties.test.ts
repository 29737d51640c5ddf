import fc from 'fast-check';
import { expect, it } from 'vitest';
import { ScriptError, StepError } from '../../lib/lwt/errors.ts';
import { readList } from '../../lib/lwt/list.ts';
import { parseScript } from '../../lib/lwt/parse.ts';
import { printScript } from '../../lib/lwt/print.ts';
import { size } from '../support/size.ts';
import { runInOrder } from './in-order.ts';

const options = { seed: 3, numRuns: Number(process.env.FUZZ_RUNS ?? size({ small: 200, full: 2000 })) };

const PIECES = [
  ...'"\'“”‘’\\()[]{},:=#.…-*` \n\r\t\u2028\uFEFFntu01é😀',
  ...[
    '{(0)}',
    '{(input)}',
    '{(item)}',
    '{0}',
    '{input}',
    '{(',
    ')}',
    '[0]',
    '[1:]',
    ', ..., ',
    '\\u0041',
    '\ud83d',
  ],
  ...[
    '\n(0)=LLM("',
    '\n(1)=EACH(',
    '\n(2)=CALC(',
    '\n(3)=JOIN(',
    '")',
    '")\n',
    '"""',
    '\n```\n',
    '<think>',
    '\n- ',
  ],
];
const text = fc.oneof(
  { weight: 4, arbitrary: fc.string({ unit: fc.constantFrom(...PIECES), maxLength: 14 }) },
  fc.string({ unit: 'binary' }),
);

const bound = fc.option(fc.integer({ min: -9, max: 9 }));
const selectors = fc.array(
  fc.oneof(fc.record({ index: fc.integer({ min: -9, max: 9 }) }), fc.record({ from: bound, to: bound })),
  { maxLength: 3 },
);

function stepAt(number) {
  const sources = [
    { input: 'input' },
    { input: 'Größe (m)' },
    ...Array.from({ length: number }, (_, step) => ({ step })),
  ];
  const reference = fc.record({ source: fc.constantFrom(...sources), selectors });
  const around = (middle) =>
    fc.tuple(text, middle, text, reference, text).map((parts) => parts.filter(Boolean));
  const template = fc.oneof(
    text.filter(Boolean).map((literal) => [literal]),
    reference.map((only) => [only]),
    around(reference),
  );
  const exact = (operation, operands) => fc.record({ kind: fc.constant('exact'), operation, operands });
  return fc
    .oneof(
      fc.record({ kind: fc.constant('llm'), prompt: template }),
      fc.record({
        kind: fc.constant('each'),
        list: reference,
        prompt: around(fc.record({ source: fc.constant({ item: true }), selectors })),
      }),
      exact(
        fc.constantFrom('SPLIT', 'JOIN', 'FLATTEN', 'COUNT'),
        fc.array(template, { minLength: 1, maxLength: 2 }),
      ),
      exact(
        fc.constant('CALC'),
        reference.map((value) => [['round(', value, ' / 3, 2)']]),
      ),
    )
    .map((step) => ({ number, line: number + 1, ...step }));
}

const script = fc.record({ steps: fc.tuple(stepAt(0), stepAt(1), stepAt(2)) });

it('parses what it prints, whatever the text', () => {
  fc.assert(
    fc.property(script, (written) => {
      const saved = Buffer.from(printScript(written)).toString();
      expect(parseScript(saved)).toEqual(written);
    }),
    options,
  );
});

it('gives steps or a placed ScriptError for any damage to a script', () => {
  const damaged = fc.tuple(script.map(printScript), fc.nat(300), fc.nat(5), text);
  const seen = new Set();
  fc.assert(
    fc.property(damaged, ([source, at, cut, insert]) => {
      const broken = source.slice(0, at) + insert + source.slice(at + cut);
      try {
        const printed = printScript(parseScript(broken));
        expect(printScript(parseScript(printed))).toBe(printed);
        seen.add('parsed');
      } catch (error) {
        if (!(error instanceof ScriptError)) throw error;
        expect(error.column).toBeLessThanOrEqual(broken.split(/\r\n?|\n/)[error.line - 1].length + 1);
        seen.add('refused');
      }
    }),
    options,
  );
  expect(seen.size).toBe(2);
});

it('reads any JSON list of strings, bare or wrapped', () => {
  const wrapping = fc.constantFrom(['', ''], ['```json\n', '\n```'], ['Here you are:\n', '\nDone.']);
  fc.assert(
    fc.property(fc.array(text), wrapping, fc.nat(2), (items, [before, after], indent) => {
      expect(readList(before + JSON.stringify(items, null, indent) + after)).toEqual(items);
    }),
    options,
  );
});

it('finds the same items as JSON.parse in nested values', () => {
  fc.assert(
    fc.property(fc.array(fc.jsonValue({ stringUnit: fc.constantFrom(...PIECES) })), (values) => {
      const items = values.map((value) => (typeof value === 'string' ? value : JSON.stringify(value)));
      expect(readList(JSON.stringify(values))).toEqual(items);
    }),
    options,
  );
});

it('gives an output or a StepError for any reply', () => {
  const steps = [
    'LLM("{(x)}[0][-1]")',
    'FLATTEN({(x)})',
    'JOIN({(x)})',
    'COUNT({(x)}, "a")',
    'CALC({(x)})',
    'CALC("sum({(x)})")',
  ];
  fc.assert(
    fc.property(fc.constantFrom(...steps), text, (step, x) => {
      try {
        return typeof runInOrder(`(0)=${step}`, { x }).answer === 'string';
      } catch (error) {
        return error instanceof StepError;
      }
    }),
    options,
  );
});

it('computes as BigInt does on 60-digit numbers', () => {
  const long = fc.bigInt(-(10n ** 60n), 10n ** 60n);
  fc.assert(
    fc.property(long, long.filter(Boolean), (a, b) => {
      const { answer } = runInOrder('(0)=CALC("{(a)} / {(b)} * {(b)} * {(b)} - {(b)}")', {
        a: `${a}`,
        b: `${b}`,
      });
      expect(answer).toBe(`${a * b - b}`);
    }),
    options,
  );
});

it.each(['LLM(, "a")', 'EACH(, ..., "a")', 'JOIN(,,)'])(
  'refuses %s, whose first operand is missing',
  (call) => {
    expect(() => parseScript(`(0)=${call}`)).toThrow(ScriptError);
  },
);
