import type { Task } from '../../answers/task.ts';
import type { RowsJob } from '../../engine/jobs.ts';

export interface ClassifyJob extends RowsJob, Task {
  kind: 'classify';
  /** Absent or empty for the plain prompt. */
  steps?: string;
  /** Keep the student's reasoning with each row. */
  reasoning?: boolean;
  samples?: number;
  answeredBy?: 'teacher';
}

/** A classify job whose steps another feature works out when the job runs. */
export type AnyClassifyJob = Omit<ClassifyJob, 'steps'>;

/** The columns that the output adds to the file's. */
export const addedColumns = ({ reasoning }: Pick<ClassifyJob, 'reasoning'>): string[] => [
  'prediction',
  ...(reasoning ? ['reasoning'] : []),
  'error',
];
