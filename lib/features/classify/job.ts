import type { RowsJob } from '../../engine/jobs.ts';
import type { Procedure } from '../../procedures/procedure.ts';

export interface ClassifyJob extends RowsJob, Omit<Procedure, 'examplesFor'> {
  kind: 'classify';
  /** Keep the student's reasoning with each row. */
  reasoning?: boolean;

  answeredBy?: 'teacher';
}

/** A classify job whose steps another feature works out when the job runs. */
export type AnyClassifyJob = Omit<ClassifyJob, 'steps'>;

/** The columns that the output adds to the file's. */
export const addedColumns = ({ reasoning, confidence, unsure }: Partial<ClassifyJob>): string[] => [
  'prediction',
  ...(confidence || unsure ? ['confidence', 'answered_by'] : []),
  ...(reasoning ? ['reasoning'] : []),
  'error',
];
