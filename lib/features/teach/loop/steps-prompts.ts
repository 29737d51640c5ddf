import type { Task } from '../../../answers/task.ts';
import type { Message } from '../../../models/chat.ts';
import type { Example } from '../../../procedures/procedure.ts';
import { describeTask, excerpt, user } from '../../../procedures/prompt.ts';

/** One earlier try at a hard example, as the teacher remembers it. */
interface Memory {
  analysis: string;
  prediction: string | null;
  /** For a group: how many more of its rows that attempt's revision got right. */
  gain?: number;
}

export interface Mistake {
  steps: string;
  example: Example;
  reasoning: string;
  prediction: string | null;
  /** This example's earlier attempts. Other examples' are left out, or the prompt would grow without bound. */
  memory: Memory[];
  /** The other rows of the example's group, as the student answers them now. */
  others?: (Example & { prediction: string | null; right: boolean })[];
}

/** The teacher's output caps, in tokens. */
export const TEACHER_TOKENS = { analysis: 1024, steps: 2048 } as const;

export const TEACHER: Message = {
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
      describeTask(task),
      shown.length > 0 ? 'The student got these wrong:' : '',
      ...shown,
      `Write a few short, general steps that lead to the right class and tell the classes apart. ${STEPS_FORM}`,
      again ? 'Write at most four steps, each one short sentence, starting with "1."' : '',
    ),
  ];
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
      describeTask(task),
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
