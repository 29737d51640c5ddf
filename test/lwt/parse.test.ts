import { describe, expect, it } from 'vitest';
import { InputError } from '../../lib/errors.ts';
import { ScriptError } from '../../lib/lwt/errors.ts';
import { LIMITS } from '../../lib/lwt/limits.ts';
import { parseScript } from '../../lib/lwt/parse.ts';
import { printScript } from '../../lib/lwt/print.ts';
import { inputsOf } from '../../lib/lwt/references.ts';
import { thrownBy } from './in-order.ts';

const A = '(0)=LLM("a")';
const B = '(1)=LLM("b {(0)}")';

it('reads steps, references and selectors', () => {
  const { steps } = parseScript(`${A}\n\n(7)=EACH({(0)}[1:], "{(item)}[-1][:2] in {(Price (€))}")`);
  expect(steps).toEqual([
    { number: 0, line: 1, kind: 'llm', prompt: ['a'] },
    {
      number: 7,
      line: 3,
      kind: 'each',
      list: { source: { step: 0 }, selectors: [{ from: 1, to: null }] },
      prompt: [
        { source: { item: true }, selectors: [{ index: -1 }, { from: null, to: 2 }] },
        ' in ',
        { source: { input: 'Price (€)' }, selectors: [] },
      ],
    },
  ]);
});

it('lists inputs once each, and takes item for an input outside EACH', () => {
  const script = parseScript('(0)=LLM("{(Set1)} {(名前)} {(Set1)}")\n(1)=EACH({(item)}, "{(item)} {(a b)}")');
  expect(inputsOf(script)).toEqual(['Set1', '名前', 'item', 'a b']);
});

it.each([
  [
    'a fence and prose',
    `Here it is:\n\`\`\`python\n${A}\n${B}\n\`\`\`\nEach LLM("x") is one call, as in ("y")`,
  ],
  ['a header', `### Script\nexample length = 2\n${A}\n${B}`],
  ['comments', `# (5)=LLM("off")\n${A}  # says ("a")\n// note\n${B}; // end`],
  ['a BOM and CRLF', `\uFEFF${A}\r\n${B}\r\n`],
  ['curly quotes', '(0)=LLM(“a”)\n(1)=LLM(‘b {(0)}’)'],
  ['other quotes', `(0)=LLM('a')\n(1)=LLM(f"""b {(0)}""")`],
  ['spaces and line breaks', '  (0) = LLM( "a" )\n(1)=LLM(\n  "b {( 0 )}",\n)'],
  ['Markdown', `1. \`${A}\`\n- **Step 1:** ${B} - the answer`],
  ['thinking', `<think>\n(0)=LLM("draft")\n...\n</think>\n${A}\n${B}`],
  ['an explanation that repeats steps', `${A}\n${B}\n\n- \`${A}\` starts.\n(1) = the answer`],
])('passes over %s', (_, text) => {
  expect(printScript(parseScript(text))).toBe(`${A}\n${B}\n`);
});

it.each([
  ['"say \\"hi\\""', 'say "hi"'],
  ['"say "hi", then ("bye") - twice"', 'say "hi", then ("bye") - twice'],
  ['"a 5" nail"', 'a 5" nail'],
  ['"Run:\nprint("hi")\n...\n(1) = yes\nWhat now?"', 'Run:\nprint("hi")\n...\n(1) = yes\nWhat now?'],
  ['"2 \\times 3\\nin \\{1, 2\\}\\t."', '2 \\times 3\nin \\{1, 2\\}\t.'],
  ['"\\{(0)} {"a": 1} {(1,2),(3,4)} {3}"', '{(0)} {"a": 1} {(1,2),(3,4)} {3}'],
])('reads the prompt %s', (written, prompt) => {
  expect(parseScript(`(0)=LLM(${written})`).steps).toEqual([
    { number: 0, line: 1, kind: 'llm', prompt: [prompt] },
  ]);
});

