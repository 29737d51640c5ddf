import { type CallEstimate, type Calls, capOf, type Range } from '../../engine/estimate.ts';
import type { TeachJob } from '../../engine/jobs.ts';
import type { Run } from '../../engine/run.ts';
import { sizeOf } from '../../models/cost.ts';
import {
  AUTO,
  analysisMessages,
  type Example,
  initialStepsMessages,
  REPLY_TOKENS,
  REVISIONS,
  revisionMessages,
} from '../../procedures/prompt.ts';
import { answerCalls } from '../classify/plan.ts';
import { unwrittenScriptCalls } from '../solve/plan.ts';
import { PLANNER_TOKENS } from '../solve/prompts.ts';
import { FRESH, VALIDATED_AT_A_TIME } from './methods.ts';
import { initialScriptMessages, SCRIPT_REVISIONS, scriptAnalysisMessages } from './script-prompts.ts';
import type { TeachingPlan } from './teaching-plan.ts';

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
const span = (of: (view: keyof Range) => number): Range => ({ likely: of('likely'), most: of('most') });

const replyTokensOf = (job: TeachJob) =>
  job.subject === 'steps' ? REPLY_TOKENS.steps : PLANNER_TOKENS.script;

/** The size in tokens of steps that are yet to be written. */
export function procedureTokens(models: Run['models'], job: TeachJob): Range {
  return {
    likely: LIKELY.stepsTokens,
    most: Math.max(capOf(models, 'teacher', replyTokensOf(job)), job.from?.length ?? 0),
  };
}

/** How many hard examples, attempts and passes there are, and how many rows the student tries in all. */
function countsOf({ job, sample, validation }: TeachingPlan) {
  const proven = job.method === 'proven';
  const passes = proven
    ? { likely: Math.min(job.passes, LIKELY.passes), most: job.passes }
    : { likely: 1, most: 1 };
  const first = job.subject === 'steps' ? sample.filter((rows) => rows.length > 0).length : FRESH.errors;
  const examples = span(
    (view) => (proven ? Math.max(first, FRESH.errors) : first) + (passes[view] - 1) * FRESH.errors,
  );
  const attempts = span((view) => examples[view] * (view === 'most' ? job.attempts : LIKELY.attempts));
  // Each candidate is tried on its own example and, when checking, on average on half of the others.
  const trials = span(
    (view) => examples[view] + attempts[view] * 3 * (1 + (job.checking ? (examples[view] - 1) / 2 : 0)),
  );
  const fresh = Math.min(FRESH.rows, sample.flat().length);
  const validated = span((view) =>
    proven ? (passes[view] + 1) * validation.length + passes[view] * fresh : 0,
  );
  return { examples, attempts, trials, validated };
}

function teacherCalls(
  { job }: TeachingPlan,
  example: Example,
  attempts: Range,
  models: Run['models'],
): Calls[] {
  const steps = procedureTokens(models, job);
  const analysis = capOf(models, 'teacher', REPLY_TOKENS.analysis);
  const memory = Array.from({ length: job.attempts - 1 }, () => ({
    analysis: '',
    prediction: example.label,
  }));
  const mistake = { steps: '', example, reasoning: '', prediction: example.label, memory };
  const asked =
    job.subject === 'steps' ? analysisMessages(job, mistake) : scriptAnalysisMessages(job.task, mistake);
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
      replyTokens: REPLY_TOKENS.analysis,
      likelyReplyTokens: LIKELY.analysisTokens,
    },
    ...(job.subject === 'steps' ? REVISIONS : SCRIPT_REVISIONS).map((revision) => ({
      ...teacher,
      size: sizeOf(revisionMessages(asked, '', revision)),
      quotes: { likely: quotes.likely + LIKELY.analysisTokens, most: quotes.most + analysis },
      replyTokens: replyTokensOf(job),
      likelyReplyTokens: steps.likely,
    })),
  ];
}

export function estimateTeaching(plan: TeachingPlan, models: Run['models']): CallEstimate {
  const { job, sample, validation } = plan;
  const rows = sample.flat();
  const hardest =
    job.subject === 'steps' ? sample.flatMap((examples) => longest(examples, 1)) : longest(rows, 4);
  const calls: Calls[] = [];
  if (job.subject === 'steps') {
    const likely = sample.reduce((sum, { length }) => sum + Math.min(length, LIKELY.rowsToAMiss), 0);
    calls.push(
      ...answerCalls(job, models, { likely, most: rows.length, textBytes: meanOf(rows), steps: job.from }),
    );
  }
  if (job.upTo !== 'hard-examples' && job.from === undefined) {
    const size = sizeOf(
      job.subject === 'steps'
        ? initialStepsMessages(job, hardest, true)
        : initialScriptMessages(job.task, hardest, 'x'.repeat(500)),
    );
    calls.push({
      role: 'teacher',
      likely: 1,
      most: 2,
      size,
      replyTokens: replyTokensOf(job),
      likelyReplyTokens: LIKELY.stepsTokens,
    });
  }
  if (job.upTo !== 'the-end') return { calls, invocations: { likely: 2, most: 2 } };

  const { examples, attempts, trials, validated } = countsOf(plan);
  const [example = { text: '', label: '' }] = longest(hardest, 1);
  const tried = span((view) => trials[view] + validated[view]);
  const textBytes = Math.max(meanOf(hardest), meanOf(validation));
  const disputes = { likely: 0, most: job.method === 'proven' ? examples.most : 0 };
  calls.push(...teacherCalls(plan, example, attempts, models));
  if (job.subject === 'steps') {
    calls.push(
      ...answerCalls(job, models, { ...tried, textBytes, steps: procedureTokens(models, job) }),
      ...answerCalls(job, models, { ...span(() => validation.length), textBytes }),
      ...answerCalls(job, models, { ...disputes, textBytes, steps: AUTO, role: 'teacher' }),
    );
  } else {
    const size = { bytes: textBytes + job.task.length + 100, messages: 1 };
    calls.push(unwrittenScriptCalls(models, textBytes, tried), {
      role: 'teacher',
      ...disputes,
      size,
      replyTokens: REPLY_TOKENS.steps,
      likelyReplyTokens: 0,
    });
  }
  // A script's trials are jobs of about six handlers each.
  const jobs = span((view) =>
    job.subject === 'steps' ? 0 : examples[view] + 6 * attempts[view] + validated[view] / VALIDATED_AT_A_TIME,
  );
  return {
    calls,
    invocations: span(
      (view) => 3 + 2 * examples[view] + 4 * attempts[view] + 2 * job.passes + 6 * jobs[view],
    ),
  };
}
