import { InputError } from '../../errors.ts';
import { listOf } from '../../files/row.ts';

import { Confusion } from '../../stats/confusion.ts';
import { labelKey } from '../../text/labels.ts';
import type { Shape } from '../shape.ts';
import type { ShapeSettings } from '../task.ts';
import { readClass } from './read-label.ts';

function checkLabels(labels: string[], where: string): void {
  const invalid = (fault: string) => new InputError('invalid_labels', `${where} ${fault}`);
  const keys = labels.map(labelKey);
  const twice = labels.find((label, i) => keys.indexOf(labelKey(label)) !== i);
  if (twice !== undefined) throw invalid(`names "${twice}" twice. Name each class once.`);
  if (keys.includes('')) throw invalid('has an empty class name. Remove it.');
  if (labels.length < 2) throw invalid(`has only the class ${listOf(labels)}. A task needs at least two.`);
}

/** A sample with no readable class agrees with no other. On a tie, the earliest answer wins. */
function vote(answers: (string | null)[]) {
  const count = (label: string | null) =>
    label === null ? 0 : answers.filter((other) => other === label).length;
  const answer = answers.reduce((best, next) => (count(next) > count(best) ? next : best), null);
  return { answer, agreement: count(answer) / answers.length };
}

/** The answer is exactly one of the task's classes. */
export function oneClass({ labels, descriptions = {} }: ShapeSettings): Shape {
  const line = (label: string) =>
    Object.hasOwn(descriptions, label) ? `- ${label}: ${descriptions[label]}` : `- ${label}`;
  let spellings: Map<string, string> | undefined;

  return {
    check: (where) => checkLabels(labels, where),
    prompt: {
      options: `Classes:\n${labels.map(line).join('\n')}`,
      format: 'one line, "Answer: " and the name of one class.',
      followUp: `Which class is it? Reply with one of these names and nothing else: ${labels.join(', ')}`,
    },
    schema: {
      type: 'object',
      properties: { answer: { type: 'string', enum: labels } },
      required: ['answer'],
      additionalProperties: false,
    },
    choices: { lead: 'Answer: ', options: labels },
    print: (answer) => `Answer: ${answer}`,
    readReply: (reply) => readClass(reply, { labels, descriptions }),
    readTruth(label) {
      spellings ??= new Map(labels.map((name) => [labelKey(name), name]));
      return spellings.get(labelKey(label));
    },
    score: (answer, truth) =>
      Number(answer === truth || (answer !== null && labelKey(answer) === labelKey(truth))),
    vote,
    strata: labels,
    stratumOf: (truth) => truth,
    metric: { measure: 'macro-f1', labels },
    scorer: () => new Confusion(labels),
  };
}
