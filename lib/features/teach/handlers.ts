import { z } from 'zod';
import { handler, index } from '../../engine/handler.ts';
import { withTrials } from '../../engine/trials.ts';
import { BEFORE_REVISION } from './loop/job.ts';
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

const jobs = ['teach'] as const;
const atStart = { jobs, notesPrefix: BEFORE_REVISION };
const inPass = { jobs, event: { pass: index, steps: z.string() } };
const inTurn = { jobs, event: { ...inPass.event, example: index, attempt: index } };

/** In the order in which the teach and revise machines invoke them. */
export const TEACH_HANDLERS = {
  'find-hard-examples': handler(findHardExamples, atStart),
  'write-initial-steps': handler(writeInitialSteps, atStart),
  'student-answers': handler(withTrials(studentAnswers), inTurn),
  'teacher-revises': handler(teacherRevises, inTurn),
  'student-retries': handler(withTrials(studentRetries), inTurn),
  'check-candidates': handler(withTrials(checkCandidates), inTurn),
  'keep-candidate': handler(keepCandidate, inTurn),
  'close-example': handler(closeExample, {
    jobs,
    event: { ...inTurn.event, right: z.boolean(), before: z.string() },
  }),
  'validate-steps': handler(withTrials(validateSteps), inPass),
  'find-fresh-errors': handler(withTrials(findFreshErrors), inPass),
  'close-lesson': handler(closeTeaching, { jobs }),
};
