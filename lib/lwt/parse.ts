import { fieldsOf, writtenTypeOf } from './answer-type.ts';
import { inRunningOrder } from './branches.ts';
import { excerpt, ScriptError, SyntaxFault } from './errors.ts';
import { LIMITS, limit } from './limits.ts';
import type { Dialect } from './options.ts';
import { endOfThinking } from './reply.ts';
import { OPERATIONS, type Script, type Step } from './script.ts';
import { parseStep } from './step.ts';
import type { Range } from './template.ts';

export interface ParseOptions extends Dialect {
  /** The inputs that exist. Without it, any name is taken for one. */
  inputs?: string[];
}

const MARKUP = /(?:[-*>•] |\d{1,4}[.)] )?[*`]{0,3}(?:[Ss]tep ?\d{1,4}[:.][*]{0,2} [*`]{0,2})?/.source;
const NAMES = OPERATIONS.join('|');
const CALL = `(?:${NAMES}) ?\\(|llm\\(|[A-Z][A-Z\\d_]{2,20}[({]`;
const HEAD = new RegExp(`^(\\s*)(${MARKUP})\\(([^()]{1,40})\\)[*]{0,2}\\s*=\\s*(?=${CALL})`);
const COMMENT = /^\s*(?:#|\/\/)/;
const ELISION = /^\s*(?:(?:#|\/\/|\(\w{1,9}\) ?=?) ?)?[([]?(?:\.{3}|\. \. \.|…|⋮)/;
const UNNUMBERED = new RegExp(`^\\s*(?:[\\w({][\\w(){} ]{0,12}[=:.)] ?)?(?:${NAMES})\\(\\s*["“'{]`);
const MENTION = new RegExp(`^\\s*\\((\\d{1,9})\\) ?=|\\((\\d{1,9})\\) ?= ?(?:${NAMES})\\(`);
const FORM = 'Write each step on a line of its own, as (0)=LLM("instruction").';

/** Reads the steps out of a script file or a planner's reply, passing over the fences and prose around them. */
export function parseScript(source: string, options: ParseOptions = {}): Script {
  if (source.length > LIMITS.scriptCharacters) {
    const problem = `The script is longer than ${limit('scriptCharacters')} characters.`;
    throw new ScriptError(source, new SyntaxFault(0, problem, 'Pass long text as an input.'));
  }
  const text = source.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
  try {
    return { steps: inRunningOrder(readSteps(text, options)) };
  } catch (error) {
    throw error instanceof SyntaxFault ? new ScriptError(text, error) : error;
  }
}

function readSteps(text: string, { inputs, ...dialect }: ParseOptions): Step[] {
  const lines = linesOf(text);
  const steps: Step[] = [];
  const names = {
    steps: new Set<number>(),
    inputs: inputs && new Set(inputs),
    fields: dialect.paperOnly ? undefined : new Set<string>(),
    untyped: new Set<number>(),
  };
  const mentions = new Map<number, number>();
  const unmarked = new Set<number>();
  let done = endOfThinking(text);

  for (const [index, line] of lines.entries()) {
    if (line.offset + line.text.length <= done) continue;
    const [head, indent = '', markup, label = ''] = HEAD.exec(line.text) ?? [];
    if (head === undefined) {
      checkProse(line, steps.length > 0, mentions);
      continue;
    }
    // A model that explains a plain script quotes its steps again, in bullets or backticks.
    if (markup && unmarked.has(Number(label))) continue;
    if (!markup) unmarked.add(Number(label));
    const number = numberOf(label.trim(), line.offset + indent.length, names.steps);
    const offset = line.offset + head.length;
    const body = { text: text.slice(offset, nextHead(lines, index)), offset };
    const { step, end } = parseStep(body, { number, line: index + 1 }, names, dialect);
    steps.push(step);
    names.steps.add(number);
    if (step.kind !== 'exact' && !step.options?.as) names.untyped.add(number);
    for (const field of fieldsMadeBy(step)) names.fields?.add(field);
    done = end + (/^[^\n]*/.exec(text.slice(end))?.[0].length ?? 0);
  }

  for (const [number, offset] of mentions) {
    if (!names.steps.has(number)) throw new SyntaxFault(offset, `Step (${number}) cannot be read.`, FORM);
  }
  if (steps.length === 0) throw new SyntaxFault(0, 'The script has no steps.', FORM);
  return steps;
}

function fieldsMadeBy(step: Step): string[] {
  if (step.kind === 'exact' && step.operation === 'GROUP') return ['key', 'items'];
  if (step.kind === 'exact' && step.operation === 'ZIP') return Object.keys(step.options ?? {});
  const type = writtenTypeOf(step);
  return type ? fieldsOf(type) : [];
}

function linesOf(text: string): Range[] {
  let offset = 0;
  return text.split('\n').map((line) => {
    const range = { text: line, offset };
    offset += line.length + 1;
    return range;
  });
}

function nextHead(lines: Range[], after: number): number | undefined {
  for (let index = after + 1; index < lines.length; index++) {
    const line = lines[index];
    if (line && HEAD.test(line.text)) return line.offset;
  }
  return undefined;
}

function numberOf(label: string, offset: number, taken: ReadonlySet<number>): number {
  if (!/^\d{1,9}$/.test(label)) {
    const fix = 'Number every step in digits, as (0), (1), (2).';
    throw new SyntaxFault(offset, `${excerpt(label)} is not a step number.`, fix);
  }
  if (taken.has(Number(label))) {
    const fix = 'Give each step a number of its own, and write the script only once.';
    throw new SyntaxFault(offset, `There is already a step (${label}).`, fix);
  }
  if (taken.size === LIMITS.steps) {
    const fix = 'Use EACH for steps that repeat, or split the work into several scripts.';
    throw new SyntaxFault(offset, `The script has more than ${limit('steps')} steps.`, fix);
  }
  return Number(label);
}

/** Prose is passed over, but never a line that was meant as a step: the script would give a wrong answer. */
function checkProse({ text, offset }: Range, afterStep: boolean, mentions: Map<number, number>): void {
  const start = offset + text.length - text.trimStart().length;
  if (afterStep && ELISION.test(text)) {
    throw new SyntaxFault(start, '"..." stands in place of steps.', 'Write out every step.');
  }
  if (COMMENT.test(text)) return;
  if (UNNUMBERED.test(text)) throw new SyntaxFault(start, 'This step does not start with (number)=.', FORM);
  const mention = MENTION.exec(text);
  if (mention) mentions.set(Number(mention[1] ?? mention[2]), Math.max(start, offset + mention.index));
}
