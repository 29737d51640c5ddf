/** Which steps serve only one branch of an IF, and so run only when that branch is taken. */
import { SyntaxFault } from './errors.ts';
import { LIMITS } from './limits.ts';
import { stepsIn, templatesOf } from './references.ts';
import type { Step, Template } from './script.ts';

/** A step runs only if the condition comes out as `holds`. */
export interface Guard {
  condition: Template;
  holds: boolean;
}

/** By step number, outermost first: the guards that every use of the step's output is under. */
export function guardsOf(steps: Step[]): Map<number, Guard[]> {
  const guards = new Map<number, Guard[]>();
  // Two IFs on one condition share their guards, so a step that serves the same side of both is still spared.
  const known = new Map<string, Guard>();
  const guardFor = (guard: Guard) => {
    const key = JSON.stringify(guard);
    return known.get(key) ?? (known.set(key, guard) && guard);
  };

  for (const step of steps.toReversed()) {
    const own = guards.get(step.number) ?? [];
    const [condition] = step.kind === 'exact' && step.operation === 'IF' ? step.operands : [];
    for (const [index, template] of templatesOf(step).entries()) {
      const under =
        condition && index > 0 ? [...new Set([...own, guardFor({ condition, holds: index === 1 })])] : own;
      if (under.length > LIMITS.branchDepth) {
        const problem = `Step (${step.number}) is a branch within ${LIMITS.branchDepth} others.`;
        throw new SyntaxFault(0, problem, 'Choose among many values with lookup, in a CALC.');
      }
      for (const read of stepsIn(template))
        guards.set(read, guards.get(read)?.filter((guard) => under.includes(guard)) ?? under);
    }
  }
  return guards;
}

/** The steps that a step reads, and those that decide whether it runs. */
export function needsOf(step: Step, guards: Map<number, Guard[]>): number[] {
  const conditions = guards.get(step.number)?.map(({ condition }) => condition) ?? [];
  return [...new Set([...templatesOf(step), ...conditions].flatMap(stepsIn))];
}

/** The steps as written, except that a condition moves ahead of any branch that was written before it. */
export function inRunningOrder(steps: Step[]): Step[] {
  const guards = guardsOf(steps);
  const waiting = new Map(steps.map((step) => [step.number, step]));
  const ordered: Step[] = [];
  function place(number: number): void {
    const step = waiting.get(number);
    if (!step) return;
    waiting.delete(number);
    for (const need of needsOf(step, guards)) place(need);
    ordered.push(step);
  }
  for (const { number } of steps) place(number);
  return ordered;
}
