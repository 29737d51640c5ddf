import { digest } from '../../digest.ts';
import type { Context } from '../../engine/context.ts';
import type { TeachJob } from '../../engine/jobs.ts';
import type { Reply } from '../../models/chat.ts';
import type { Example } from '../../procedures/prompt.ts';
import { quotations, singlesOut } from './guards.ts';
import type { Outcome, Subject } from './procedure-kind.ts';
import { scriptSubject } from './script-kind.ts';
import { stepsSubject } from './steps-kind.ts';

export type TeachContext = Context<TeachJob>;

export function subjectOf(context: TeachContext): Subject {
  const { job } = context;
  return job.subject === 'steps' ? stepsSubject(context, job) : scriptSubject(context, job);
}

export async function tryOne(context: TeachContext, steps: string, example: Example): Promise<Outcome> {
  const [trial] = await subjectOf(context).try([{ steps, rows: [example] }]);
  if (!trial?.outcomes[0]) throw new Error('A trial of one row gave no outcome.');
  return trial.outcomes[0];
}

/** The steps in a teacher's reply. Beyond the paper, steps that memorise a row or grow too long are refused. */
export async function readLesson(
  context: TeachContext,
  reply: Reply,
  seen: Example[],
): Promise<ReturnType<Subject['read']>> {
  const { at, job, items } = context;
  const subject = subjectOf(context);
  const read = subject.read(reply);
  if ('fault' in read || job.method === 'prts') return read;
  const runs = quotations(read.steps, seen);
  const rows = runs.length > 0 ? (await items.sample(at.job).need()).flat().map(({ text }) => text) : [];
  if (singlesOut(runs, [...rows, job.task, job.from ?? ''])) return { fault: 'It quoted a training row.' };
  const most = Math.max(subject.mostCharacters, 1.2 * (job.from?.length ?? 0));
  return read.steps.length > most ? { fault: `It was longer than ${Math.floor(most)} characters.` } : read;
}

/** Gives the id by which states carry these steps. */
export async function saveSteps({ items }: TeachContext, steps: string): Promise<string> {
  const id = digest(steps);
  await items.steps(id).put(steps);
  return id;
}
