import type { PlannerTask } from '../../lwt/task.ts';
import type { Message } from '../../models/chat.ts';
import { user } from '../../procedures/prompt.ts';

/** `knot` is the paper exactly. `default` has the whole language. */
export type SolveMethod = 'knot' | 'default';

/**
 * A part of the prompts, numbered as in the paper's ablations. In extraction: 1 context, 2 elementary commands,
 * 3 restriction commands. In translation: 4 context, 5 the description of LWT, 6 the example.
 */
export type PromptPart = 1 | 2 | 3 | 4 | 5 | 6;

interface Planning {
  task: PlannerTask;
  query: string;
  method: SolveMethod;
  omit?: readonly PromptPart[];
}

/** A script that failed, and the message that said why. */
export interface FailedScript {
  script: string;
  fault: string;
}

/** Output caps, in tokens. A script in the paper's form for 128 items takes about 5,000. */
export const PLANNER_TOKENS = { plan: 4096, script: 8192 } as const;

const ELEMENTARY = 'Make each step as easy as possible. Number the steps Step0, Step1, Step2, one to a line.';

const RESTRICTIONS: Record<SolveMethod, string> = {
  knot: 'Use no loops: write out every step. Name the elements of the query by position; do not copy them.',
  default:
    'The plan must work for any query of this kind, of any length, so do not copy or count its elements. ' +
    'To treat every item of a list alike, write one step that says "for each item". ' +
    'Splitting, joining, counting and arithmetic are done exactly by a program, in one step each.',
};

const PAPER_LANGUAGE = `A script has one step on each line, numbered from (0):
(n)=LLM("instruction") sends the instruction to a model, which sees nothing else.
Inside a step, {(input)} is the query and {(2)} is the output of the earlier step (2).
If that output is a list, {(2)}[0] is its first item and {(2)}[-1] its last. Write indexes in digits.
The output of the last step is the answer. Write out every step, never "...".`;

export const LANGUAGE: Record<SolveMethod, string> = {
  knot: PAPER_LANGUAGE,
  default: `${PAPER_LANGUAGE}
There are six more kinds of step, which cannot be nested:
EACH({(0)}, "instruction about {(item)}") asks the model once for each item and gives the list of replies.
SPLIT({(input)}, ";") gives a list. In place of ";" you may write "sentences", "lines", "words" or "characters".
JOIN({(0)}, ", ") gives the items as one text.
FLATTEN({(0)}) makes one list of a list of lists.
COUNT({(0)}) counts the items. COUNT({(0)}, "yes") counts those equal to yes.
CALC("({(0)} + {(1)}) / 2") does exact arithmetic: + - * / round(x, 2) floor(x) mod(x, y) sum(list).
Prefer these to LLM steps, so that the script works unchanged on a query of any length.`,
};

export const SCRIPT_ONLY = 'Reply with the script and nothing else.';

/** Asks the planner for a plan in prose. */
export function extractionMessages({ task, query, method, omit = [] }: Planning): Message[] {
  return [
    user(
      !omit.includes(1) && `Task: ${task.context}`,
      tagged('query', query),
      'Write a short plan for solving the query. Do not carry it out.',
      !omit.includes(2) && ELEMENTARY,
      !omit.includes(3) && RESTRICTIONS[method],
    ),
  ];
}

/** Asks the planner to turn its plan into a script. The example comes last, where a small model heeds it most. */
export function translationMessages(planning: Planning & { plan: string }): Message[] {
  const { task, query, plan, method, omit = [] } = planning;
  const example = method === 'knot' ? task.example : (task.fullExample ?? task.example);
  return [
    user(
      !omit.includes(4) && `Task: ${task.context}`,
      tagged('query', query),
      tagged('plan', plan),
      !omit.includes(5) && LANGUAGE[method],
      !omit.includes(6) && `An example script:\n${example}`,
      `Turn the plan into an LWT script for the query. ${SCRIPT_ONLY}`,
    ),
  ];
}

/** Continues the translation with each failed script and its fault, oldest first. The paper has no repair. */
export function repairMessages(
  repair: Omit<Planning, 'method'> & FailedScript & { plan: string; earlier?: readonly FailedScript[] },
): Message[] {
  return [
    ...translationMessages({ ...repair, method: 'default' }),
    ...[...(repair.earlier ?? []), repair].flatMap(({ script, fault }): Message[] => [
      // Some providers refuse an empty turn.
      { role: 'assistant', content: script.trim() || '(no script)' },
      user(
        `That script failed.\n${fault}`,
        `Write the whole script again with this fixed. Keep the sound steps word for word. ${SCRIPT_ONLY}`,
      ),
    ]),
  ];
}

function tagged(name: string, text: string): string {
  return `<${name}>\n${text}\n</${name}>`;
}
