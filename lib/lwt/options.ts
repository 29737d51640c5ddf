import { parseAnswerType } from './answer-type.ts';
import { excerpt, SyntaxFault } from './errors.ts';
import { FORMS } from './forms.ts';
import { LIMITS } from './limits.ts';
import type { NamedOperand } from './operands.ts';
import { literalOf, soleReference } from './references.ts';
import type { Operation, Options, Script, Step, Template } from './script.ts';
import { type Names, parseTemplate } from './template.ts';

/** The parts of the language that a script may not use. */
export interface Dialect {
  /** Only LLM steps, with no options and no fields. */
  paperOnly?: boolean;
  /** No step may name the teacher. A model's script is held to this, so that it cannot raise its own price. */
  studentOnly?: boolean;
}

const ORDERS = ['ascending', 'descending', 'alphabetical'];
const CHUNK = { size: 2000, least: 20 };

export const roleOf = ({ kind, options }: Step) =>
  kind !== 'exact' && literalOf(options?.model ?? []) === 'teacher' ? 'teacher' : 'student';

export const namesTeacher = ({ steps }: Script): boolean => steps.some((step) => roleOf(step) === 'teacher');

export const orderOf = (options: Options) => literalOf(options.order ?? ['ascending']);

/** In characters. Unless it is given, the overlap is a tenth of the size. */
export function chunkingOf(options: Options): { size: number; overlap: number } {
  const size = options.size ? Number(literalOf(options.size)) : CHUNK.size;
  return { size, overlap: options.overlap ? Number(literalOf(options.overlap)) : Math.floor(size / 10) };
}

/** Reads and checks a step's `name=value` operands. Undefined if it has none. */
export function readOptions(
  operation: Operation,
  operands: Template[],
  named: NamedOperand[],
  names: Names,
  dialect: Dialect,
): Options | undefined {
  const known = dialect.paperOnly ? [] : (FORMS[operation].options ?? []);
  const options: Options = {};
  for (const operand of named) {
    const { name, nameOffset } = operand;
    if (known !== 'any' && !known.includes(name)) {
      const fix = known.length > 0 ? `Its options are ${known.join(' and ')}.` : 'Leave it out.';
      const where = dialect.paperOnly ? " in the paper's LWT" : '';
      throw new SyntaxFault(nameOffset, `${operation} has no option ${excerpt(name)}${where}.`, fix);
    }
    if (Object.hasOwn(options, name))
      throw new SyntaxFault(nameOffset, `${name} is given twice.`, 'Give it once.');
    const text = operand.quoted ? operand.text : operand.text.trimEnd();
    options[name] = parseTemplate({ text, offset: operand.offset }, names);
  }
  if (operation !== 'ZIP') for (const operand of named) check(operand, options, operands, dialect);
  return named.length > 0 ? options : undefined;
}

function check(
  { name, offset }: NamedOperand,
  options: Options,
  operands: Template[],
  dialect: Dialect,
): void {
  const value = options[name] ?? [];
  const literal = literalOf(value) ?? '';
  const refuse = (problem: string, fix: string) => {
    throw new SyntaxFault(offset, problem, fix);
  };
  if (name === 'as' && !soleReference(value)) parseAnswerType(literal, offset);
  if (name === 'model' && literal !== 'student') {
    if (dialect.studentOnly) refuse('Every step of this script must run on the student.', 'Leave out model.');
    if (literal !== 'teacher')
      refuse(
        `${excerpt(literal)} is not a role.`,
        'Write model="teacher", and choose that model with --teacher.',
      );
  }
  if (name === 'order' && !ORDERS.includes(literal))
    refuse(`${excerpt(literal)} is not an order.`, `Use one of ${ORDERS.join(', ')}.`);
  if (name === 'size' || name === 'overlap') {
    const fix = 'Write it like SPLIT({(input)}, "chunks", size=2000, overlap=200).';
    const { size, overlap } = chunkingOf(options);
    if (literalOf(operands[1] ?? []) !== 'chunks') refuse(`${name} goes only with "chunks".`, fix);
    if (!/^\d+$/.test(literal)) refuse(`${name} is a number of characters, in digits.`, fix);
    if (size < CHUNK.least || size > LIMITS.textCharacters || overlap > size / 2)
      refuse(`A chunk has ${CHUNK.least} characters or more, and overlaps by at most half.`, fix);
  }
}
