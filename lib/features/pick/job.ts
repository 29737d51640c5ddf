import type { Task } from '../../answers/task.ts';
import type { Items } from '../../engine/items.ts';
import { type DataRow, MAIN_JOB, type RowsJob } from '../../engine/jobs.ts';
import type { Taught } from '../../procedures/procedure.ts';
import type { Doubt } from './least-sure.ts';

export interface PickJob extends RowsJob, Task, Partial<Taught> {
  kind: 'pick';
  count: number;
  samples: number;
  teacherLabels: boolean;
}

/** The classify jobs that a pick starts. */
export const PICK_JOBS = { samples: 'samples', labels: 'labels' } as const;

/** The columns that the output adds to the file's. */
export const PICK_COLUMNS = ['label', 'labelled_by', 'student_guess', 'agreement'];

export const pickedItem = (items: Items) => items.item<(Doubt & DataRow)[]>('picked', MAIN_JOB);
