// What every shape of answer must do. A new shape adds its sample here.
import { describe, expect, test } from 'vitest';
import { SHAPES, shapeOf } from '../../lib/answers/index.ts';
import { InputError } from '../../lib/errors.ts';
import { answer } from '../../lib/procedures/answer.ts';
import { analyse } from '../../lib/stats/analysis.ts';

/** `answers` differ from one another. `json` is the first as the schema asks, and `typed` as a person might. */
const SAMPLES = {
  'one class': {
    settings: { labels: ['card_arrival', 'refund', '1.5'], descriptions: { refund: 'money back' } },
    invalid: { labels: ['a', 'A'] },
    answers: ['card_arrival', 'refund', '1.5'],
    json: { answer: 'card_arrival' },
    typed: ' Card_Arrival ',
  },
};

describe.each(Object.keys(SHAPES))('%s', (name) => {
  const { settings, invalid, answers, json, typed } = SAMPLES[name];
  const shape = SHAPES[name](settings);
  const [first, second] = answers;

  test('it is the shape chosen for its settings', () => {
    expect(shapeOf(settings).prompt).toEqual(shape.prompt);
  });

  test('it refuses settings that make no task, and says where they came from', () => {
    expect(() => shape.check('classes.yaml')).not.toThrow();
    expect(() => SHAPES[name](invalid).check('classes.yaml')).toThrow(InputError);
    expect(() => SHAPES[name](invalid).check('classes.yaml')).toThrow(/classes\.yaml/);
  });

  test('it reads what it prints, with or without reasoning, and what its schema asks for', () => {
    for (const one of answers) {
      expect(shape.readReply(shape.print(one))).toBe(one);
      expect(shape.readReply(`Let me think.\n${shape.print(one)}`)).toBe(one);
    }
    expect(Object.keys(json)).toEqual(shape.schema.required);
    expect(shape.readReply(JSON.stringify(json))).toBe(first);
  });

  test('it does not guess', () => {
    for (const reply of ['', 'I cannot tell.']) expect(shape.readReply(reply)).toBeNull();
    expect(shape.readTruth('something else entirely')).toBeUndefined();
  });

  test('it spells a truth as it spells an answer, and puts it in one of its strata', () => {
    expect(shape.readTruth(typed)).toBe(first);
    for (const one of answers) expect(shape.strata).toContain(shape.stratumOf(shape.readTruth(one)));
  });

  test('a row scores 1 if right, 0 with no answer, and from 0 to under 1 otherwise', () => {
    for (const truth of answers) {
      expect([shape.score(truth, truth), shape.score(null, truth)]).toEqual([1, 0]);
      for (const other of answers.filter((one) => one !== truth)) {
        expect(shape.score(other, truth)).toBeGreaterThanOrEqual(0);
        expect(shape.score(other, truth)).toBeLessThan(1);
      }
    }
  });

  test('a vote gives the majority, and samples with no answer count against it', () => {
    expect(shape.vote([second, first, null, first])).toEqual({ answer: first, agreement: 0.5 });
    expect(shape.vote([null, null])).toEqual({ answer: null, agreement: 0 });
  });

  test('its metric and its scorer are best for right answers', () => {
    const measured = (given) => {
      const scorer = shape.scorer();
      for (const [i, truth] of answers.entries()) scorer.add(truth, given[i]);
      const rows = answers.map((truth) => ({ key: truth, text: '', truth }));
      const repeat = given.map((output, i) => ({ output, right: shape.score(output, answers[i]) === 1 }));
      const cell = { id: '', dataset: '', method: '', ...shape.metric, rows, repeats: [repeat], cost: {} };
      return [analyse([cell]).cells[0].score, scorer.scores().accuracy];
    };
    expect(measured(answers)).toEqual([1, 1]);
    for (const score of measured(answers.map(() => first))) expect(score).toBeLessThan(1);
  });

  test('answer() asks in its words, and once more after a reply that cannot be read', async () => {
    const asked = [];
    const ask = async (_, { messages }) => ({
      text: asked.push(messages) === 1 ? 'Hm.' : shape.print(first),
    });
    expect(await answer({ task: 'Decide.', ...settings }, 'a text', ask)).toMatchObject({
      prediction: first,
    });
    expect(asked[0][0].content).toContain(shape.prompt.options);
    expect(asked[0][0].content).toContain(shape.prompt.format);
    expect(asked.map((messages) => messages.at(-1).content)).toEqual(['Text: a text', shape.prompt.followUp]);
  });
});
