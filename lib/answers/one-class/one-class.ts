import { Confusion } from '../../stats/confusion.ts';
import { labelKey } from '../../text/labels.ts';
import { checkClasses, classFinder, classLines } from '../classes.ts';
import { SHORT_ANSWER, type Shape } from '../shape.ts';
import type { ShapeSettings } from '../task.ts';
import { readClass } from './read-label.ts';

const score: Shape['score'] = (answer, truth) =>
  Number(answer === truth || (answer !== null && labelKey(answer) === labelKey(truth)));

/**
 * The answer is exactly one of the task's classes. It has no `schema`: one line is as easy to read, and asking
 * for JSON would make new calls of the replies that users have stored.
 */
export function oneClass({ labels = [], descriptions }: ShapeSettings): Shape {
  return {
    check: (where) => checkClasses(labels, where, 2),
    noun: 'class',
    prompt: {
      options: `Classes:\n${classLines({ labels, descriptions })}`,
      format: 'one line, "Answer: " and the name of one class.',
      followUp: `Which class is it? Reply with one of these names and nothing else: ${labels.join(', ')}`,
    },
    choices: { lead: 'Answer: ', options: labels },
    tokens: SHORT_ANSWER,
    print: (answer) => `Answer: ${answer}`,
    toJson: (answer) => answer,
    readReply: (reply) => readClass(reply, { labels, descriptions }),
    readTruth: classFinder(labels),
    score,
    mistakes: (answer, truth) =>
      score(answer, truth) ? [] : [{ kind: `${truth} taken for ${answer ?? 'no class'}` }],
    strata: labels,
    stratumOf: (truth) => truth,
    metric: { measure: 'macro-f1', labels },
    scorer() {
      const confusion = new Confusion(labels);
      return {
        add: (truth, answer) => confusion.add(truth, answer),
        scores() {
          const scores = confusion.scores();
          return { score: scores.macroF1, metric: 'macro-f1', ...scores };
        },
      };
    },
  };
}
