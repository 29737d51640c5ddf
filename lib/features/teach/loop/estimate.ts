import { type CallEstimate, type Calls, capOf, type Range } from '../../../engine/estimate.ts';
import type { Run } from '../../../engine/run.ts';
import { sizeOf } from '../../../models/cost.ts';
import type { Example } from '../../../procedures/procedure.ts';
import { answerCalls } from '../../classify/estimate.ts';
import { type TeachingPlan, type TeachJob, validates } from './job.ts';
import { FRESH, VALIDATED_AT_A_TIME } from './method.ts';
import { procedureKindOf } from './procedure-kinds.ts';
import { FIRST_ROWS } from './start.ts';
import { revisionMessages, TEACHER_TOKENS } from './steps-prompts.ts';

/** Assumptions, not measurements: the student misses one row in five, and a hard example takes one attempt. */
const LIKELY = {
  rowsToAMiss: 5,
  attempts: 1,
  passes: 2,
  stepsTokens: 300,
  analysisTokens: 120,
  reasoningTokens: 150,
};

const bytesOf = ({ text }: Example) => Buffer.byteLength(text);
const meanOf = (rows: Example[]) =>
  rows.reduce((sum, row) => sum + bytesOf(row), 0) / Math.max(1, rows.length);
const longest = (rows: Example[], count: number) =>
  rows.toSorted((a, b) => bytesOf(b) - bytesOf(a)).slice(0, count);
const range = (of: (view: keyof Range) => number): Range => ({ likely: of('likely'), most: of('most') });

/** The size in tokens of steps that are yet to be written. */
export function procedureTokens(models: Run['models'], job: TeachJob): Range {
  return {
    likely: LIKELY.stepsTokens,
    most: Math.max(capOf(models, 'teacher', procedureKindOf(job).replyTokens), job.from?.length ?? 0),
  };
}

/** How many hard examples, attempts and passes there are, and how many rows the student tries in all. */
function countsOf({ job, sample, validation }: TeachingPlan) {
  const validating = validates(job);
  const passes = validating
    ? { likely: Math.min(job.passes, LIKELY.passes), most: job.passes }
    : { likely: 1, most: 1 };
  const first = procedureKindOf(job).hasPlainPrompt
    ? sample.filter((rows) => rows.length > 0).length
    : FRESH.errors;
  const examples = range(
    (view) => (validating ? Math.max(first, FRESH.errors) : first) + (passes[view] - 1) * FRESH.errors,
  );
  const attempts = range((view) => examples[view] * (view === 'most' ? job.attempts : LIKELY.attempts));
  // Each candidate is tried on its own example and, when checking, on average on half of the others.
  const trials = range(
    (view) => examples[view] + attempts[view] * 3 * (1 + (job.checking ? (examples[view] - 1) / 2 : 0)),
  );
  const fresh = Math.min(FRESH.rows, sample.flat().length);
  const validated = range((view) =>
    validating ? (passes[view] + 1) * validation.length + passes[view] * fresh : 0,
  );
  return { examples, attempts, trials, validated };
}

function teacherCalls(
  { job }: TeachingPlan,
  example: Example,
  attempts: Range,
  models: Run['models'],
): Calls[] {
  const kind = procedureKindOf(job);
  const steps = procedureTokens(models, job);
  const analysis = capOf(models, 'teacher', TEACHER_TOKENS.analysis);
  const memory = Array.from({ length: job.attempts - 1 }, () => ({
    analysis: '',
    prediction: example.label,
  }));
  const mistake = { steps: '', example, reasoning: '', prediction: example.label, memory };
  const asked = kind.analysisMessages(mistake);
  // What is quoted of the student's reasoning, or of a script's nodes, is cut to fewer tokens than this.
  const quotes = {
    likely: steps.likely + LIKELY.reasoningTokens,
    most: steps.most + 8192 + memory.length * analysis,
  };
  const teacher = { role: 'teacher', ...attempts } as const;
  return [
    {
      ...teacher,
      size: sizeOf(asked),
      quotes,
      replyTokens: TEACHER_TOKENS.analysis,
      likelyReplyTokens: LIKELY.analysisTokens,
    },
    ...kind.revisions.map((revision) => ({
      ...teacher,
      size: sizeOf(revisionMessages(asked, '', revision)),
      quotes: { likely: quotes.likely + LIKELY.analysisTokens, most: quotes.most + analysis },
      replyTokens: kind.replyTokens,
      likelyReplyTokens: steps.likely,
    })),
  ];
}

export function estimateLoop(plan: TeachingPlan, models: Run['models']): CallEstimate {
  const { job, sample, validation } = plan;
  const rows = sample.flat();
  const kind = procedureKindOf(job);
  const hardest = kind.hasPlainPrompt
    ? sample.flatMap((examples) => longest(examples, 1))
    : longest(rows, FIRST_ROWS);
  const plainCalls = (answers: Range & { textBytes: number; steps?: string }) =>
    job.subject === 'steps' ? answerCalls(job, models, answers) : [];

  const likely = sample.reduce((sum, { length }) => sum + Math.min(length, LIKELY.rowsToAMiss), 0);
  const calls = plainCalls({ likely, most: rows.length, textBytes: meanOf(rows), steps: job.from });
  if (job.upTo !== 'hard-examples' && job.from === undefined) {
    calls.push({
      role: 'teacher',
      likely: 1,
      most: 2,
      size: sizeOf(kind.initialMessages(hardest, 'x'.repeat(500))),
      replyTokens: kind.replyTokens,
      likelyReplyTokens: LIKELY.stepsTokens,
    });
  }
  if (job.upTo !== 'the-end') return { calls, invocations: { likely: 2, most: 2 } };

  const { examples, attempts, trials, validated } = countsOf(plan);
  const [example = { text: '', label: '' }] = longest(hardest, 1);
  const tried = range((view) => trials[view] + validated[view]);
  const textBytes = Math.max(meanOf(hardest), meanOf(validation));
  const disputes = { likely: 0, most: validates(job) ? examples.most : 0 };
  calls.push(
    ...teacherCalls(plan, example, attempts, models),
    ...kind.estimate(models, { tried, disputes, textBytes, tokens: procedureTokens(models, job) }),
    ...plainCalls({ ...range(() => validation.length), textBytes }),
  );

  const invocations = range((view) => {
    const trialJobs = examples[view] + 6 * attempts[view] + validated[view] / VALIDATED_AT_A_TIME;
    return 3 + 2 * examples[view] + 4 * attempts[view] + 2 * job.passes + kind.handlersATrial * trialJobs;
  });
  return { calls, invocations };
}
