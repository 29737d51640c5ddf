import { SyntaxFault } from './errors.ts';
import type { Range } from './template.ts';

export interface Operand extends Range {
  quoted: boolean;
}

const OPENING = /[fr]?("""|["'“”‘])/y;
const CLOSING: Record<string, string[]> = { '“': ['”', '“', '"'], '”': ['”', '"'], '‘': ['’', "'"] };
const END_OF_OPERAND = /\s*[,)]/y;
/** A closing parenthesis with nothing after it on its line but markup or a remark. */
const END_OF_STEP = /\s*(?:,\s*)?\)[;,.`*]{0,5}[^\S\n]*(?:\n|$|#|\/\/|<!--|→|[-–—:]>? )/y;
const SECOND_STEP = /\)[;, ]{0,4}\(\d{1,9}\) ?= ?[A-Z]{3,7}\(/y;

/**
 * Splits `(a, b)` into operands. `call` starts after the opening parenthesis and runs up to the next step.
 * The operand at `promptAt` is a prompt: it is the last one, and its inner quotes need no escape.
 */
export function readOperands(
  call: Range,
  promptAt: number | undefined,
): { operands: Operand[]; end: number } {
  const { text, offset } = call;
  const operands: Operand[] = [];
  let at = 0;
  while (!matchAt(/\s*(?:,\s*)?\)/y, text, at)) {
    if (operands.length > 0) at += matchAt(END_OF_OPERAND, text, at)?.[0].length ?? 0;
    at += matchAt(/\s*/y, text, at)?.[0].length ?? 0;
    const [opening, quote] = matchAt(OPENING, text, at) ?? [];
    const start = at + (opening?.length ?? 0);
    const end = quote
      ? closingQuote(call, start, quote, operands.length === promptAt)
      : endOfBare(call, start);
    operands.push({ text: text.slice(start, end), offset: offset + start, quoted: quote !== undefined });
    at = end + (quote?.length ?? 0);
  }
  const end = text.indexOf(')', at);
  if (!matchAt(END_OF_STEP, text, at)) {
    const fix = 'Put each step on a line of its own, and start a remark with #.';
    throw new SyntaxFault(offset + end + 1, 'Something follows the end of this step.', fix);
  }
  return { operands, end: offset + end + 1 };
}

/** The quote that ends an operand. In a prompt, one that closes an inner quotation is the last resort. */
function closingQuote({ text, offset }: Range, start: number, opening: string, prompt: boolean): number {
  const quotes = CLOSING[opening] ?? [opening];
  let inner = 0;
  let unpaired: number | undefined;
  let followed: number | undefined;
  for (let at = start; at < text.length; at++) {
    if (text[at] === '\\') at++;
    else if (quotes.some((quote) => text.startsWith(quote, at))) {
      const after = at + opening.length;
      if (!prompt && matchAt(END_OF_OPERAND, text, after)) return at;
      if (matchAt(SECOND_STEP, text, after)) return at;
      if (matchAt(END_OF_STEP, text, after)) {
        if (inner % 2 === 0) return at;
        unpaired ??= at;
      } else if (text[after] === ')') followed = at;
      inner++;
    }
  }
  const end = unpaired ?? followed;
  if (end !== undefined) return end;
  throw new SyntaxFault(offset + start - 1, 'This text is never closed.', `End the step with ${quotes[0]}).`);
}

function endOfBare({ text, offset }: Range, start: number): number {
  let depth = 0;
  for (let at = start; at < text.length; at++) {
    const character = text[at];
    if (depth === 0 && (character === ',' || character === ')')) return at;
    if (character === '(') depth++;
    if (character === ')') depth--;
  }
  throw new SyntaxFault(offset + start, 'This step is never closed.', 'End the step with ).');
}

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}
