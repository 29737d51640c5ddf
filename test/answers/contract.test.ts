// What every shape of answer must do. A new shape adds its sample here.
import { describe, expect, test } from 'vitest';
import { SHAPES, shapeOf } from '../../lib/answers/index.ts';
import { vote } from '../../lib/answers/vote.ts';
import { InputError } from '../../lib/errors.ts';
import { cellText } from '../../lib/files/row.ts';
import { answer } from '../../lib/procedures/answer.ts';
import { analyse } from '../../lib/stats/analysis.ts';

/** `answers` differ from one another. `json` is the first as the schema asks, and `typed` as a person might. */
const SAMPLES = {
  'one class': {
    settings: { labels: ['card_arrival', 'refund', '1.5'], descriptions: { refund: 'money back' } },
    invalid: { labels: ['a', 'A'] },
    answers: ['card_arrival', 'refund', '1.5'],
    typed: ' Card_Arrival ',
  },
  tags: {
    settings: { labels: ['card', 'refund', 'late, lost'], multiLabel: true },
    invalid: { labels: [], multiLabel: true },
    answers: ['["card","refund"]', '["late, lost"]', '[]', '["refund"]'],
    json: { tags: ['refund', 'card'] },
    typed: 'Refund | card',
  },
  grade: {
    settings: { scale: { min: -1, max: 3 }, descriptions: { 3: 'flawless' } },
    invalid: { scale: { min: 5, max: 1 } },
    answers: ['3', '-1', '0'],
    json: { answer: 3 },
    typed: '3.0',
  },
  fields: {
    settings: {
      schema: { type: 'object', properties: { shop: { type: 'string' }, total: { type: 'number' } } },
    },
    invalid: { schema: { type: 'object', properties: { total: { type: 'money' } } } },
    answers: ['{"shop":"Ana","total":1200.5}', '{"shop":null,"total":3}', '{"shop":"Ana","total":null}'],
    json: { shop: 'Ana', total: 1200.5 },
    typed: '{"Total": "$1,200.50", "shop": " Ana"}',
  },
};
const ALL = { 'one class': shapeOf, ...SHAPES };

describe.each(Object.keys(ALL))('%s', (name) => {
  const { settings, invalid, answers, json, typed } = SAMPLES[name];
  const shape = ALL[name](settings);
  const [first, second] = answers;

  test('it is the shape chosen for its settings', () => {
    expect(shapeOf(settings).prompt).toEqual(shape.prompt);
  });

  test('it refuses settings that make no task, and says where they came from', () => {
    expect(() => shape.check('classes.yaml')).not.toThrow();
    expect(() => ALL[name](invalid).check('classes.yaml')).toThrow(InputError);
    expect(() => ALL[name](invalid).check('classes.yaml')).toThrow(/classes\.yaml/);
  });

  test('it reads what it prints, with or without reasoning, and what its schema asks for', () => {
    for (const one of answers) {
      expect(shape.readReply(shape.print(one))).toBe(one);
      expect(shape.readReply(`Let me think.\n${shape.print(one)}`)).toBe(one);
    }
    expect(json && Object.keys(json)).toEqual(shape.schema?.required);
    expect(shape.readReply(JSON.stringify(json ?? { answer: first }))).toBe(first);
  });

  test('it does not guess', () => {
    for (const reply of ['', 'I cannot tell.']) expect(shape.readReply(reply)).toBeNull();
    expect(answers).not.toContain(shape.readTruth('something else entirely'));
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
    const agreement = (2 + shape.score(second, first)) / 4;
    expect(vote(shape, [second, first, null, first])).toEqual({ answer: first, agreement });
    expect(vote(shape, [null, null])).toEqual({ answer: null, agreement: 0 });
  });

  test('it finds mistakes in just the answers that are not right, and reads its own JSON as a truth', () => {
    for (const truth of answers) {
      expect(shape.readTruth(cellText(shape.toJson(truth)))).toBe(truth);
      for (const given of [...answers, null])
        expect(shape.mistakes(given, truth).length > 0).toBe(given !== truth);
    }
  });

  test('its metric and its scorer are best for right answers', () => {
    const measured = (given) => {
      const scorer = shape.scorer();
      for (const [i, truth] of answers.entries()) scorer.add(truth, given[i]);
      const rows = answers.map((truth) => ({ key: truth, text: '', truth }));
      const repeat = given.map((output, i) => ({ output, right: shape.score(output, answers[i]) === 1 }));
      const cell = { id: '', dataset: '', method: '', ...shape.metric, rows, repeats: [repeat], cost: {} };
      const { score, accuracy } = scorer.scores();
      expect(analyse([cell]).cells[0].score).toBeCloseTo(score, 12);
      return [score, accuracy];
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
    expect(asked.map((messages) => messages.at(-1).content)).toEqual([
      'Text: a text',
      expect.stringContaining(shape.prompt.followUp),
    ]);
  });
});