it.each([
  ['SPLIT({(0)}, sentences)', 'SPLIT({(0)}, "sentences")'],
  [`SPLIT("{(0)}", ',')`, 'SPLIT({(0)}, ",")'],
  ['JOIN({(0)}, {(0)}, "")', 'JOIN({(0)}, {(0)}, "")'],
  ['COUNT({(0)}, 7)', 'COUNT({(0)}, "7")'],
  ['CALC(round(({(0)} + 1) / 3, 2))', 'CALC("round(({(0)} + 1) / 3, 2)")'],
  ['LLM("a 5" nail", as=yes/no, model = \'teacher\')', 'LLM("a 5\\" nail", as="yes/no", model="teacher")'],
  ['LLM("b", as={n: number, tags: list})', 'LLM("b", as="{n: number, tags: list}")'],
  ['LLM("Explain f("a", model="b")")', 'LLM("Explain f(\\"a\\", model=\\"b\\")")'],
  ['LLM("{(0)}.txt")', 'LLM("{(0)}.txt")'],
  ['EACH("{(0)}", "Is "{(item)}", or not?")', 'EACH({(0)}, "Is \\"{(item)}\\", or not?")'],
])('reads %s', (written, printed) => {
  expect(printScript(parseScript(`${A}\n(1)=${written}`))).toBe(`${A}\n(1)=${printed}\n`);
});

