import { listOf } from '../../files/row.ts';
import { checkClasses, classFinder, classLines } from '../classes.ts';
import { objectSchema, printJson } from '../json-reply.ts';
import { ONE_STRATUM, type Shape } from '../shape.ts';
import type { ShapeSettings } from '../task.ts';
import { namesInCell, namesInReply } from './read-tags.ts';
import { f1Of, overlapOf, tagScorer, tagSums, tagsIn } from './tag-scores.ts';

const FORM = '{"tags": ["…"]}';

/** The answer is any number of the task's classes, or none. */
export function tags({ multiLabel, labels = [], descriptions }: ShapeSettings): Shape | undefined {
  if (!multiLabel) return undefined;
  const find = classFinder(labels);
  const strangersIn = (names: string[]) => names.filter((name) => find(name) === undefined);
  /** A truth keeps a tag that is no class, so that it counts as missed. */
  function spell(names: string[]): string {
    const known = new Set(names.map(find));
    return JSON.stringify([...labels.filter((label) => known.has(label)), ...new Set(strangersIn(names))]);
  }

  return {
    check: (where) => checkClasses(labels, where, 1),
    noun: 'tags',
    prompt: {
      options: `Tags, of which any number may apply:\n${classLines({ labels, descriptions })}`,
      format: `one line of JSON that lists every tag that applies, as in ${FORM}. If none does, the list is empty.`,
      followUp: `Which tags apply? Reply with ${FORM} and nothing else, using only these names: ${labels.join(', ')}`,
    },
    schema: objectSchema({ tags: { type: 'array', items: { type: 'string', enum: labels } } }),
    tokens: { likely: 20, most: Math.min(1024, Math.max(256, 6 * labels.length)) },
    print: (answer) => printJson({ tags: tagsIn(answer) }),
    toJson: tagsIn,

    readReply(reply) {
      const names = namesInReply(reply, find);
      return names && strangersIn(names).length === 0 ? spell(names) : null;
    },
    whyUnread(reply) {
      const strangers = strangersIn(namesInReply(reply, find) ?? []).slice(0, 3);
      return strangers.length > 0 ? `These are not tags: ${listOf(strangers)}.` : undefined;
    },
    inFile: {
      names: ['tags', 'classes', 'intents', 'categories', 'topics'],
      nested: { form: 'a list of tags', classesIn: (cell) => namesInCell(cell, find), none: '[]' },
    },
    readTruth(label) {
      const names = namesInCell(label, find);
      return names && spell(names);
    },

    score: (answer, truth) => (answer === null ? 0 : f1Of(overlapOf(answer, truth))),
    mistakes(answer, truth) {
      if (answer === null) return [{ kind: 'no readable answer' }];
      const [given, wanted] = [tagsIn(answer), tagsIn(truth)];
      return [
        ...wanted.filter((tag) => !given.includes(tag)).map((tag) => ({ kind: `missed the tag ${tag}` })),
        ...given
          .filter((tag) => !wanted.includes(tag))
          .map((tag) => ({ kind: `wrongly gave the tag ${tag}` })),
      ];
    },
    ...ONE_STRATUM,
    metric: { measure: 'micro-f1', sums: tagSums(labels) },
    scorer: () => tagScorer(labels),
  };
}
