/** The CPU time of both parsers on awkward inputs of doubling size. Linear time shows as an exponent near 1. */
import { cpus } from 'node:os';
import { ThinkstepsError } from '../lib/errors.ts';
import { computeExact, promptsOf } from '../lib/lwt/evaluate.ts';
import { parseScript } from '../lib/lwt/parse.ts';

const SIZES = [1, 2, 4, 8, 16].map((times) => times * 120_000);
const WORST_EXPONENT = 1.4;

/** A start, a part repeated to the size, and an end. */
type Shape = [string, string, string];

const SCRIPTS: Shape[] = [
  ['(0)=LLM("', '"', ''],
  ['(0)=LLM("', '") ', ''],
  ['(0)=LLM("', '"")\n', ''],
  ['(0)=LLM("a"', ' ', 'x'],
  ['(0)=LLM("a")', ' ', 'x'],
  ['(0)=LLM("', '\\', 'x")'],
  ['(0)=LLM("', '{(', '")'],
  ['(0)=LLM("', `{(${'(a)'.repeat(300)}`, '")'],
  ['(0)=LLM("{(', '1', '")'],
  ['(0)=LLM("', '{(a)}[0]', '")'],
  ['(0)=JOIN(', '"a",', ')'],
  ['(0)=JOIN("a"', ' ', ',"b")'],
  ['(0)=JOIN(', '(', ''],
  ['(0)=CALC("', '(', '")'],
  ['(0)=LLM("a")\n', '- (0)=LLM("a")\n', ''],
  ['', ' ', 'x'],
  ['(0)=', ' ', 'x'],
  ['', '\n', ''],
  ['', '(0)=', ''],
];

const REPLIES: Shape[] = [
  ['[', '"a",', ']'],
  ['', '[', ''],
  ['[', '(', ']'],
  ['["', '"', ''],
  ['["a"', ' ', 'x'],
  ['["', '" ,', ''],
  ['', '[] ', 'x'],
  ['', 'a: [1]\n', ''],
  ['', 'a: [', ''],
  ['', '```\n', ''],
  ['```', ' ', 'x'],
  ['', 'a, ', ''],
  ['', '- a\n', ''],
  ['a', '\n', 'b'],
  ['a', ' ', 'b'],
  ['', '1', 'x'],
  ['', '*', 'x'],
  ['', 'Dr. A. ', ''],
];

/** A refusal is a fine outcome here; any other error is a crash. */
function attempt(work: () => unknown): void {
  try {
    work();
  } catch (error) {
    if (!(error instanceof ThinkstepsError)) throw error;
  }
}

function milliseconds(work: () => unknown): number {
  const start = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1000;
}

/** The slope of log time on log size, by least squares. Times under 1 ms are noise. */
function exponentOf(times: number[]): number {
  const offsets = times.map((_, index) => index - (times.length - 1) / 2);
  const rise = times.reduce(
    (sum, time, index) => sum + Math.log2(Math.max(time, 1)) * (offsets[index] ?? 0),
    0,
  );
  return rise / offsets.reduce((sum, offset) => sum + offset ** 2, 0);
}

function measure(parser: string, [start, part, end]: Shape, work: (text: string) => unknown) {
  // Each try has a text of its own, so that none is answered from memory.
  const text = (size: number, extra: number) => start + part.repeat(size / part.length + extra) + end;
  const times = SIZES.map((size) =>
    Math.min(...[0, 2, 4].map((extra) => milliseconds(() => attempt(() => work(text(size, extra)))))),
  );
  const input = JSON.stringify([start, part.slice(0, 16), end]);
  return {
    parser,
    input,
    ms: times.map(Math.round).join(' '),
    exponent: Number(exponentOf(times).toFixed(2)),
  };
}

const readers = parseScript('(0)=LLM("{(x)}[0]")\n(1)=SPLIT({(x)}, "sentences")').steps;

function readReply(x: string): void {
  const scope = { inputs: { x }, outputs: new Map() };
  for (const step of readers) attempt(() => (step.kind === 'exact' ? computeExact : promptsOf)(step, scope));
}

const results = [
  ...SCRIPTS.map((shape) => measure('script', shape, parseScript)),
  ...REPLIES.map((shape) => measure('reply', shape, readReply)),
];
console.log(
  `CPU time at ${SIZES.join(', ')} characters; best of 3; Node ${process.version}, ${cpus()[0]?.model}`,
);
console.table(results);

const items = Array.from({ length: 2_500 }, (_, index) => `Sentence ${index} `.repeat(20));
const scope = { inputs: { x: JSON.stringify(items) }, outputs: new Map() };
const script = items.map((_, index) => `(${index})=LLM("List the countries in: {(x)}[${index}]")`).join('\n');
const wide = milliseconds(() => parseScript(script).steps.map((step) => promptsOf(step, scope)));
console.log(
  `2,500 steps that each index one list of ${scope.inputs.x.length} characters: ${Math.round(wide)} ms`,
);

if (results.some(({ exponent }) => exponent > WORST_EXPONENT)) {
  console.error(`An exponent is above ${WORST_EXPONENT}.`);
  process.exitCode = 1;
}
