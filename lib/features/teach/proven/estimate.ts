import { max, mean, sum } from 'd3-array';
import { shapeOf } from '../../../answers/index.ts';
import { type CallEstimate, type Calls, capOf, type Range } from '../../../engine/estimate.ts';
import type { Run } from '../../../engine/run.ts';
import { AUTO } from '../../../procedures/procedure.ts';
import { describeTask, excerpt } from '../../../procedures/prompt.ts';
import { procedureCalls } from '../../classify/estimate.ts';
import { stepsCharacters } from '../loop/guards.ts';
import type { TeachingPlan } from '../loop/job.ts';
import { TEACHER_TOKENS } from '../loop/steps-prompts.ts';
import { groupsWanted } from './class-groups.ts';
import { studyOf } from './job.ts';
import { studyLine } from './prompts.ts';
import { REVISION } from './revision.ts';
import { HALVINGS, surveyRows } from './study.ts';

/** Assumptions, not measurements: the share of the validation rows that a contender answers, and the rest. */
const LIKELY = { share: 0.4, passes: 1, stepsTokens: 400, analysisTokens: 120, editTokens: 80 };
/** Bounds on what the teacher's requests hold besides rows and steps: our own words, and the student's reasoning. */
const MOST_BYTES = { instructions: 2000, aRow: 500, reasoning: 8192 };

type Models = Run['models'];

const exactly = (count: number): Range => ({ likely: count, most: count });

function stepsTokens({ job }: TeachingPlan, models: Models): Range {
  const { task } = studyOf(job);
  const cap = capOf(models, 'teacher', TEACHER_TOKENS.steps);
  return {
    likely: LIKELY.stepsTokens * Math.sqrt(groupsWanted(shapeOf(task).strata.length)),
    most: Math.max(stepsCharacters(task.labels.length), 2 * (job.from?.length ?? 0), cap),
  };
}

/** The dearest procedure that a teaching could return. */
export function fullestProcedure(plan: TeachingPlan, models: Models) {
  const { job, sample, old } = plan;
  const { task, steps, examples: show, embedder } = studyOf(job);
  const rows = [...sample.flat(), ...(old?.examples?.rows ?? [])];
  const examples = show > 0 ? { show, choose: 'nearest' as const, embedder, rows } : undefined;
  return { ...task, steps: steps ? stepsTokens(plan, models) : job.from || AUTO, examples };
}

/** What the parts of the estimate share. */
function openEstimate(plan: TeachingPlan, models: Models) {
  const training = plan.sample.flat();
  const textBytes = mean([...training, ...plan.validation], ({ text }) => Buffer.byteLength(text)) ?? 0;
  const fullest = fullestProcedure(plan, models);
  const answers = (procedure: Parameters<typeof procedureCalls>[0], count: Range, role?: 'teacher') =>
    procedureCalls(procedure, models, { ...count, textBytes, role });
  /** The winner will likely answer at once, and at worst it reasons. */
  const winnerAnswers = ({ likely, most }: Range, confidence = false) => [
    ...answers({ ...fullest, atOnce: true, confidence }, { likely, most: 0 }),
    ...answers({ ...fullest, confidence }, { likely: 0, most }),
  ];
  return { ...plan, models, study: studyOf(plan.job), training, textBytes, fullest, answers, winnerAnswers };
}
type Estimating = ReturnType<typeof openEstimate>;

function studyCalls({ study: { task, bytes }, training, answers }: Estimating): Calls[] {
  const shape = shapeOf(task);
  const groups = groupsWanted(shape.strata.length);
  const rowBytes = sum(training, (row) => Buffer.byteLength(studyLine(shape, row)) + 2);
  const frameBytes = 2 * Buffer.byteLength(describeTask(task)) + 2 * MOST_BYTES.instructions;
  return [
    ...answers(task, exactly(Math.min(training.length, surveyRows(task.labels.length)))),
    {
      role: 'teacher',
      likely: groups,
      most: (2 * groups - 1) * (2 + HALVINGS),
      size: { bytes: frameBytes + Math.min(bytes, rowBytes), messages: 2 },
      replyTokens: TEACHER_TOKENS.steps,
      likelyReplyTokens: LIKELY.stepsTokens,
    },
  ];
}

