import type { Run } from '../../engine/run.ts';
import { guardsOf } from '../../lwt/branches.ts';
import { unreadItems } from '../../lwt/coverage.ts';
import { computeExact, outputOf, shouldRun } from '../../lwt/evaluate.ts';
import { dependenciesOf } from '../../lwt/graph.ts';
import type { Script, Step } from '../../lwt/script.ts';
import type { Ask } from '../../models/chat.ts';
import { CallError } from '../../models/errors.ts';
import { mapPool } from '../../pool.ts';
import { askStep, callsOf } from './ask-step.ts';

/**
 * Runs a script on one input with no machine, and asks exactly what a run of it would. Each step starts as soon as
 * those that it reads have ended. After a failure nothing new starts, and the calls in flight are waited for.
 */
export async function runInProcess(
  script: Script,
  inputs: Record<string, string>,
  { ask, models, concurrency }: { ask: Ask } & Pick<Run, 'models' | 'concurrency'>,
): Promise<{ output: string | null; warnings: string[] }> {
  const [guards, dependencies] = [guardsOf(script.steps), dependenciesOf(script)];
  const scope = { inputs, outputs: new Map<number, string>() };
  const failures: unknown[] = [];
  const waiting: (() => void)[] = [];
  let inFlight = 0;

  const askInTurn: Ask = async (role, question) => {
    while (inFlight >= concurrency) await new Promise<void>((resolve) => waiting.push(resolve));
    inFlight++;
    try {
      if (failures.length > 0) throw failures[0];
      return await ask(role, question);
    } finally {
      inFlight--;
      waiting.shift()?.();
    }
  };

  async function outputFor(step: Step): Promise<string> {
    if (step.kind === 'exact') return computeExact(step, scope);
    try {
      const calls = callsOf(step, scope);
      return outputOf(step, await mapPool(calls, concurrency, (call) => askStep(call, askInTurn, models)));
    } catch (error) {
      if (!(error instanceof CallError)) throw error;
      throw new CallError(error.code, `Step (${step.number}): ${error.message}`, error.transient);
    }
  }

  const ended: Promise<unknown>[] = [];
  async function run(step: Step, position: number): Promise<void> {
    await Promise.all(dependencies[position]?.map((need) => ended[need]) ?? []);
    if (failures.length === 0 && shouldRun(step, guards.get(step.number) ?? [], scope))
      scope.outputs.set(step.number, await outputFor(step));
  }
  for (const [position, step] of script.steps.entries())
    ended.push(run(step, position).catch((error) => failures.push(error)));
  await Promise.all(ended);
  if (failures.length > 0) throw failures[0];

  const output = scope.outputs.get(script.steps.at(-1)?.number ?? 0) ?? null;
  return {
    output,
    warnings: output === null ? [] : unreadItems(script, scope).map(({ message }) => message),
  };
}
