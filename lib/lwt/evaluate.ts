import { type AnswerType, answerTypeOf } from './answer-type.ts';
import type { Guard } from './branches.ts';
import { holds } from './calc.ts';
import { StepError, ValueFault } from './errors.ts';
import { EXACT_STEPS } from './exact.ts';
import { LIMITS, limit } from './limits.ts';
import { stepsIn, templatesOf } from './references.ts';
import type { Step } from './script.ts';
import { printItems } from './structures.ts';
import { checkSize, itemsOf, render, resolve, type Scope } from './values.ts';

/** False if the step's branch is not taken, or if it reads a step that gave no output. */
export function shouldRun(step: Step, guards: Guard[], scope: Scope): boolean {
  const hasAll = (steps: number[]) => steps.every((number) => scope.outputs.has(number));
  const verdict = (condition: Guard['condition']) => {
    try {
      return holds(condition, scope);
    } catch (error) {
      // Neither branch runs, and the IF itself reports the fault.
      if (error instanceof ValueFault) return undefined;
      throw error;
    }
  };
  if (!guards.every((guard) => verdict(guard.condition) === guard.holds)) return false;
  if (step.kind !== 'exact' || step.operation !== 'IF') return hasAll(templatesOf(step).flatMap(stepsIn));
  const [condition = [], then = [], otherwise = []] = step.operands;
  if (!hasAll(stepsIn(condition))) return false;
  const taken = verdict(condition);
  return taken === undefined || hasAll(stepsIn(taken ? then : otherwise));
}

/** What each of a step's calls asks for. Undefined if any reply will do. */
export const typeOf = (step: Step, scope: Scope): AnswerType | undefined =>
  within(step, () => answerTypeOf(step, scope));

/** The calls that a step needs: one for LLM, one for each item of an EACH, and none for an exact step. */
export function promptsOf(step: Step, scope: Scope): string[] {
  return within(step, () => {
    if (step.kind === 'exact') return [];
    if (step.kind === 'llm') return [render(step.prompt, scope)];
    const items = itemsOf(resolve(step.list, scope));
    if (items.length > LIMITS.eachItems) {
      const problem = `EACH takes at most ${limit('eachItems')} items, not ${items.length}. Slice the list.`;
      throw new ValueFault('too_large', problem);
    }
    let total = 0;
    return items.map((item) => {
      const prompt = render(step.prompt, { ...scope, item });
      total += prompt.length;
      if (total <= LIMITS.eachCharacters) return prompt;
      const problem = `its prompts come to more than ${limit('eachCharacters')} characters. Slice the list.`;
      throw new ValueFault('too_large', problem);
    });
  });
}

/** The output of a step, from the replies to its prompts in the same order. */
export function outputOf(step: Step, replies: string[]): string {
  if (step.kind === 'each')
    return within(step, () => sized((step.options?.as ? printItems : JSON.stringify)(replies)));
  const [reply] = replies;
  if (reply !== undefined && replies.length === 1) return reply;
  throw new TypeError(`Step (${step.number}) takes one reply, not ${replies.length}.`);
}

export function computeExact(step: Step, scope: Scope): string {
  if (step.kind !== 'exact') throw new TypeError(`Step (${step.number}) needs a model.`);
  return within(step, () => sized(EXACT_STEPS[step.operation](step.operands, scope, step.options ?? {})));
}

function sized(output: string): string {
  checkSize(output.length);
  return output;
}

function within<T>(step: Step, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw error instanceof ValueFault ? new StepError(error.code, step.number, error.message) : error;
  }
}
