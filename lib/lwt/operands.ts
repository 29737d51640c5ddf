import { SyntaxFault } from './errors.ts';
import type { Range } from './template.ts';

export interface Operand extends Range {
  quoted: boolean;
}

/** `name=value`. The range is the value's. */
export interface NamedOperand extends Operand {
  name: string;
  nameOffset: number;
}

const NAME = /(\p{L}[\p{L}\p{N}_]{0,39}) ?=(?!=)\s*/uy;
const OPTION = /\s*,\s*(\w{1,40}) ?=/y;
const OPENING = /[fr]?("""|["'“”‘])/y;
const CLOSING: Record<string, string[]> = { '“': ['”', '“', '"'], '”': ['”', '"'], '‘': ['’', "'"] };
const END_OF_OPERAND = /\s*[,)]/y;
/** A closing parenthesis with nothing after it on its line but markup or a remark. */
const END_OF_STEP = /\s*(?:,\s*)?\)[;,.`*]{0,5}[^\S\n]*(?:\n|$|#|\/\/|<!--|→|[-–—:]>? )/y;
const SECOND_STEP = /\)[;, ]{0,4}\(\d{1,9}\) ?= ?[A-Z]{2,7}\(/y;

/**
 * Splits `(a, b, name=c)` into operands. `call` starts after the opening parenthesis and runs up to the next step.
 * The operand at `promptAt` is a prompt: only options follow it, and its inner quotes need no escape.
 */
export function readOperands(
  call: Range,
  promptAt: number | undefined,
): { operands: Operand[]; named: NamedOperand[]; end: number } {
  const { text, offset } = call;
  const operands: Operand[] = [];
  const named: NamedOperand[] = [];
  let at = 0;
  while (!matchAt(/\s*(?:,\s*)?\)/y, text, at)) {
    if (operands.length + named.length > 0) at += matchAt(END_OF_OPERAND, text, at)?.[0].length ?? 0;
    at += matchAt(/\s*/y, text, at)?.[0].length ?? 0;
    const nameOffset = offset + at;
    const [label = '', name] = matchAt(NAME, text, at) ?? [];
    at += label.length;
    const [opening, quote] = matchAt(OPENING, text, at) ?? [];
    const start = at + (opening?.length ?? 0);
    const end = quote
      ? closingQuote(call, start, quote, !name && operands.length === promptAt)
      : endOfBare(call, start, name ? '([{' : '(', name ? ')]}' : ')');
    const operand = { text: text.slice(start, end), offset: offset + start, quoted: quote !== undefined };
    if (name) named.push({ ...operand, name, nameOffset });
    else operands.push(operand);
    at = end + (quote?.length ?? 0);
  }
  const end = text.indexOf(')', at);
  if (!matchAt(END_OF_STEP, text, at)) {
    const fix = 'Put each step on a line of its own, and start a remark with #.';
    throw new SyntaxFault(offset + end + 1, 'Something follows the end of this step.', fix);
  }
  return { operands, named, end: offset + end + 1 };
}

/** The quote that ends an operand. In a prompt, one that closes an inner quotation is the last resort. */
function closingQuote({ text, offset }: Range, start: number, opening: string, prompt: boolean): number {
  const quotes = CLOSING[opening] ?? [opening];
  let inner = 0;
  let beforeOption: number | undefined;
  let unpaired: number | undefined;
  let followed: number | undefined;
  for (let at = start; at < text.length; at++) {
    if (text[at] === '\\') at++;
    else if (quotes.some((quote) => text.startsWith(quote, at))) {
      const after = at + opening.length;
      if (!prompt && matchAt(END_OF_OPERAND, text, after)) return at;
      if (matchAt(SECOND_STEP, text, after)) return at;
      const [, option] = matchAt(OPTION, text, after) ?? [];
      if (option && inner % 2 === 0) return at;
      if (option === 'as' || option === 'model') beforeOption ??= at;
      if (matchAt(END_OF_STEP, text, after)) {
        if (inner % 2 === 0) return at;
        unpaired ??= at;
      } else if (text[after] === ')') followed = at;
      inner++;
    }
  }
  const end = beforeOption ?? unpaired ?? followed;
  if (end !== undefined) return end;
  throw new SyntaxFault(offset + start - 1, 'This text is never closed.', `End the step with ${quotes[0]}).`);
}

function endOfBare({ text, offset }: Range, start: number, openers: string, closers: string): number {
  let depth = 0;
  for (let at = start; at < text.length; at++) {
    const character = text.charAt(at);
    if (depth === 0 && (character === ',' || character === ')')) return at;
    if (openers.includes(character)) depth++;
    if (closers.includes(character)) depth--;
  }
  throw new SyntaxFault(offset + start, 'This step is never closed.', 'End the step with ).');
}

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}
