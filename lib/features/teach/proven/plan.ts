import { group, mean } from 'd3-array';
import { shapeOf } from '../../../answers/index.ts';
import type { Task } from '../../../answers/task.ts';
import { estimate, modelFor } from '../../../engine/estimate.ts';
import type { Run } from '../../../engine/run.ts';
import { toNanos, worstCost } from '../../../models/cost.ts';
import { embedderOf } from '../../../procedures/check.ts';
import { excerpt } from '../../../procedures/prompt.ts';
import { answerCalls } from '../../classify/estimate.ts';
import type { Study, TeachingPlan } from '../loop/job.ts';
import { type RowReader, type TeachingOptions, teachJob } from '../loop/plan.ts';
import { groupsWanted } from './class-groups.ts';
import { type SplitOptions, splitRows } from './split.ts';

export interface ProvenOptions extends SplitOptions {
  steps?: boolean;
  /** How many similar rows to show before each text; 0 for none. */
  examples?: number;
  embedder?: string;
  reasoning?: boolean;
}

/** Long texts get fewer examples, so that a prompt shows about this much. */
const SHOWN = { examples: 6, fewest: 2, characters: 6000 };

/** What the teacher reads in one request, unless its context or the budget is smaller. */
const STUDY_BYTES = { most: 60_000, least: 2000 };
const TEACHER_ROWS = 50;

export async function planProven(
  task: Task,
  train: RowReader,
  options: TeachingOptions & ProvenOptions,
): Promise<TeachingPlan> {
  const { target, old, perClass = Infinity } = options;
  const teachTask = { subject: 'steps', ...task } as const;
  const { strata, stratumOf } = shapeOf(task);
  const { training, ...apart } = await splitRows(task, train, options);
  const byStratum = group(training, ({ label }) => stratumOf(label));

  const characters = mean(training, ({ text }) => excerpt(text).length) || 1;
  const usual = Math.max(SHOWN.fewest, Math.min(SHOWN.examples, Math.floor(SHOWN.characters / characters)));
  const { steps = true, attempts = 2 } = options;
  const study: Study = {
    steps,
    examples: options.examples ?? old?.examples?.show ?? usual,
    embedder: options.examples === 0 ? undefined : (options.embedder ?? old?.examples?.embedder),
    reasoning: options.reasoning ?? true,
    target,
    ownValidation: options.validation !== undefined,
    bytes: STUDY_BYTES.most,
    teacherRows: steps ? TEACHER_ROWS : 0,
  };
  return {
    job: {
      ...teachJob(teachTask, { ...options, attempts, passes: steps ? options.passes : 0 }),
      study,
      ...embedderOf(study.embedder),
    },
    sample: strata.map((stratum) => byStratum.get(stratum)?.slice(0, perClass) ?? []),
    ...apart,
    old,
  };
}

/** Keeps the teacher's study to its context and a quarter of the budget, and its yardstick to a tenth. */
export function fitStudy({ job, validation }: TeachingPlan, models: Run['models'], budget: number): void {
  if (!job.study?.steps || job.subject !== 'steps') return;
  const { price, profile } = modelFor(models, 'teacher');
  const requests = groupsWanted(shapeOf(job).strata.length);
  // The budget holds a token for each byte. A context gets a byte for each token, which leaves most of it free.
  const affordable = toNanos(budget / 4) / requests / (worstCost(price, 1000, 0) / 1000 || Number.MIN_VALUE);
  const bytes = Math.min(STUDY_BYTES.most, profile.contextTokens ?? Infinity, affordable);
  job.study.bytes = Math.max(STUDY_BYTES.least, Math.floor(bytes));

  const textBytes = mean(validation, ({ text }) => Buffer.byteLength(text)) ?? 0;
  const calls = answerCalls(job, models, { likely: 1, most: 1, textBytes, role: 'teacher' });
  const usdARow = estimate({ calls, invocations: { likely: 1, most: 1 } }, { models, concurrency: 1 }).likely
    .usd;
  job.study.teacherRows =
    usdARow > 0 ? Math.min(TEACHER_ROWS, Math.floor(budget / 10 / usdARow)) : TEACHER_ROWS;
}
