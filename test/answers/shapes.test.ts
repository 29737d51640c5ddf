// How tags, grades and fields are read from replies and files.
import { describe, expect, test } from 'vitest';
import { shapeOf } from '../../lib/answers/index.ts';
import { readNumber } from '../../lib/answers/read-number.ts';
import { answer } from '../../lib/procedures/answer.ts';

const read = (shape, reply) => {
  const text = shape.readReply(reply);
  return text === null ? null : shape.toJson(text);
};
const fields = (properties, more = {}) => shapeOf({ schema: { type: 'object', properties, ...more } });
const one = (field) => fields({ value: field }, { required: ['value'] });

describe('tags', () => {
  const shape = shapeOf({ labels: ['card', 'refund', 'lost and found', 'fees, rates'], multiLabel: true });

  test.each([
    ['Answer: refund, card', ['card', 'refund']],
    ['It is about a card.\n**Answer:** Card and refund.', ['card', 'refund']],
    ['Tags:\n- card\n- lost and found', ['card', 'lost and found']],
    ['```json\n["refund", "refund"]\n```', ['refund']],
    ['{"labels": ["fees, rates"]}', ['fees, rates']],
    ['{"card": true, "refund": false}', ['card']],
    ['Answer: none', []],
    ['Answer: []', []],
    ['Answer:', null],
    ['Answer: card, loans', null],
    ['It is not about a card.', null],
    ['Answer: card, not refund', null],
    ['I would not say ["card"] here.', null],
    ['It is not about a refund.\nTags: card', ['card']],
    ['{"Topics": ["card"]}', ['card']],
    ['Tags: card\nExcluded tags: refund', null],
    ['Not applicable: ["card"]', null],
    ['["card"] does not apply', null],
    ['{"excluded_tags": ["card"]}', null],
    ['{"errors": []}', null],
    ['{"error": false}', null],
  ])('the reply %j is %j', (reply, tags) => expect(read(shape, reply)).toEqual(tags));

  test.each(['refund;card', 'card | Refund', 'card, refund', '["refund","card"]', "['card', 'refund']"])(
    'the label %j is two tags',
    (label) => expect(shape.readTruth(label)).toBe('["card","refund"]'),
  );

  test('a class keeps its comma, and a tag that is no class counts as missed', () => {
    expect(shape.readTruth('fees, rates; card')).toBe('["card","fees, rates"]');
    expect(shape.score('["card"]', shape.readTruth('card;loans'))).toBeCloseTo(2 / 3);
  });
});

describe('a grade', () => {
  const shape = shapeOf({ scale: { min: 1, max: 5 } });

  test.each([
    ['4', 4],
    ['Answer: 4/5', 4],
    ['It has 2 errors.\nAnswer: 3, since 2 of them are small', 3],
    ['**Score:** 5 out of 5', 5],
    ['On a scale of 1 to 5, I give it a 2.', 2],
    ['{"grade": 4.0}', 4],
    ['It has 2 errors.', null],
    ['Answer: 3 or 4', null],
    ['Answer: 3-4', null],
    ['Answer: 3.5', null],
    ['Answer: 7', null],
    ['Answer: 4/10', null],
    ['Answer: not 5', null],
    ['Fluency score: 5\nAccuracy score: 2\nAnswer: 3', 3],
    ['Answer: the essay is thin.\nGrade: 2', 2],
    ['I would give this essay a **4**.', 4],
    ['{"final_score": 2, "errors": 3}', 2],
    ['The answer has 2 errors.', null],
    ['The student gives 3 examples.', null],
    ["The student's answer: 4.\nGrade: 1", null],
    ['Answer: 4, 5', null],
    ['{"errors": 2}', null],
    ['{"answer": "2", "score": 4}', null],
  ])('the reply %j is %j', (reply, grade) => expect(read(shape, reply)).toBe(grade));

  test('a grade under zero keeps its sign in bold', () => {
    expect(read(shapeOf({ scale: { min: -2, max: 2 } }), 'Answer: **-2**')).toBe(-2);
  });

  test('no answer counts as the farthest grade', () => {
    const scorer = shape.scorer();
    for (const truth of ['2', '5']) scorer.add(truth, null);
    expect(scorer.scores()).toMatchObject({ meanAbsoluteError: 3.5, accuracy: 0 });
  });
});

