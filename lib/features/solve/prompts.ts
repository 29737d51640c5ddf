import { contextFor, type PlannerTask } from '../../lwt/task.ts';
import type { Message } from '../../models/chat.ts';
import { user } from '../../procedures/prompt.ts';
import { figure } from '../../text/layout.ts';
import { FULL_LANGUAGE, PAPER_LANGUAGE } from './language.ts';

/** `knot` is the paper exactly. `default` has the whole language. */
export type SolveMethod = 'knot' | 'default';

/**
 * A part of the prompts, numbered as in the paper's ablations. In extraction: 1 context, 2 elementary commands,
 * 3 restriction commands. In translation: 4 context, 5 the description of LWT, 6 the example. The default
 * method shows 5 and 6 in extraction too.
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

/** A script for any length needs only the query's form, so the planner is not paid to read a whole document. */
const SHOWN = { whole: 12_000, start: 6000, end: 2000 };

const ELEMENTARY = 'Make each step as easy as possible. Number the steps Step0, Step1, Step2, one to a line.';

const RESTRICTIONS: Record<SolveMethod, string> = {
  knot: 'Use no loops: write out every step. Name the elements of the query by position; do not copy them.',
  default:
    'The plan must work for any query of this kind, of any length, so do not copy or count its elements. ' +
    'Each of its steps must be one step of the script.',
};

export const SCRIPT_ONLY = 'Reply with the script and nothing else.';

function queryOf({ query, method }: Planning): string {
  const characters = method === 'knot' || query.length <= SHOWN.whole ? [] : [...query];
  if (characters.length <= SHOWN.whole) return tagged('query', query);
  const gap = `\n[${figure(characters.length - SHOWN.start - SHOWN.end)} more characters, which the script will get]\n`;
  return tagged(
    'query',
    [...characters.slice(0, SHOWN.start), gap, ...characters.slice(-SHOWN.end)].join(''),
  );
}

/** What a script may use. The example comes last, where a small model heeds it most. */
function languageOf({ task, method, omit = [] }: Planning) {
  const example = method === 'knot' ? task.example : (task.fullExample ?? task.example);
  return [
    !omit.includes(5) && (method === 'knot' ? PAPER_LANGUAGE : FULL_LANGUAGE),
    !omit.includes(6) && `An example script:\n${example}`,
  ];
}

/** Asks the planner for a plan in prose. */
export function extractionMessages(planning: Planning): Message[] {
  const { task, method, omit = [] } = planning;
  return [
    user(
      !omit.includes(1) && `Task: ${contextFor(task, method)}`,
      queryOf(planning),
      ...(method === 'knot' ? [] : languageOf(planning)),
      'Write a short plan for solving the query. Do not carry it out.',
      !omit.includes(2) && ELEMENTARY,
      !omit.includes(3) && RESTRICTIONS[method],
    ),
  ];
}

/** Asks the planner to turn its plan into a script. */
export function translationMessages(planning: Planning & { plan: string }): Message[] {
  const { task, plan, method, omit = [] } = planning;
  return [
    user(
      !omit.includes(4) && `Task: ${contextFor(task, method)}`,
      queryOf(planning),
      tagged('plan', plan),
      ...languageOf(planning),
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
