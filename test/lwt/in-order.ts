import { guardsOf } from '../../lib/lwt/branches.ts';
import { computeExact, outputOf, promptsOf, shouldRun } from '../../lib/lwt/evaluate.ts';
import { parseScript } from '../../lib/lwt/parse.ts';

/** Runs a script step by step, with a function in place of the model. */
export function runInOrder(text: string, inputs: Record<string, string>, model = (prompt: string) => prompt) {
  const script = parseScript(text);
  const outputs = new Map<number, string>();
  const scope = { inputs, outputs };
  const guards = guardsOf(script.steps);
  for (const step of script.steps) {
    if (!shouldRun(step, guards.get(step.number) ?? [], scope)) continue;
    const output =
      step.kind === 'exact'
        ? computeExact(step, scope)
        : outputOf(
            step,
            promptsOf(step, scope).map((prompt) => model(prompt)),
          );
    outputs.set(step.number, output);
  }
  return { script, scope, answer: [...outputs.values()].at(-1) };
}

export function thrownBy(work: () => unknown) {
  try {
    work();
  } catch (error) {
    return error;
  }
  throw new Error('Nothing was thrown.');
}
