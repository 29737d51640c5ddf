import { z } from 'zod';
import type { Context } from '../../engine/context.ts';
import { handler, index } from '../../engine/handler.ts';
import { withTrials } from '../../engine/trials.ts';
import { BEFORE_REVISION, type TeachContext, type TeachEvent, type TeachJob } from './loop/job.ts';
import { findFreshErrors, validateSteps } from './loop/passes.ts';
import {
  checkCandidates,
  closeExample,
  keepCandidate,
  studentAnswers,
  studentRetries,
  teacherRevises,
} from './loop/revise.ts';
import { closeTeaching, findHardExamples, writeInitialSteps } from './loop/start.ts';
import { methodOf } from './methods.ts';

/** Gives the work the job's method and kind of procedure, so that the loop branches on neither. */
function taught<Event extends object, Result>(
  work: (context: TeachContext, event: Event) => Promise<Result>,
) {
  return async (context: Context<TeachJob, TeachEvent>, event: Event) => {
    const method = methodOf(context.job);
    const kind = await method.kindFor(context, 'pass' in event ? Number(event.pass) : undefined);
    return work({ ...context, method, kind }, event);
  };
}

const jobs = ['teach'] as const;
const atStart = { jobs, event: {}, notesPrefix: BEFORE_REVISION };
const inPass = { jobs, event: { pass: index, steps: z.string() } };
const inTurn = { jobs, event: { ...inPass.event, example: index, attempt: index } };

/** In the order in which the teach and revise machines invoke them. */
export const TEACH_HANDLERS = {
  'find-hard-examples': handler(taught(findHardExamples), atStart),
  'write-initial-steps': handler(taught(writeInitialSteps), atStart),
  'student-answers': handler(withTrials(taught(studentAnswers)), inTurn),
  'teacher-revises': handler(taught(teacherRevises), inTurn),
  'student-retries': handler(withTrials(taught(studentRetries)), inTurn),
  'check-candidates': handler(withTrials(taught(checkCandidates)), inTurn),
  'keep-candidate': handler(taught(keepCandidate), inTurn),
  'close-example': handler(taught(closeExample), {
    jobs,
    event: { ...inTurn.event, right: z.boolean(), before: z.string() },
  }),
  'validate-steps': handler(withTrials(taught(validateSteps)), inPass),
  'find-fresh-errors': handler(withTrials(taught(findFreshErrors)), inPass),
  'close-lesson': handler(taught(closeTeaching), { jobs, event: {} }),
};
