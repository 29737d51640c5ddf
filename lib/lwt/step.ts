import { SyntaxFault, ValueFault } from './errors.ts';
import { parseExpression } from './expression.ts';
import { FORMS } from './forms.ts';
import { type Operand, readOperands } from './operands.ts';
import { type Dialect, readOptions } from './options.ts';
import { literalOf, readsItem, soleReference } from './references.ts';
import { OPERATIONS, type Operation, type Step, type Template } from './script.ts';
import { type Names, parseTemplate, type Range } from './template.ts';

/** Parses what follows `(n)=`. The text runs up to the next step; `end` is where this one stops. */
export function parseStep(
  { text, offset }: Range,
  position: Pick<Step, 'number' | 'line'>,
  names: Names,
  dialect: Dialect,
): { step: Step; end: number } {
  const { paperOnly } = dialect;
  const [opening = '', word = '', parenthesis] = /^(\w*) ?(\()?/.exec(text) ?? [];
  const allowed = paperOnly ? (['LLM'] as const) : OPERATIONS;
  const operation = allowed.find((name) => name === word.toUpperCase());
  if (!operation) {
    const problem = `${word.slice(0, 40)} is not a step of ${paperOnly ? "the paper's " : ''}LWT.`;
    const fix = paperOnly ? `Write ${FORMS.LLM.usage}.` : `Use one of ${OPERATIONS.join(', ')}.`;
    throw new SyntaxFault(offset, problem, fix);
  }
  const { least, most, promptAt, expressionAt, itemAt, usage } = FORMS[operation];
  const misuse = (at: number, problem: string) => new SyntaxFault(at, problem, `Write it like ${usage}.`);
  if (!parenthesis) throw misuse(offset + word.length, `A parenthesis must follow ${operation}.`);

  const call = { text: text.slice(opening.length), offset: offset + opening.length };
  const { operands, named, end } = readOperands(call, promptAt);
  const templates = operands.map((operand, index) => {
    const item = index === itemAt;
    const template = parseTemplate(operand, { ...names, item, previous: item && operation === 'MAP' });
    if (operand.quoted || index === expressionAt) return template;
    return unquoted(operand, template, index !== promptAt && index > 0, usage);
  });
  if (templates.length < least || templates.length > most) {
    throw misuse(call.offset, `${operation} has too ${templates.length < least ? 'few' : 'many'} operands.`);
  }
  const options = readOptions(operation, templates, named, names, dialect);
  const common = { ...position, ...(options && { options }) };

  const [first = [], second = []] = templates;
  const secondAt = operands[1]?.offset ?? offset;
  if (operation === 'ZIP') {
    if (Math.min(operands.length, named.length) > 0 || operands.length + named.length < 2)
      throw misuse(call.offset, 'ZIP takes two or more lists, all with names or all without.');
  } else if (first.length === 0) throw misuse(call.offset, `${operation} has nothing to work on.`);

  if (operation === 'LLM') return { step: { ...common, kind: 'llm', prompt: first }, end };
  if (operation === 'EACH') {
    const list = soleReference(first);
    if (!list) throw misuse(call.offset, 'EACH takes a reference to a list first.');
    if (!readsItem(second)) throw misuse(secondAt, 'This prompt never uses {(item)}.');
    return { step: { ...common, kind: 'each', list, prompt: second }, end };
  }
  if (expressionAt === 0) checkExpression(operation, first, call.offset);
  if (expressionAt === 1 && templates.length > 1) {
    checkExpression(operation, second, secondAt);
    const isListOfKeys = operation !== 'MAP' && soleReference(second);
    if (!isListOfKeys && !readsItem(second)) throw misuse(secondAt, 'This expression never uses {(item)}.');
  }
  return { step: { ...common, kind: 'exact', operation, operands: templates }, end };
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

function checkExpression(operation: Operation, template: Template, offset: number): void {
  try {
    parseExpression(template);
  } catch (error) {
    if (!(error instanceof ValueFault)) throw error;
    throw new SyntaxFault(
      offset,
      `In ${operation}, ${error.message}`,
      `Write it like ${FORMS[operation].usage}.`,
    );
  }
}
