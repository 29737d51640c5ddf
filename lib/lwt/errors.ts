import { InputError, ThinkstepsError } from '../errors.ts';

const WINDOW = 100;

/** A script that cannot run. The message shows the line, a caret and the fix. */
export class ScriptError extends InputError {
  override name = 'ScriptError';
  /** Both count from 1. */
  readonly line: number;
  readonly column: number;
  readonly fix: string;

  constructor(text: string, { offset, message, fix }: SyntaxFault) {
    const before = text.slice(0, offset).split('\n');
    const head = before.at(-1) ?? '';
    const [tail = ''] = text.slice(offset, offset + WINDOW + 1).split('\n');
    const left = head.length > WINDOW / 2 ? `…${head.slice(-WINDOW / 2)}` : head;
    const right = left.length + tail.length > WINDOW ? `${tail.slice(0, WINDOW - left.length)}…` : tail;
    super(
      'invalid_script',
      [
        `Line ${before.length}, column ${head.length + 1}: ${message}`,
        `  ${printable(left + right)}`,
        `  ${' '.repeat([...left].length)}^`,
        `Fix: ${fix}`,
      ].join('\n'),
    );
    this.line = before.length;
    this.column = head.length + 1;
    this.fix = fix;
  }
}

export const STEP_ERROR_CODES = [
  'missing_item',
  'missing_input',
  'missing_output',
  'not_a_list',
  'bad_arithmetic',
  'bad_value',
  'too_large',
] as const;
export type StepErrorCode = (typeof STEP_ERROR_CODES)[number];

/** A step that cannot be worked out from the values it was given. */
export class StepError extends ThinkstepsError {
  override name = 'StepError';
  readonly step: number;

  constructor(code: StepErrorCode, step: number, problem: string) {
    super(code, `Step (${step}): ${problem}`);
    this.step = step;
  }
}

/** Thrown inside the parser, which turns it into a ScriptError. */
export class SyntaxFault extends Error {
  readonly offset: number;
  readonly fix: string;

  constructor(offset: number, problem: string, fix: string) {
    super(problem);
    this.offset = offset;
    this.fix = fix;
  }
}

/** Thrown by code that works on values and does not know its step. It becomes a StepError. */
export class ValueFault extends Error {
  readonly code: StepErrorCode;

  constructor(code: StepErrorCode, problem: string) {
    super(problem);
    this.code = code;
  }
}

/** The start of a text, quoted for a message. */
export function excerpt(text: string): string {
  return printable(JSON.stringify(text.length > 80 ? `${text.slice(0, 80)}…` : text));
}

/** Control characters would move the caret, or drive the terminal. */
function printable(text: string): string {
  return text.replace(/\p{Cc}/gu, ' ');
}
