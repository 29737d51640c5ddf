import { z } from 'zod';
import { answerChunk, collectChunk, openBatch } from '../engine/batch.ts';
import { checkBatchApi } from '../engine/batch-api.ts';
import { finishRun } from '../engine/finish.ts';
import { handler, index } from '../engine/handler.ts';
import { withTrials } from '../engine/trials.ts';
import { openExperiment } from './experiment/handlers.ts';
import { pickRows } from './pick/handlers.ts';
import { openEach, runSlice, runSteps } from './script/nodes.ts';
import { compile, extractKnowledge, review, writeScript } from './solve/handlers.ts';
import { findFreshErrors, validateSteps } from './teach/passes.ts';
import {
  checkCandidates,
  closeExample,
  keepCandidate,
  studentAnswers,
  studentRetries,
  teacherRevises,
} from './teach/revise.ts';
import { closeTeaching, findHardExamples, writeInitialSteps } from './teach/start.ts';

const pass = { pass: index, steps: z.string() };
const turn = { ...pass, example: index, attempt: index };
const caught = z.object({ Error: z.string().optional(), Cause: z.string().optional() });
const solving = ['solve', 'solve-rows'] as const;
const graph = [...solving, 'script', 'script-rows'] as const;
const batch = ['classify', 'baseline', 'script-rows', 'solve-rows'] as const;

/** One Lambda function for each: the jobs that it takes, its event besides `at`, and its work. */
export const HANDLERS = {
  'find-hard-examples': handler(['teach'], {}, findHardExamples),
  'write-initial-steps': handler(['teach'], {}, writeInitialSteps),
  'student-answers': handler(['teach'], turn, withTrials(studentAnswers)),
  'teacher-revises': handler(['teach'], turn, teacherRevises),
  'student-retries': handler(['teach'], turn, withTrials(studentRetries)),
  'check-candidates': handler(['teach'], turn, withTrials(checkCandidates)),
  'keep-candidate': handler(['teach'], turn, keepCandidate),
  'close-example': handler(['teach'], { ...turn, right: z.boolean(), before: z.string() }, closeExample),
  'validate-steps': handler(['teach'], pass, withTrials(validateSteps)),
  'find-fresh-errors': handler(['teach'], pass, withTrials(findFreshErrors)),
  'close-lesson': handler(['teach'], {}, closeTeaching),
  'pick-rows': handler(['pick'], {}, withTrials(pickRows)),

  'extract-knowledge': handler(solving, {}, extractKnowledge),
  'write-script': handler(solving, {}, writeScript),
  'compile-script': handler([...solving, 'script'], {}, compile),
  'review-script': handler([...solving, 'script'], {}, review),

  'run-steps': handler(graph, { waves: z.array(z.array(index)) }, runSteps),
  'open-each': handler(graph, { position: index }, openEach),
  'run-slice': handler(graph, { position: index, slice: index }, runSlice),

  'open-batch': handler(batch, {}, openBatch),
  'classify-chunk': handler(['classify', 'baseline'], {}, answerChunk),
  'collect-chunk': handler(['script-rows', 'solve-rows'], {}, collectChunk),

  'open-experiment': handler(['experiment'], {}, async (context) => {
    await checkBatchApi(context);
    return openExperiment(context);
  }),
  'finish-run': handler(
    ['teach', 'pick', 'experiment', ...batch, ...graph],
    { error: caught.optional() },
    finishRun,
  ),
};

export type HandlerName = keyof typeof HANDLERS;
