import type { Message } from '../../../models/chat.ts';
import type { Example } from '../../../procedures/procedure.ts';
import { excerpt, user } from '../../../procedures/prompt.ts';
import { FULL_LANGUAGE } from '../../solve/language.ts';
import { SCRIPT_ONLY } from '../../solve/prompts.ts';
import type { Mistake } from './steps-prompts.ts';

export const DEFAULT_SCRIPT_TASK = 'Answer the query.';

const TEACHER: Message = {
  role: 'system',
  content: `You are a teacher. You write one LWT script that a weaker model, the student, runs on every query of a task.\n\n${FULL_LANGUAGE}`,
};

/** Of another task, to show the form alone, so that users need bring no script. */
const FORM = `A script for another task, counting the questions in a text:
(0)=SPLIT({(input)}, "sentences")
(1)=EACH({(0)}, "Is this a question? Sentence: {(item)}", as="yes/no")
(2)=COUNT({(1)}, "yes")`;

const SCRIPT_FORM = `It must work for any query of this task, so read the query as {(input)} and quote no example. The last step must give the answer alone, in the form shown. ${SCRIPT_ONLY}`;

const solved = ({ text, label }: Example) => `Query: ${excerpt(text)}\nRight answer: ${label}`;

/** `fault` is why the first try was of no use. */
export function initialScriptMessages(task: string, examples: Example[], fault?: string): Message[] {
  const again = fault ? `An earlier script of yours could not be used:\n${fault}` : '';
  return [
    TEACHER,
    user(FORM, `Task: ${task}`, ...examples.map(solved), again, `Write the script. ${SCRIPT_FORM}`),
  ];
}

/** The mistake's `reasoning` is the output of each node. */
export function scriptAnalysisMessages(
  task: string,
  { steps, example, reasoning, memory }: Mistake,
): Message[] {
  const earlier = memory.map(
    ({ analysis, prediction }, i) =>
      `Attempt ${i + 1}: you found this, and after your revision the script gave ${excerpt(prediction ?? 'no answer')}:\n${excerpt(analysis)}`,
  );
  return [
    TEACHER,
    user(
      `Task: ${task}`,
      `Current script:\n${steps}`,
      solved(example),
      ...earlier,
      `What each step gave:\n${reasoning}`,
      'In two or three sentences, name the first step whose output is wrong and say why.',
    ),
  ];
}

export const SCRIPT_REVISIONS = [
  'Change only that step.',
  'Split that step into simpler ones, and keep the others word for word.',
  'Rewrite the script so that exact steps do as much of the work as they can.',
].map((how) => `Now revise the script. ${how} ${SCRIPT_FORM}`);

export function directAnswerMessages(task: string, query: string): Message[] {
  return [
    user(
      `Task: ${task}`,
      `Query: ${query}`,
      'Work it out, and end with one line, "Answer: " and the answer.',
    ),
  ];
}

/** A taught script is meant to be read, and one this long has stopped being general. */
export const SCRIPT_CHARACTERS = 12_000;

const TRACE_CHARACTERS = 8000;

/** A row's node outputs, as the teacher reads them: the first wrong step matters, so a long trace loses its end. */
export function traceOf(
  nodes: { step: number; output: string | null; error?: string }[],
  warning = '',
): string {
  const lines = nodes.map(
    ({ step, output, error }) => `(${step}) ${error ? `failed: ${error}` : `gave: ${excerpt(output ?? '')}`}`,
  );
  return `${lines
    .join('\n')
    .slice(0, TRACE_CHARACTERS)
    .replace(/[\ud800-\udbff]$/, '')}\n${warning}`.trim();
}
