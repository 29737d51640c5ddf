import { groups } from 'd3-array';
import { isObject, type Json } from '../json.ts';
import type { Reading } from './export-reader.ts';
import { type AnswerKind, cellText, isBlank, isNumeric } from './row.ts';

/** A class's name is seldom this long, and an annotator's comment seldom shorter. */
const SENTENCE = /(?:\S+\s+){6}|.{100}/s;

/** One question of an export. Every row is added to it before any is answered, so that all get the same form. */
export class Question {
  readonly name: string;
  /** Whether any row has an answer to it. */
  answered = false;
  #severalChoices = false;
  readonly #kinds = new Set<AnswerKind>();

  constructor(name: string) {
    this.name = name;
  }

  get kind(): AnswerKind {
    return (['fields', 'text', 'class', 'number'] as const).find((kind) => this.#kinds.has(kind)) ?? 'class';
  }

  /** Says how far the row's annotators agree. */
  add(reading: Reading): 'agreed' | 'split' | 'tied' {
    const votes = this.#votesIn(reading);
    for (const { answer } of votes) {
      this.#severalChoices ||= Array.isArray(answer) && answer.length > 1;
      for (const item of Array.isArray(answer) ? answer : [answer]) this.#kinds.add(kindOf(item));
    }
    const [first, second] = votes;
    if (second && first?.count === second.count) return 'tied';
    this.answered ||= first !== undefined;
    return second ? 'split' : 'agreed';
  }

  /** The commonest answer. It is a list in every row if anyone made several choices in any row. */
  answerIn(reading: Reading): Json {
    const [first, second] = this.#votesIn(reading);
    if (!first) return reading.submitted && this.#severalChoices ? [] : null;
    if (first.count === second?.count) return null;
    const choices = Array.isArray(first.answer) ? first.answer : [first.answer];
    return this.#severalChoices ? choices : (choices[0] ?? null);
  }

  #votesIn({ answers }: Reading): { answer: Json; count: number }[] {
    const own = answers.filter(([name, answer]) => name === this.name && !isBlank(answer));
    return groups(own, ([, answer]) => keyOf(answer))
      .map(([, same]) => ({ answer: same[0]?.[1] ?? null, count: same.length }))
      .sort((a, b) => b.count - a.count);
  }
}

function kindOf(item: Json): AnswerKind {
  if (isObject(item)) return 'fields';
  return isNumeric(item) ? 'number' : SENTENCE.test(cellText(item).slice(0, 100)) ? 'text' : 'class';
}

/** Equal for answers that differ only in their order. */
function keyOf(answer: Json): string {
  const items = isObject(answer) ? Object.entries(answer) : Array.isArray(answer) ? answer : [answer];
  return items.map(cellText).sort().join('\0');
}