describe('a faulty script', () => {
  // The ^ marks where the caret must point.
  it.each([
    ['(1)=LLM("^{(2)}")\n(2)=LLM("c")', 'No step (2)'],
    ['(1)=LLM("^{(1)}")', 'No step (1)'],
    ['^(0)=LLM("b")', 'already a step (0)'],
    ['^...\n(9)=LLM("z")', 'in place of steps'],
    ['^# ... and so on', 'in place of steps'],
    ['(1)=LLM("{(0)}[0]^, ..., {(0)}[9]")', 'in place of references'],
    ['(1)=LLM("{(0)}^[zero]")', 'not an index'],
    ['(1)=LLM("{(0)}^[::-1]")', 'not an index'],
    ['(1)=LLM("^{(0)[1]}")', 'almost a reference'],
    ['(1)=LLM("^{0}")', 'almost a reference'],
    ['(1)=LLM("^{input}")', 'almost a reference'],
    ['(1)=LLM("^{(Set1)}")', 'no input named "Set1"'],
    ['(1)=LLM("^{(item)}")', 'only in the prompt of an EACH'],
    ['^(n)=LLM("b")', 'not a step number'],
    ['^Step1 = LLM("b")', 'does not start with'],
    ['^(1)="b"', 'cannot be read'],
    ['^Then (1)=LLM("b")', 'does not start with'],
    ['And the last one is ^(1)=LLM("b")', 'cannot be read'],
    ['(1)=^SHUFFLE({(0)})', 'not a step of LWT'],
    ['(1)=LLM(^"b\n(2)=LLM("c")', 'never closed'],
    ['(1)=LLM("b")^[0]', 'follows the end'],
    ['(1)=LLM("b")^ (2)=LLM("c")', 'follows the end'],
    ['(1)=LLM(^b)', 'neither a reference nor quoted'],
    ['(1)=LLM(^"")', 'nothing to work on'],
    ['(1)=EACH({(0)}, "^b")', 'never uses {(item)}'],
    ['(1)=EACH(^"a, b", "{(item)}")', 'reference to a list'],
    ['(1)=COUNT(^SPLIT({(0)}, ","))', 'inside another'],
    ['(1)=COUNT(^{(0)}, "a", "b")', 'too many'],
    ['(1)=CALC(^"{(0)} {(0)}")', 'expected an operator'],
    ['(1)=LLM("Q: {(input)}", model="^big")', '"big" is not a role'],
    ['(1)=LLM("b", ^temperature=0)', 'no option "temperature"'],
    ['(1)=LLM("b", as=number, ^as=date)', 'given twice'],
    ['(1)=LLM("b", as="^{n: integer}")', '"integer" is not a type'],
    ['(1)=LLM("b", as="^[[[[text]]]]")', 'nests at most 3'],
    [`(1)=LLM("b", as="^${'a|'.repeat(1000)}b")`, 'at most 2,000 characters'],
    ['(1)=SORT({(0)}, order="^up")', 'not an order'],
    ['(1)=SPLIT({(0)}, "chunks", size=^100, overlap=99)', 'at most half'],
    ['(1)=SPLIT({(0)}, "lines", size=^100)', 'only with "chunks"'],
    ['(1)=MAP({(0)}, "^{(0)} + 1")', 'never uses {(item)}'],
    [`(1)=MAP({(0)}, "^'{(item)}")`, 'never closes'],
    ['(1)=ZIP(^{(0)}, b={(0)})', 'all with names'],
    ['(1)=CALC(^"sqrt(4)")', 'found "sqrt"'],
  ])('%s', (marked, problem) => {
    const error = thrownBy(() => parseScript(`${A}\n${marked.replace('^', '')}`, { inputs: ['input'] }));
    expect(error).toBeInstanceOf(ScriptError);
    expect(error).toMatchObject({ line: 2, column: marked.indexOf('^') + 1 });
    expect(error.message).toContain(problem);
  });

  it('shows a window of a long line, with the caret under the fault', () => {
    const error = thrownBy(() => parseScript(`(0)=LLM("${'x'.repeat(900)}\t{(4)}${'y'.repeat(900)}")`));
    const [, line, caret, fix] = error.message.split('\n');
    expect(error).toBeInstanceOf(InputError);
    expect(error.code).toBe('invalid_script');
    expect(line.length).toBeLessThan(110);
    expect(line.slice(caret.indexOf('^'))).toMatch(/^\{\(4\)\}y+…$/);
    expect(fix).toBe(`Fix: ${error.fix}`);
  });

  it('repeats a number in a bulleted list', () => {
    expect(() => parseScript(`- ${A}\n- (0)=LLM("b")`)).toThrow('already a step (0)');
  });

  it('has no steps', () => {
    for (const text of ['', 'I cannot help.', `<think>\n${A}`])
      expect(() => parseScript(text)).toThrow('no steps');
  });

  it('reads a field with a dot', () => {
    expect(() => parseScript('(0)=LLM("a", as="{n: number}")\n(1)=LLM("{(0)}.n")')).toThrow('Write [n]');
  });

  it('names the teacher, though a model wrote it', () => {
    expect(() => parseScript('(0)=LLM("a", model="teacher")', { studentOnly: true })).toThrow(
      'on the student',
    );
  });

  it("goes beyond the paper's form", () => {
    for (const step of ['EACH({(0)}, "{(item)}")', 'COUNT({(0)})', 'LLM("b", as="number")']) {
      expect(() => parseScript(`${A}\n(1)=${step}`, { paperOnly: true })).toThrow("paper's LWT");
    }
  });
});

it.each([
  ['steps', (n) => Array.from({ length: n }, (_, i) => `(${i})=LLM("a")`).join('\n'), '2,500 steps'],
  ['scriptCharacters', (n) => A.padEnd(n), '2,000,000 characters'],
  ['selectors', (n) => `(0)=LLM("{(input)}${'[0]'.repeat(n)}")`, 'at most 8'],
  ['expressionDepth', (n) => `(0)=CALC("${'('.repeat(n)}1${')'.repeat(n)}")`, 'at most 64'],
  ['expressionTokens', (n) => `(0)=CALC("${'-1'.repeat(n).slice(-n)}")`, 'at most 20,000'],
])('takes %s up to the limit and no further', (name, script, message) => {
  expect(parseScript(script(LIMITS[name])).steps).not.toHaveLength(0);
  expect(() => parseScript(script(LIMITS[name] + 1))).toThrow(message);
});
