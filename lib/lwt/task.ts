import { z } from 'zod';
import { ScriptError } from './errors.ts';
import { parseScript } from './parse.ts';

const text = z.string().trim().min(1);

/** An example that does not parse would teach the planner to write scripts that do not. */
function example(paperOnly: boolean) {
  return text.superRefine((script, context) => {
    try {
      if (script !== '') parseScript(script, { paperOnly, studentOnly: true, inputs: ['input'] });
    } catch (error) {
      if (!(error instanceof ScriptError)) throw error;
      context.addIssue({ code: 'custom', message: error.message });
    }
  });
}

export const taskSchema = z.strictObject({
  version: z.literal(1),
  name: text,
  /** What a query asks for, and any hint on how to solve it. */
  context: text,
  /** How to solve it with model calls alone. Only `--method knot` adds it to the context. */
  paperHint: text.optional(),
  /** A script for a small query, with LLM steps only, as in the paper. */
  example: example(true),
  /** A script in the whole language. The default method shows it in place of `example`. */
  fullExample: example(false).optional(),
});

export type PlannerTask = z.infer<typeof taskSchema>;

export const contextFor = ({ context, paperHint }: PlannerTask, method: string): string =>
  method === 'knot' && paperHint ? `${context} ${paperHint}` : context;
