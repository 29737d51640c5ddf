import { max, mean, sum } from 'd3-array';
import { type CallEstimate, capOf, type Range } from '../../../engine/estimate.ts';
import type { Run } from '../../../engine/run.ts';
import { sizeOf } from '../../../models/cost.ts';
import { AUTO } from '../../../procedures/procedure.ts';
import { describeTask, excerpt } from '../../../procedures/prompt.ts';
import { procedureCalls } from '../../classify/estimate.ts';
import { stepsCharacters } from '../loop/guards.ts';
import type { TeachingPlan } from '../loop/job.ts';
import { TEACHER_TOKENS } from '../loop/steps-prompts.ts';
import { groupsWanted } from './class-groups.ts';
import { studyOf } from './job.ts';
import { studyLine, studyMessages } from './prompts.ts';
import { REVISION } from './revision.ts';
import { HALVINGS, surveyRows } from './study.ts';

/** Assumptions, not measurements: the share of the validation rows that a contender answers, and the passes. */
const LIKELY = { share: 0.4, passes: 1, stepsTokens: 400, analysisTokens: 120, editTokens: 80 };

/** The dearest procedure that a teaching could return. */
export function fullestProcedure({ job, sample, old }: TeachingPlan, models: Run['models']) {
  const { task, steps: writes, examples: show, embedder } = studyOf(job);
  const rows = [...sample.flat(), ...(old?.examples?.rows ?? [])];
  const groups = groupsWanted(task.labels.length);
  const most = Math.max(stepsCharacters(task.labels.length), 2 * (job.from?.length ?? 0));
  const steps = writes
    ? {
        likely: LIKELY.stepsTokens * Math.sqrt(groups),
        most: Math.max(most, capOf(models, 'teacher', TEACHER_TOKENS.steps)),
      }
    : job.from || AUTO;
  const examples = show > 0 ? { show, choose: 'nearest' as const, embedder, rows } : undefined;
  return { ...task, steps, examples };
}

export function estimateProven(plan: TeachingPlan, models: Run['models']): CallEstimate {
  const { job, sample, validation, calibration = [], old } = plan;
  const { task, bytes, teacherRows, reasoning, steps: withSteps } = studyOf(job);
  const training = sample.flat();
  const textBytes = mean([...training, ...validation], ({ text }) => Buffer.byteLength(text)) ?? 0;
  const fullest = fullestProcedure(plan, models);
  const { examples } = fullest;
  const atOnce = { ...fullest, atOnce: true };
  const answers = (
    procedure: Parameters<typeof procedureCalls>[0],
    likely: number,
    most = likely,
    role?: 'teacher',
  ) => procedureCalls(procedure, models, { likely, most, textBytes, role });
  const raced = (contenders: number) =>
    [LIKELY.share * contenders * validation.length, contenders * validation.length] as const;

  const calls = [
    ...answers({ ...atOnce, confidence: true }, calibration.length, 0),
    ...answers({ ...fullest, confidence: true }, 0, calibration.length),
  ];
  if (old) calls.push(...answers(fullest, 2 * validation.length));
  else {
    calls.push(
      ...answers(task, ...raced(1)),
      ...answers({ ...task, examples }, ...raced(examples ? 2 : 0)),
      ...answers(fullest, ...raced(reasoning ? 1 : 0)),
    );
  }
  if (!withSteps) return { calls, invocations: { likely: 5, most: 5 } };

  if (!old) {
    const groups = groupsWanted(task.labels.length);
    const read = Math.min(
      bytes,
      sum(training, (row) => Buffer.byteLength(studyLine(row)) + 1),
    );
    const frame = sizeOf(
      studyMessages(task, {
        classes: task.labels,
        rows: [],
        misses: [],
        mostCharacters: 0,
        fault: 'x'.repeat(2000),
      }),
    );
    calls.push(
      ...answers(task, Math.min(training.length, surveyRows(task.labels.length))),
      {
        role: 'teacher',
        likely: groups,
        most: (2 * groups - 1) * (2 + HALVINGS),
        size: { ...frame, bytes: frame.bytes + read },
        replyTokens: TEACHER_TOKENS.steps,
        likelyReplyTokens: LIKELY.stepsTokens,
      },
      ...answers({ ...atOnce, examples: undefined }, ...raced(1)),
      ...answers(atOnce, ...raced(examples ? 1 : 0)),
    );
  }

  const steps = fullest.steps as Range;
  const passes = { likely: Math.min(job.passes, LIKELY.passes), most: job.passes };
  const attempts = {
    likely: passes.likely * REVISION.groups,
    most: passes.most * REVISION.groups * job.attempts,
  };
  const groupRows = REVISION.errors + REVISION.beside;
  const tried =
    Math.min(training.length, old ? REVISION.corrections : REVISION.rows) + REVISION.groups * groupRows;
  const longest = max(training, ({ text }) => Buffer.byteLength(excerpt(text))) ?? 0;
  const analysis = capOf(models, 'teacher', TEACHER_TOKENS.analysis);
  const revising = {
    role: 'teacher',
    ...attempts,
    size: { bytes: Buffer.byteLength(describeTask(task)) + 1500, messages: 4 },
    quotes: {
      likely: steps.likely + (groupRows * textBytes) / 4,
      most: steps.most + groupRows * (longest + 500) + 8192 + job.attempts * analysis,
    },
  } as const;
  calls.push(
    { ...revising, replyTokens: TEACHER_TOKENS.analysis, likelyReplyTokens: LIKELY.analysisTokens },
    { ...revising, replyTokens: TEACHER_TOKENS.steps, likelyReplyTokens: LIKELY.editTokens },
    ...answers(
      atOnce,
      passes.likely * (tried + LIKELY.share * validation.length) + attempts.likely * groupRows,
      0,
    ),
    ...answers(fullest, 0, passes.most * (tried + validation.length) + attempts.most * groupRows),
    ...answers({ ...task, steps: AUTO }, 0, passes.most * REVISION.groups, 'teacher'),
    ...answers(task, job.measured ? 0 : Math.min(teacherRows, validation.length), undefined, 'teacher'),
  );
  const invocations = (view: keyof Range) =>
    5 + passes[view] * (2 + 2 * REVISION.groups) + 3 * attempts[view];
  return { calls, invocations: { likely: invocations('likely'), most: invocations('most') } };
}
