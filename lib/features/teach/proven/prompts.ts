import { group, rollups, sort } from 'd3-array';
import { shapeOf } from '../../../answers/index.ts';
import type { Shape } from '../../../answers/shape.ts';
import type { Task } from '../../../answers/task.ts';
import type { Message } from '../../../models/chat.ts';
import type { Example } from '../../../procedures/procedure.ts';
import { describeTask, excerpt, user } from '../../../procedures/prompt.ts';
import { oneLine } from '../../../text/layout.ts';
import type { Miss } from '../loop/fresh-errors.ts';
import { type Mistake, TEACHER } from '../loop/steps-prompts.ts';

const withTruth = ({ noun }: Shape, { text, label }: Example) =>
  `Text: ${excerpt(text)}\nRight ${noun}: ${label}`;

/** Rows of a class are listed under its name, and the teacher reads so many that it reads less of each. */
export const studyLine = (shape: Shape, row: Example): string =>
  shape.choices ? `- ${oneLine(row.text, 500)}` : withTruth(shape, row);

const CONFUSIONS_SHOWN = 15;

const capital = (word: string) => word.charAt(0).toUpperCase() + word.slice(1);

export interface StudyRequest {
  /** All of the task's classes, or one group of them. */
  classes: string[];
  rows: Example[];
  misses: Miss[];
  mostCharacters: number;
  /** Why the first try was of no use. */
  fault?: string;
}

export function studyMessages(
  task: Task,
  { classes, rows, misses, mostCharacters, fault }: StudyRequest,
): Message[] {
  const shape = shapeOf(task);
  const { noun, choices, strata } = shape;
  const lines = (some: Example[] = []) => some.map((row) => studyLine(shape, row));
  const byClass = group(rows, ({ label }) => label);
  const listed = choices
    ? classes.map((label) => [`${capital(noun)} ${label}:`, ...lines(byClass.get(label))].join('\n'))
    : lines(rows);
  const mistakes = rollups(
    misses.flatMap(({ label, prediction }) => shape.mistakes(prediction, label)),
    ({ length }) => length,
    ({ kind }) => kind,
  );
  const confusions = sort(mistakes, ([, count]) => -count).slice(0, CONFUSIONS_SHOWN);
  const part = classes.length < strata.length;
  const aim = choices
    ? `Say what marks each ${noun} in these rows, and how to decide between those that are alike. Put each step on one line, spell the classes exactly,`
    : `Say how each of the ${noun} is found in these rows, and what is easily mistaken for it. Put each step on one line, spell the ${noun} exactly,`;
  return [
    TEACHER,
    user(
      describeTask(task),
      part
        ? 'The other classes get their own steps. Write only those that tell apart the classes below.'
        : '',
      `Study these labelled rows. The labels define the ${choices ? 'classes' : noun}, even where the names suggest something else.`,
      ...listed,
      confusions.length > 0
        ? `With no steps, the student made these mistakes:\n${confusions.map(([mistake, count]) => `- ${mistake}: ${count}`).join('\n')}`
        : '',
      `Write steps that lead a small model to the right ${noun}. ${aim} and use at most ${mostCharacters} characters in all. Do not quote a row. Reply with the numbered list of steps and nothing else.`,
      fault ? `Your last reply was of no use. ${fault} Write a few short steps, starting with "1."` : '',
    ),
  ];
}

export function groupMessages(
  task: Task,
  { steps, example, prediction, reasoning, others = [], memory }: Mistake,
): Message[] {
  const shape = shapeOf(task);
  const shown = (row: Example) => withTruth(shape, row);
  const answered = ({ prediction, label }: Miss) => {
    const given = `The student answered: ${excerpt(prediction ?? `no ${shape.noun}`)}`;
    const faults = shape
      .mistakes(prediction, label)
      .map(({ kind, detail }) => (detail ? `${kind} (${detail})` : kind));
    return shape.choices ? given : `${given}\nIts mistakes: ${excerpt(faults.join('; '))}`;
  };
  const wrong = [{ ...example, prediction }, ...others.filter(({ right }) => !right)];
  const right = others.filter((row) => row.right);
  const earlier = memory.map(({ analysis, gain = 0 }, i) => {
    return `Attempt ${i + 1}: you found this, but your edits got ${gain < 0 ? 'fewer' : 'no more'} rows right, so they were undone:\n${excerpt(analysis)}`;
  });
  return [
    TEACHER,
    user(
      describeTask(task),
      `Current steps:\n${steps}`,
      ...wrong.map((row) => `${shown(row)}\n${answered(row)}`),
      reasoning.includes('\n') ? `Its reasoning on the first:\n${excerpt(reasoning)}` : '',
      right.length > 0 ? 'It got these right, and they must stay right:' : '',
      ...right.map(shown),
      ...earlier,
      'In two or three sentences, say what the mistakes have in common and what the steps lack. If a label looks wrong to you, say so rather than teach it.',
    ),
  ];
}

export const EDIT_REQUEST = `Now revise the steps, changing as little as will do. Reply only with edits, one to a line, which use the steps' present numbers:
REPLACE 3: the new text of step 3
ADD AFTER 3: the text of a new step (after 0 puts it first)
DELETE 3
The steps must hold for any text of this task, so do not quote or mention an example.`;
