import { shapeOf } from '../answers/index.ts';
import { InputError } from '../errors.ts';
import { oneLine } from '../text/layout.ts';
import type { Procedure } from './procedure.ts';

/** Refuses a procedure that cannot be followed. Gives it with its examples' labels spelled as its classes are. */
export function checkProcedure<P extends Procedure>(procedure: P, where: string): P {
  const { examples, unsure, threshold } = procedure;
  const { check, readTruth } = shapeOf(procedure);
  check(where);
  if (unsure && !threshold) {
    const fix = 'Teach with --target 0.95, or add "threshold": { "confidence": 0.9 } to the steps file.';
    throw new InputError('no_threshold', `Without a threshold, no answer can be called unsure. ${fix}`);
  }
  if (!examples) return procedure;

  const rows = examples.rows.map(({ text, label }, i) => {
    const spelled = readTruth(label);
    if (spelled !== undefined) return { text, label: spelled };
    const message = `Example ${i + 1} of ${where} has the label "${oneLine(label, 60)}", which is no answer to its task. Change the label, or add the class.`;
    throw new InputError('invalid_steps', message);
  });
  return { ...procedure, examples: { ...examples, rows } };
}

/** A threshold's guarantee holds only for the student that it was measured with. */
export function thresholdWarnings({ unsure, threshold }: Procedure, student: string): string[] {
  if (!unsure || threshold?.student === undefined || threshold.student === student) return [];
  return [
    `The threshold was set for ${threshold.student}, so its guarantee does not hold for ${student}. Teach with that student and --target.`,
  ];
}

/** The models that a procedure needs besides the student, as a plan names them. */
export const modelsOf = ({ examples, unsure }: Partial<Procedure>): string[] => [
  ...(unsure === 'teacher' ? ['teacher'] : []),
  'student',
  ...(examples?.embedder ? [`embedder:${examples.embedder}`] : []),
];

/** For a job: which of the run's models is its embedder. */
export const embedderOf = (embedder: string | undefined) =>
  embedder === undefined ? {} : { cast: { embedder: `embedder:${embedder}` } };