test.each([
  ['$2,400', 2400],
  ['RM 1,234.50', 1234.5],
  ['RM.5', 5],
  ['1.234,50 €', 1234.5],
  ['1 234,5', 1234.5],
  ['12,50', 12.5],
  ['0,125', 0.125],
  ['1,23,456', 123456],
  ['-$5', -5],
  ['($5.00)', -5],
  ['5.00-', -5],
  ['.5', 0.5],
  ['About 12 apples.', 12],
  ['**-5**', -5],
  ['x=-5', -5],
  ['–5', -5],
  ['- 5', 5],
  ['COVID-19', undefined],
  ['10²', undefined],
  ['Sorry, step 2 failed', undefined],
  ['2 million', undefined],
  ['1.2k', undefined],
  ['3 to 4', undefined],
  ['more than 5', undefined],
  ['1,2,3', undefined],
  ['12345678901234567890', undefined],
])('the number in %j is %j', (text, number) => expect(readNumber(text)).toBe(number));

describe('fields', () => {
  const date = { type: 'string', format: 'date' };

  test.each([
    [date, '28/04/2018', '2018-04-28'],
    [date, 'April 28th, 2018', '2018-04-28'],
    [date, '28-APR-18', '2018-04-28'],
    [date, '2018-04-28T10:00:00Z', '2018-04-28'],
    [date, '03/04/2018', '03/04/2018'],
    [date, '30/02/2018', null],
    [{ type: 'boolean' }, 'Yes, it does.', true],
    [{ type: 'boolean' }, 'No one knows.', null],
    [{ type: 'integer' }, '2.5', null],
    [{ type: 'number', maximum: 10 }, '11', null],
    [{ enum: ['EUR', 'none'] }, '{"Value": "None"}', 'none'],
    [{ type: 'string', pattern: '^(a+)+$' }, `{"value": "${'a'.repeat(60)}!"}`, null],
    [{ type: 'array', items: { type: 'number' } }, '$2,400, $75', [2400, 75]],
    [{ type: 'array', items: { type: 'string' } }, 'Sorry, I cannot say.', null],
    [{ type: 'array' }, 'Ann, Bob', ['Ann', 'Bob']],
    [{ type: 'array' }, '- Ann\n- Dr. No.', ['Ann', 'Dr. No.']],
    [{ type: 'array' }, 'They are: ["Not me"]', ['Not me']],
    [{ type: 'array' }, 'None', []],
    [{ type: 'array' }, 'unknown', null],
    [{ type: 'array' }, 'No names are mentioned', null],
    [{ type: 'array' }, '无法确定。', null],
    [{ type: 'array' }, '- Ann\n- Bob\nHope this helps', null],
    [{ type: 'array' }, 'I found nothing, see [1]', null],
    [{ type: 'array' }, '["Ann", "Bob"', null],
    [{ type: 'array' }, '{"value": "I do not know"}', null],
    [{ type: 'number' }, 'The total for the meal is RM 12.50.', 12.5],
    [{ type: 'number' }, 'The price is missing from line 3.', null],
    [{ type: 'number' }, '第3行没有价格', null],
    [{ type: 'boolean' }, 'No, I cannot tell.', null],
    [{ type: 'boolean' }, '-1', null],
    [{ type: 'string', pattern: '^\\p{L}+$' }, '{"value": "Zoë"}', 'Zoë'],
    [{ type: 'string', pattern: '^a\\-b$' }, '{"value": "a-b"}', 'a-b'],
  ])('a value of %j written as %j is %j', (field, reply, value) => {
    expect(read(one(field), reply)?.value ?? null).toEqual(value);
  });

  test('each is scored on its own, whatever its case, spacing, spelling or order', () => {
    const shape = fields({
      shop: { type: 'string' },
      day: date,
      total: { type: 'number' },
      items: { type: 'array' },
    });
    const truth = shape.readTruth(
      '{"shop":"Ana & Co., Ltd","day":"16 APR 2018","total":"$8.20","items":"tea; rice"}',
    );
    const given = (total) =>
      shape.readReply(`{"shop":"ANA&CO.,LTD","day":"2018-04-16","total":${total},"items":["Rice","tea"]}`);
    expect([shape.score(given(8.2), truth), shape.score(given(820), truth)]).toEqual([1, 0.75]);
    expect(shape.mistakes(given(820), truth)).toEqual([{ kind: 'wrong total', detail: '820 for 8.2' }]);
  });

  test("the file's other dates decide which day 03/04/2018 is", () => {
    const schema = { properties: { day: date } };
    const { settings } = shapeOf({ schema }).meet(
      ['{"day":"28/04/2018"}', '{"day":"03/04/2018"}'],
      'rows.csv',
    );
    const { score } = shapeOf({ schema, ...settings });
    const scores = ['2018-04-03', '2018-03-04'].map((day) =>
      score(`{"day":"${day}"}`, '{"day":"03/04/2018"}'),
    );
    expect(scores).toEqual([1, 0]);
  });

  test('a schema as Pydantic writes it is read, and sent in the strict form', () => {
    const shape = fields(
      {
        kind: { $ref: '#/$defs/Kind' },
        note: { anyOf: [{ type: 'string' }, { type: 'null' }], default: null },
      },
      { required: ['kind'], $defs: { Kind: { enum: ['a', 'b'], type: 'string' } } },
    );
    expect(shape.schema).toEqual({
      type: 'object',
      properties: {
        kind: { type: 'string', enum: ['a', 'b'] },
        note: { anyOf: [{ type: 'string' }, { type: 'null' }] },
      },
      required: ['kind', 'note'],
      additionalProperties: false,
    });
  });

  test('an enum of numbers that states no type is asked for as a number', () => {
    expect(one({ enum: [1, 2] }).schema.properties.value).toEqual({ type: 'number', enum: [1, 2] });
  });

  const nested = (depth) => Array.from({ length: depth }).reduce((items) => ({ type: 'array', items }), date);
  const many = Object.fromEntries(Array.from({ length: 101 }, (_, i) => [`f${i}`, date]));
  test.each([
    ['nests more than 4 deep', { a: nested(100_000) }],
    ['has more than 100 fields', many],
    ['is longer than 50,000', { a: { ...date, title: 'x'.repeat(50_000) } }],
    ['too many or circular', { a: { $ref: '#/$defs/Self' } }],
    ['not in its own $defs', { a: { $ref: 'https://example.com/a.json' } }],
    ['uses "oneOf"', { a: { oneOf: [date] } }],
    ['needs one type', { a: {} }],
  ])('a schema that %s is refused', (cause, properties) => {
    expect(() => fields(properties, { $defs: { Self: { $ref: '#/$defs/Self' } } }).check('s.json')).toThrow(
      cause,
    );
  });

  test('a reply that breaks the schema is asked for once more, with the reason', async () => {
    const schema = {
      properties: { total: { type: 'number' }, shop: { type: 'string' } },
      required: ['shop'],
    };
    const asked = [];
    const ask = async (_, question) => ({ text: asked.push(question) && '{"total": "a lot"}' });
    expect(await answer({ task: 'Read.', schema }, 'text', ask)).toMatchObject({ prediction: null });
    expect(asked.map((question) => question.schema.required)).toEqual([
      ['total', 'shop'],
      ['total', 'shop'],
    ]);
    expect(asked[1].messages.at(-1).content).toContain(
      '"total" is "a lot", which is not a number. "shop" is missing.',
    );
  });
});
