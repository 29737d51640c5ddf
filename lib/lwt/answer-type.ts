/** What a step asks the model for, as its `as` option says. */
import { excerpt, SyntaxFault, ValueFault } from './errors.ts';
import { LIMITS, limit } from './limits.ts';
import { literalOf, soleReference } from './references.ts';
import { keyOf } from './sameness.ts';
import type { Step } from './script.ts';
import { itemsOf, resolve, type Scope } from './values.ts';

const SCALARS = ['text', 'number', 'date', 'yes/no'] as const;

export type AnswerType =
  | { scalar: (typeof SCALARS)[number] }
  | { classes: string[] }
  | { list: AnswerType }
  | { fields: [name: string, type: AnswerType][] };

const FIX =
  'Write yes/no, number, date, text, classes such as low|high, a list such as [text], or an object such as {name: text, price: number}.';

/** `offset` is where the text stands in its script. */
export function parseAnswerType(text: string, offset = 0): AnswerType {
  const fault = (problem: string) => new SyntaxFault(offset, problem, FIX);
  if (text.length > LIMITS.typeCharacters)
    throw fault(`A type has at most ${limit('typeCharacters')} characters.`);
  const tokens = (text.match(/[[\]{},:]|[^[\]{},:]+/g) ?? []).map((token) => token.trim()).filter(Boolean);
  if (tokens.filter((token) => token === ':').length > LIMITS.typeFields)
    throw fault(`A type has at most ${LIMITS.typeFields} fields.`);
  const take = (sign: string) => tokens[0] === sign && tokens.shift();

  function expect(sign: string): void {
    if (!take(sign)) throw fault(`This type lacks a "${sign}".`);
  }

  function type(depth: number): AnswerType {
    if (depth > LIMITS.typeDepth) throw fault(`A type nests at most ${LIMITS.typeDepth} deep.`);
    if (take('[')) {
      const list = type(depth + 1);
      expect(']');
      return { list };
    }
    if (take('{')) return object(depth + 1);
    const word = tokens.shift() ?? '';
    const scalar = SCALARS.find((name) => name === word);
    if (scalar) return { scalar };
    if (word === 'list') return { list: { scalar: 'text' } };
    const classes = word.split('|').map((name) => name.trim());
    if (classes.length < 2 || classes.includes('')) throw fault(`${excerpt(word)} is not a type.`);
    if (new Set(classes.map(keyOf)).size < classes.length) throw fault('This type names a class twice.');
    return { classes };
  }

  function object(depth: number): AnswerType {
    const fields = new Map<string, AnswerType>();
    do {
      const name = tokens.shift() ?? '';
      if (!/^\p{L}[\p{L}\p{N}_]{0,39}$/u.test(name))
        throw fault(`${excerpt(name)} is not one word, as a field's name is.`);
      if (fields.has(name)) throw fault(`This type names the field ${name} twice.`);
      expect(':');
      fields.set(name, type(depth));
    } while (take(','));
    expect('}');
    return { fields: [...fields] };
  }

  const whole = type(0);
  if (tokens.length > 0) throw fault(`${excerpt(tokens.join(' '))} follows the end of this type.`);
  return whole;
}

/** The type that is written in a step. Undefined if it has none, or takes its classes from a list. */
export function writtenTypeOf({ kind, options }: Step): AnswerType | undefined {
  const written = kind !== 'exact' && options?.as && literalOf(options.as);
  return written ? parseAnswerType(written) : undefined;
}

/** Undefined if the step takes the reply as it comes. A list given to `as` is only ever read as names of classes. */
export function answerTypeOf(step: Step, scope: Scope): AnswerType | undefined {
  const reference = step.kind !== 'exact' && soleReference(step.options?.as ?? []);
  if (!reference) return writtenTypeOf(step);
  const names = itemsOf(resolve(reference, scope)).map((name) => name.trim());
  const classes = [...new Map(names.map((name) => [keyOf(name), name])).values()];
  const isName = (name: string) =>
    name !== '' && name.length <= LIMITS.classCharacters && !name.includes('\n');
  if (classes.length >= 2 && classes.length <= LIMITS.classes && classes.every(isName)) return { classes };
  const problem = `its classes must be 2 to ${limit('classes')} names, each one line of at most ${LIMITS.classCharacters} characters, and not ${excerpt(JSON.stringify(classes))}.`;
  throw new ValueFault('bad_value', problem);
}

export function fieldsOf(type: AnswerType): string[] {
  if ('list' in type) return fieldsOf(type.list);
  return 'fields' in type ? type.fields.flatMap(([name, inner]) => [name, ...fieldsOf(inner)]) : [];
}
