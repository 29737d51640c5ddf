import { SyntaxFault, ValueFault } from './errors.ts';
import { parseExpression } from './expression.ts';
import { type Operand, readOperands } from './operands.ts';
import { literalOf, soleReference } from './references.ts';
import type { ExactOperation, Step, Template } from './script.ts';
import { type Names, parseTemplate, type Range } from './template.ts';

type Operation = 'LLM' | 'EACH' | ExactOperation;

const FORMS: Record<Operation, { least: number; most: number; promptAt?: number; usage: string }> = {
  LLM: { least: 1, most: 1, promptAt: 0, usage: 'LLM("instruction")' },
  EACH: { least: 2, most: 2, promptAt: 1, usage: 'EACH({(0)}, "instruction about {(item)}")' },
  SPLIT: { least: 1, most: 2, usage: 'SPLIT({(input)}, ";") or SPLIT({(input)}, "sentences")' },
  JOIN: { least: 1, most: Infinity, usage: 'JOIN({(0)}, ", ")' },
  FLATTEN: { least: 1, most: Infinity, usage: 'FLATTEN({(0)})' },
  COUNT: { least: 1, most: 2, usage: 'COUNT({(0)}) or COUNT({(0)}, "yes")' },
  CALC: { least: 1, most: 1, usage: 'CALC("({(0)} + {(1)}) / 2")' },
};

export const OPERATIONS = Object.keys(FORMS) as Operation[];

/** Parses what follows `(n)=`. The text runs up to the next step; `end` is where this one stops. */
export function parseStep(
  { text, offset }: Range,
  position: Pick<Step, 'number' | 'line'>,
  names: Names,
  paperOnly: boolean,
): { step: Step; end: number } {
  const [opening = '', word = '', parenthesis] = /^(\w*) ?(\()?/.exec(text) ?? [];
  const allowed = paperOnly ? (['LLM'] as const) : OPERATIONS;
  const operation = allowed.find((name) => name === word.toUpperCase());
  if (!operation) {
    const problem = `${word.slice(0, 40)} is not a step of ${paperOnly ? "the paper's " : ''}LWT.`;
    const fix = paperOnly ? `Write ${FORMS.LLM.usage}.` : `Use one of ${OPERATIONS.join(', ')}.`;
    throw new SyntaxFault(offset, problem, fix);
  }
  const { least, most, promptAt, usage } = FORMS[operation];
  const misuse = (at: number, problem: string) => new SyntaxFault(at, problem, `Write it like ${usage}.`);
  if (!parenthesis) throw misuse(offset + word.length, `A parenthesis must follow ${operation}.`);

  const call = { text: text.slice(opening.length), offset: offset + opening.length };
  const { operands, end } = readOperands(call, promptAt);
  const templates = operands.map((operand, index) => {
    const template = parseTemplate(operand, { ...names, item: operation === 'EACH' && index === 1 });
    if (operand.quoted || operation === 'CALC') return template;
    return unquoted(operand, template, index !== promptAt && index > 0, usage);
  });
  if (templates.length < least || templates.length > most) {
    throw misuse(call.offset, `${operation} has too ${templates.length < least ? 'few' : 'many'} operands.`);
  }

  const [first = [], second = []] = templates;
  if (first.length === 0) throw misuse(call.offset, `${operation} has nothing to work on.`);
  if (operation === 'LLM') return { step: { ...position, kind: 'llm', prompt: first }, end };
  if (operation === 'EACH') {
    const list = soleReference(first);
    if (!list) throw misuse(call.offset, 'EACH takes a reference to a list first.');
    if (!second.some((part) => typeof part !== 'string' && 'item' in part.source)) {
      throw misuse(operands[1]?.offset ?? offset, 'This prompt never uses {(item)}.');
    }
    return { step: { ...position, kind: 'each', list, prompt: second }, end };
  }
  if (operation === 'CALC') checkExpression(first, call.offset);
  return { step: { ...position, kind: 'exact', operation, operands: templates }, end };
}

/** A reference needs no quotes, and neither does a word such as `lines` after the first operand. */
function unquoted(operand: Operand, template: Template, mayBeWord: boolean, usage: string): Template {
  const reference = soleReference(template);
  if (reference) return [reference];
  const word = literalOf(template)?.trim() ?? '';
  if (mayBeWord && /^-?[\p{L}\d]+$/u.test(word)) return [word];
  if (/^[A-Z]+\(/.test(operand.text)) {
    const fix = 'Give the inner step a line and a number of its own, and refer to it.';
    throw new SyntaxFault(operand.offset, 'One step cannot stand inside another.', fix);
  }
  throw new SyntaxFault(operand.offset, 'This is neither a reference nor quoted.', `Write it like ${usage}.`);
}

function checkExpression(template: Template, offset: number): void {
  try {
    parseExpression(template);
  } catch (error) {
    if (!(error instanceof ValueFault)) throw error;
    throw new SyntaxFault(offset, error.message, `Write it like ${FORMS.CALC.usage}.`);
  }
}
