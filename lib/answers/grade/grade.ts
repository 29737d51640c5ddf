import { InputError } from '../../errors.ts';
import { listOf } from '../../files/row.ts';
import { isObject, type Json } from '../../json.ts';
import { classFinder, classLines } from '../classes.ts';
import { lastJson, objectSchema, statedPart } from '../json-reply.ts';
import { readNumber } from '../read-number.ts';
import { SHORT_ANSWER, type Shape } from '../shape.ts';
import { gradesOf, MOST_GRADES, type Scale, type ShapeSettings } from '../task.ts';
import { gradeOf, gradeScorer, gradeSums } from './grade-scores.ts';

const NAMES = 'grade|score|rating';
/** In prose, a number is the grade only if the words next to it say so: "The answer has 2 errors" gives none. */
const GRADING =
  /\b(?:graded?|score[ds]?|rated?|rating|give|answer)(?: (?:is|of|as|it|this|would|be|(?:\w+ )?an?)){0,5}\W{1,4}\d|\d\**(?: ?\/ ?\d| out of| stars?\b)/i;

/** The one number in a text such as "4", "4/5", "4 out of 5 stars" or "On a scale of 1 to 5, a 4". */
function numberIn(text: string, { min, max }: Scale): number | undefined {
  const scale = new RegExp(
    `(?:/ ?|\\bout of |(?<![\\d.])${min} ?(?:to|-|–|\\.\\.) ?)${max}(?![.,]?\\d)`,
    'g',
  );
  return readNumber(text.replace(scale, ' '));
}

/** The grade under the usual keys, or else under those such as "final_score". They must agree. */
function gradeInObject(object: Record<string, Json>, scale: Scale): number | undefined {
  const under = (key: RegExp) => Object.entries(object).filter(([name]) => key.test(name));
  const usual = under(new RegExp(`^(?:answer|${NAMES})$`, 'i'));
  const grades = (usual.length > 0 ? usual : under(new RegExp(NAMES, 'i'))).flatMap(([, value]) =>
    typeof value === 'object' ? [] : (numberIn(String(value), scale) ?? []),
  );
  return new Set(grades).size === 1 ? grades[0] : undefined;
}

/** A reason may follow the grade, with numbers of its own. */
const gradeOpening = (text: string, scale: Scale) =>
  numberIn(text.split(/\n|[.;] |, (?!\d)| \(| [-–—] (?!\d)| because /)[0] ?? '', scale);

function gradeIn(reply: string, scale: Scale): number | undefined {
  const json = lastJson(reply);
  if (isObject(json)) return gradeInObject(json, scale);
  const answer = statedPart(reply);
  const stated = statedPart(answer, NAMES);
  if (stated !== reply.trim()) {
    // "Answer: 4" may quote the text that is graded, so a grade that is named after it must agree.
    const parts = answer === reply.trim() ? [stated] : [answer, stated];
    const grades = parts.flatMap((part) => gradeOpening(part, scale) ?? []);
    return new Set(grades).size === 1 ? grades[0] : undefined;
  }
  const lines = stated.split('\n');
  const alone = [lines[0], lines.at(-1)].filter((line = '') => /^\W*[\d./ ]+\W*$/.test(line));
  if (alone.length > 0) return numberIn([...new Set(alone)].join(' or '), scale);
  return lines.length === 1 && GRADING.test(stated) ? numberIn(stated, scale) : undefined;
}

/** The answer is a whole number on a scale, and a near miss is better than a far one. */
export function grade({ scale, descriptions }: ShapeSettings): Shape | undefined {
  if (!scale) return undefined;
  const { min, max } = scale;
  const labels = gradesOf(scale);
  const find = classFinder(labels);
  const range = `a whole number from ${min} to ${max}`;
  const readTruth = (label: string) => find(String(numberIn(label, scale)));
  const described = Object.keys(descriptions ?? {});

  return {
    check(where) {
      const invalid = (fault: string) => new InputError('invalid_scale', `${where} ${fault}`);
      if (labels.length < 2)
        throw invalid(
          `has the scale ${min}..${max}. Give 2 to ${MOST_GRADES} grades, lowest first, as in 1..5.`,
        );
      const strangers = described.filter((label) => !labels.includes(label));
      if (strangers.length > 0) throw invalid(`describes ${listOf(strangers)}. Name each grade by ${range}.`);
    },
    noun: 'grade',
    prompt: {
      options: [
        `The grade is ${range}.`,
        classLines({ labels: labels.filter((label) => described.includes(label)), descriptions }),
      ]
        .filter(Boolean)
        .join('\n'),
      format: 'one line, "Answer: " and the grade.',
      followUp: `Which grade is it? Reply with ${range} and nothing else.`,
    },
    schema: objectSchema({ answer: { type: 'integer', enum: labels.map(Number) } }),
    choices: { lead: 'Answer: ', options: labels },
    tokens: SHORT_ANSWER,
    print: (answer) => `Answer: ${answer}`,
    toJson: Number,
    readReply: (reply) => find(String(gradeIn(reply, scale))) ?? null,
    inFile: { kind: 'number', names: ['grade', 'score', 'rating', 'stars'] },
    readTruth,
    meet(given, path) {
      const strangers = given.filter((label) => readTruth(label) === undefined);
      if (strangers.length === 0) return {};
      const message = `${path} has the labels ${listOf(strangers)}, and a grade is ${range}. Round them, or check --scale and --label-column.`;
      throw new InputError('unknown_labels', message);
    },

    score: (answer, truth) =>
      answer === null ? 0 : 1 - Math.abs(gradeOf(answer, truth, scale) - Number(truth)) / (max - min),
    mistakes: (answer, truth) =>
      answer === truth ? [] : [{ kind: `${truth} taken for ${answer ?? 'no grade'}` }],
    strata: labels,
    stratumOf: (truth) => truth,
    metric: { measure: 'quadratic-kappa', sums: gradeSums(scale) },
    scorer: () => gradeScorer(scale),
  };
}
