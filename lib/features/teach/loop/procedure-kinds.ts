import { taskOf } from '../../../answers/task.ts';
import type { Reply } from '../../../models/chat.ts';
import type { Example } from '../../../procedures/procedure.ts';
import { quotations, singlesOut } from './guards.ts';
import { storedBy, type TeachContext, type TeachTask } from './job.ts';
import type { Outcome, ProcedureKind, Reading } from './procedure-kind.ts';
import { scriptKind } from './script-kind.ts';
import { stepsKind } from './steps-kind.ts';

export const procedureKindOf = (task: TeachTask): ProcedureKind =>
  task.subject === 'steps' ? stepsKind(taskOf(task)) : scriptKind(task);

/** The procedure in a teacher's reply, unless the method's guards refuse it. `seen` are the rows it was shown. */
export async function readProcedure(
  context: TeachContext,
  reply: Reply,
  seen: Example[],
  current?: string,
): Promise<Reading> {
  const { job, kind, method } = context;
  const read = kind.read(reply, current);
  if ('fault' in read || !method.guards) return read;

  const quoted = quotations(read.procedure, seen);
  const rows =
    quoted.length > 0 ? (await storedBy(context).sample.need()).flat().map(({ text }) => text) : [];
  if (singlesOut(quoted, [...rows, job.task, job.from ?? ''])) return { fault: 'It quoted a training row.' };
  const most = Math.max(kind.mostCharacters, 1.2 * (job.from?.length ?? 0));
  return read.procedure.length > most
    ? { fault: `It was longer than ${Math.floor(most)} characters.` }
    : read;
}

/** How the student does on some rows with one procedure. */
export async function tryOn(context: TeachContext, procedure: string, rows: Example[]): Promise<Outcome[]> {
  return rows.length === 0
    ? []
    : ((await context.kind.try(context, [{ procedure, rows }]))[0]?.outcomes ?? []);
}
