import { StepError, ValueFault } from './errors.ts';
import { EXACT_STEPS } from './exact.ts';
import { LIMITS, limit } from './limits.ts';
import type { Step } from './script.ts';
import { checkSize, itemsOf, render, resolve, type Scope } from './values.ts';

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
  if (step.kind === 'each') return within(step, () => sized(JSON.stringify(replies)));
  const [reply] = replies;
  if (reply !== undefined && replies.length === 1) return reply;
  throw new TypeError(`Step (${step.number}) takes one reply, not ${replies.length}.`);
}

export function computeExact(step: Step, scope: Scope): string {
  if (step.kind !== 'exact') throw new TypeError(`Step (${step.number}) needs a model.`);
  return within(step, () => sized(EXACT_STEPS[step.operation](step.operands, scope)));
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
