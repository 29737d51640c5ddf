import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { letterOf, readLabel } from '../../lib/answers/one-class/read-label.ts';

const root = new URL('../../../shared/data/classification/', import.meta.url);
const labelsFile = (name: string) => new URL(`${name}/labels.json`, root);

describe.each(readdirSync(root).filter((name) => existsSync(labelsFile(name))))('%s', (name) => {
  const labels: string[] = JSON.parse(readFileSync(labelsFile(name), 'utf8'));

  test('every class is read, in every form, after all the others were weighed', () => {
    const reasoning = `The classes are ${labels.join(', ')}. No other time is given, so I answer from the text.`;
    for (const [position, label] of labels.entries()) {
      const letter = letterOf(position);
      for (const form of [
        label,
        label.toUpperCase(),
        label.replace(/[_.]/g, ' '),
        letter,
        `${letter}. ${label}`,
      ]) {
        for (const reply of [
          form,
          `${reasoning}\nAnswer: ${form}`,
          `${reasoning}\n**Answer:** "${form}".\nI hope that helps.`,
          `${reasoning} So the answer is ${form}, given the wording.`,
          `${reasoning}\n\n**${form}**`,
          JSON.stringify({ answer: form, reasoning }),
        ]) {
          expect(readLabel(reply, labels), reply).toBe(label);
        }
      }
    }
  });

  test('no class is read from a denial, a pair or a refusal', () => {
    const refusals = [
      'I have no answer at this time.',
      "Sorry, I can't read the text.",
      'Answer: none of these',
    ];
    const hedges = labels.flatMap((label, position) => [
      `Answer: not ${label}`,
      `It is not "${label}".`,
      `Answer: ${label} or ${labels.at(position - 1)}`,
      `Answer: ${label}, ${labels.at(position - 1)}`,
      `Both "${label}" and "${labels.at(position - 1)}" fit.`,
    ]);
    for (const reply of [...refusals, ...hedges]) expect(readLabel(reply, labels), reply).toBeNull();
  });
});
