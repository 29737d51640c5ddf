// A student and a teacher for the default method of teaching, in a world of animals and their topics.
import { classesOf, kindOf, textOf, toyModels } from './fake-models.ts';
import { promptOf } from './fake-provider.ts';

export const ANIMALS = ['ant', 'bee', 'cow'];
const TOPICS = { ant: ['anthill', 'crumbs'], bee: ['honey', 'pollen'], cow: ['meadow', 'butter'] };
const animalOf = (text) =>
  ANIMALS.find((label) => TOPICS[label].some((topic) => text.toLowerCase().includes(topic)));

/** Rows that name no class: only a topic gives it away. The full stop keeps one text from being part of another. */
export const topicRows = (perClass, name = 'row') =>
  Array.from({ length: 3 * perClass }, (_, i) => {
    const label = ANIMALS[i % 3];
    return { text: `${TOPICS[label][Math.floor(i / 3) % 2]} ${name} ${i}.`, label };
  });

export const isStudent = (body) => body.model === 'fake-student';
export const isStudy = (body) => promptOf(body).includes('Study these labelled rows');
export const isAnswering = (body) => ['plain', 'guided'].includes(kindOf(body));

/** The solved examples in a request, in order. */
export const examplesIn = ({ messages }) =>
  messages.flatMap(({ role, content }, i) =>
    role === 'assistant'
      ? { text: messages[i - 1].content.slice('Text: '.length), label: content.slice('Answer: '.length) }
      : [],
  );

/** The student copies its last example, and with none gives the first class. The teacher knows the topics. */
export function copyingModels(body) {
  if (!isAnswering(body)) return toyModels(body);
  return `Answer: ${isStudent(body) ? (examplesIn(body).at(-1)?.label ?? classesOf(body)[0]) : animalOf(textOf(body))}`;
}

/** A completion whose answer has this probability. */
export function withProbability(label, probability) {
  const tokens = [
    ['Answer', -0.7],
    [':', 0],
    [` ${label}`, Math.log(probability)],
  ];
  return Response.json({
    choices: [
      {
        finish_reason: 'stop',
        message: { content: `Answer: ${label}` },
        logprobs: { content: tokens.map(([token, logprob]) => ({ token, logprob })) },
      },
    ],
    usage: { prompt_tokens: 20, completion_tokens: 3 },
  });
}
