import type { Message } from '../models/chat.ts';

export interface Task {
  /** What to decide, in the user's words. */
  task: string;
  labels: string[];
  /** What some or all of the classes mean. */
  descriptions?: Record<string, string>;
}

export interface Example {
  text: string;
  label: string;
}

/** A solved example in the student's prompt. */
export interface Demonstration extends Example {
  explanation?: string;
}

/** One earlier try at a hard example, as the teacher remembers it. */
export interface Memory {
  analysis: string;
  prediction: string | null;
}

export const DEFAULT_TASK = 'Classify the text.';

/** In place of steps, this asks the student to find its own way: the paper's Auto. */
export const AUTO = 'Think step by step.';

/** Output caps, in tokens. */
export const REPLY_TOKENS = { label: 256, reasoning: 1024, analysis: 1024, steps: 2048 } as const;

/** The teacher reads the start of a long text: with one example a class, its prompt would otherwise have no bound. */
const EXCERPT_CHARACTERS = 2000;

export function excerpt(text: string): string {
  if (text.length <= EXCERPT_CHARACTERS) return text;
  return `${text.slice(0, EXCERPT_CHARACTERS).replace(/[\ud800-\udbff]$/, '')} […]`;
}

export const user = (...parts: string[]): Message => ({
  role: 'user',
  content: parts.filter(Boolean).join('\n\n'),
});

function describe({ task, labels, descriptions = {} }: Task): string {
  const line = (label: string) =>
    Object.hasOwn(descriptions, label) ? `- ${label}: ${descriptions[label]}` : `- ${label}`;
  return `Task: ${task}\nClasses:\n${labels.map(line).join('\n')}`;
}

function instructions(task: Task, steps: string | undefined): Message {
  const answer = 'one line, "Answer: " and the name of one class.';
  const way = steps === AUTO ? AUTO : `Follow these steps:\n${steps}\n\nGive your reasoning briefly.`;
  return {
    role: 'system',
    content: `${describe(task)}\n\n${steps ? `${way} End with` : 'Reply with'} ${answer}`,
  };
}

/** The student's prompt: plain without `steps`. The text comes last, so that providers can cache the rest. */
export function studentMessages(
  task: Task,
  steps: string | undefined,
  text: string,
  shown: Demonstration[] = [],
): Message[] {
  const turns = shown.flatMap(({ text, label, explanation }): Message[] => [
    user(`Text: ${excerpt(text)}`),
    { role: 'assistant', content: `${explanation ? `${explanation}\n` : ''}Answer: ${label}` },
  ]);
  return [instructions(task, steps), ...turns, user(`Text: ${text}`)];
}

/** Has the student reason its way to a label that it is told. */
export function explanationMessages(
  task: Task,
  steps: string | undefined,
  { text, label }: Example,
): Message[] {
  return [
    instructions(task, steps),
    user(`Text: ${excerpt(text)}`, `The right class is ${label}. Give the reasoning that leads to it.`),
  ];
}

export function followUpMessages(asked: Message[], reply: string, task: Task): Message[] {
  const question = user(
    `Which class is it? Reply with one of these names and nothing else: ${task.labels.join(', ')}`,
  );
  return [...asked, { role: 'assistant', content: reply || '…' }, question];
}

const TEACHER: Message = {
  role: 'system',
  content:
    'You are a teacher. You write thinking steps that a weaker model, the student, follows to classify texts.',
};

const STEPS_FORM =
  'The steps must hold for any text of this task, so do not quote or mention an example. Reply with the numbered list of steps and nothing else.';

/** `again` is for a second try, after a reply that was cut off or held no steps. */
export function initialStepsMessages(task: Task, examples: Example[], again: boolean): Message[] {
  const shown = examples.map(({ text, label }) => `Text: ${excerpt(text)}\nRight class: ${label}`);
  return [
    TEACHER,
    user(
      describe(task),
      shown.length > 0 ? 'The student got these wrong:' : '',
      ...shown,
      `Write a few short, general steps that lead to the right class and tell the classes apart. ${STEPS_FORM}`,
      again ? 'Write at most four steps, each one short sentence, starting with "1."' : '',
    ),
  ];
}

export interface Mistake {
  steps: string;
  example: Example;
  reasoning: string;
  prediction: string | null;
  /** This example's earlier attempts. Other examples' are left out, or the prompt would grow without bound. */
  memory: Memory[];
}

export function analysisMessages(
  task: Task,
  { steps, example, reasoning, prediction, memory }: Mistake,
): Message[] {
  const earlier = memory.map(
    (attempt, i) =>
      `Attempt ${i + 1}: you found this, and after your revision the student answered ${attempt.prediction ?? 'no class'}:\n${excerpt(attempt.analysis)}`,
  );
  return [
    TEACHER,
    user(
      describe(task),
      `Current steps:\n${steps}`,
      `Text: ${excerpt(example.text)}\nRight class: ${example.label}`,
      ...earlier,
      `The student answered ${prediction ?? 'no class'}, reasoning:\n${excerpt(reasoning)}`,
      'In two or three sentences, say where the reasoning went wrong and what the steps lack.',
    ),
  ];
}

/** Each candidate is asked for in its own way, so that they can differ at temperature 0. */
export const REVISIONS = [
  'Change only the step that misled the student.',
  'Add one step that tells the confused classes apart, and keep the others.',
  'Rewrite the steps more clearly, with the deciding question first.',
].map((how) => `Now revise the steps. ${how} ${STEPS_FORM}`);

export function revisionMessages(asked: Message[], analysis: string, revision: string): Message[] {
  return [...asked, { role: 'assistant', content: analysis || '…' }, user(revision)];
}