function firstRaceCalls({ study, old, validation, fullest, answers }: Estimating): Calls[] {
  if (old) return answers(fullest, exactly(2 * validation.length));
  const { task, steps, reasoning } = study;
  const { examples } = fullest;
  const contenders = [
    task,
    examples && { ...task, examples },
    examples && shapeOf(task).choices && { ...task, examples },
    steps && { ...fullest, atOnce: true, examples: undefined },
    steps && examples && { ...fullest, atOnce: true },
    reasoning && fullest,
  ];
  const rows = { likely: LIKELY.share * validation.length, most: validation.length };
  return contenders.flatMap((contender) => (contender ? answers(contender, rows) : []));
}

function revisionCalls(estimating: Estimating, passes: Range, attempts: Range): Calls[] {
  const { job, models, study, old, training, validation, textBytes, answers, winnerAnswers } = estimating;
  const steps = stepsTokens(estimating, models);
  const groupRows = REVISION.errors + REVISION.beside;
  // A row is shown with its label, the student's answer and what is wrong with that.
  const longest = max(training, ({ text, label }) => Buffer.byteLength(excerpt(text) + label.repeat(4))) ?? 0;
  const analyses = job.attempts * capOf(models, 'teacher', TEACHER_TOKENS.analysis);
  const revising = {
    role: 'teacher',
    ...attempts,
    size: { bytes: Buffer.byteLength(describeTask(study.task)) + MOST_BYTES.instructions, messages: 4 },
    quotes: {
      likely: steps.likely + (groupRows * textBytes) / 4,
      most: steps.most + groupRows * (longest + MOST_BYTES.aRow) + MOST_BYTES.reasoning + analyses,
    },
  } as const;

  const fresh = Math.min(training.length, old ? REVISION.corrections : REVISION.rows);
  const aPass = (share: number) => fresh + REVISION.groups * groupRows + share * validation.length;
  return [
    { ...revising, replyTokens: TEACHER_TOKENS.analysis, likelyReplyTokens: LIKELY.analysisTokens },
    { ...revising, replyTokens: TEACHER_TOKENS.steps, likelyReplyTokens: LIKELY.editTokens },
    ...winnerAnswers({
      likely: passes.likely * aPass(LIKELY.share) + attempts.likely * groupRows,
      most: passes.most * aPass(1) + attempts.most * groupRows,
    }),
    ...answers({ ...study.task, steps: AUTO }, { likely: 0, most: passes.most * REVISION.groups }, 'teacher'),
  ];
}

export function estimateProven(plan: TeachingPlan, models: Models): CallEstimate {
  const estimating = openEstimate(plan, models);
  const { job, study, old, validation, calibration = [], answers, winnerAnswers } = estimating;
  const passes = { likely: Math.min(job.passes, LIKELY.passes), most: job.passes };
  const attempts = {
    likely: passes.likely * REVISION.groups,
    most: passes.most * REVISION.groups * job.attempts,
  };

  const calls = [...firstRaceCalls(estimating), ...winnerAnswers(exactly(calibration.length), true)];
  if (study.steps) {
    const yardstick = job.measured ? 0 : Math.min(study.teacherRows, validation.length);
    if (!old) calls.push(...studyCalls(estimating));
    calls.push(
      ...revisionCalls(estimating, passes, attempts),
      ...answers(study.task, exactly(yardstick), 'teacher'),
    );
  }
  const invocations = (view: keyof Range) =>
    5 + passes[view] * (2 + 2 * REVISION.groups) + 3 * attempts[view];
  return { calls, invocations: { likely: invocations('likely'), most: invocations('most') } };
}
