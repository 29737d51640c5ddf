import { ValueFault } from './errors.ts';
import { LIMITS, limit } from './limits.ts';
import type { Reference, Template } from './script.ts';

/** A number, a word or a sign of an expression; a reference; or quoted text, which may hold references. */
export type Token = string | { reference: Reference } | { text: Template };

const TOKEN = /\d+(?:\.\d+)?|\.\d+|not in\b|[a-z]+|\/\/|[<>=!]=|\S/giu;
const SPELLINGS = new Map(Object.entries({ '×': '*', '÷': '/', '−': '-', '==': '=' }));
const VERDICTS = new Map(Object.entries({ yes: 'yes', true: 'yes', no: 'no', false: 'no' }));

export function checkTokens(count: number): void {
  if (count <= LIMITS.expressionTokens) return;
  const problem = `an expression takes at most ${limit('expressionTokens')} numbers and signs. Use more steps.`;
  throw new ValueFault('too_large', problem);
}

export function tokenize(template: Template): Token[] {
  const tokens: Token[] = [];
  const add = (token: Token) => checkTokens(tokens.push(token));
  let open: { quote: string; text: Template } | undefined;

  for (const part of template) {
    if (typeof part !== 'string') {
      if (open) open.text.push(part);
      else add({ reference: part });
      continue;
    }
    const pattern = new RegExp(TOKEN);
    while (pattern.lastIndex < part.length) {
      if (open) {
        const end = part.indexOf(open.quote, pattern.lastIndex);
        open.text.push(part.slice(pattern.lastIndex, end < 0 ? undefined : end));
        if (end < 0) break;
        add({ text: open.text });
        open = undefined;
        pattern.lastIndex = end + 1;
      }
      const word = pattern.exec(part)?.[0].toLowerCase();
      if (word === undefined) break;
      const verdict = VERDICTS.get(word);
      if (word === "'" || word === '"') open = { quote: word, text: [] };
      else add(verdict ? { text: [verdict] } : (SPELLINGS.get(word) ?? word));
    }
  }
  if (open)
    throw new ValueFault('bad_arithmetic', `the expression opens a ${open.quote} and never closes it.`);
  return tokens;
}
