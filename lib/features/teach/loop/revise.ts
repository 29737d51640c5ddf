import { sum } from 'd3-array';
import type { Message } from '../../../models/chat.ts';
import { CallError } from '../../../models/errors.ts';
import { mapPool } from '../../../pool.ts';
import { creditOf } from '../../../stats/analysis-data.ts';
import { bestCandidate, type Candidate, contenders } from './checking.ts';
import { isLosing } from './guards.ts';
import { type Attempt, storedBy, type TeachContext } from './job.ts';
import type { Outcome } from './procedure-kind.ts';
import { readProcedure, tryOn } from './procedure-kinds.ts';
import { revisionMessages, TEACHER_TOKENS } from './steps-prompts.ts';

/** Where the revise machine stands: which hard example of which pass, with which steps, in which attempt. */
export interface Turn {
  pass: number;
  example: number;
  steps: string;
  attempt: number;
}

async function openTurn(context: TeachContext, turn: Turn) {
  const stored = storedBy(context);
  const { examples } = await stored.hard(turn.pass).need();
  const example = examples[turn.example];
  if (!example) throw new Error(`There is no hard example ${turn.example}.`);
  const attempt = stored.attempt(turn.example, turn.attempt);
  // A handler that was given up for dead may write late, and must not undo what later states have added.
  const note = (record: Attempt, known: (keyof Candidate)[]) => {
    const gist = ({ candidates, ...rest }: Attempt) =>
      JSON.stringify(rest) + JSON.stringify(candidates, known);
    return attempt.update((stored) => (stored && gist(stored) === gist(record) ? undefined : record));
  };
  const { alike = [], beside = [], ...first } = example;
  const wrong = [first, ...alike];
  const rows = context.job.checking ? [...wrong, ...beside] : wrong;
  return {
    examples,
    example: first,
    wrong,
    rows,
    attempt,
    note,
    steps: await stored.procedure(turn.steps).need(),
  };
}

const rightIn = (outcomes: Outcome[] = []) => outcomes.filter(({ right }) => right).length;
const creditIn = (outcomes: Outcome[] = []) => sum(outcomes, creditOf);

export async function studentAnswers(context: TeachContext, turn: Turn) {
  const { examples, example, wrong, steps } = await openTurn(context, turn);
  const outcomes = await tryOn(context, steps, wrong);
  const [prediction, right] = [outcomes[0]?.prediction ?? null, rightIn(outcomes) === wrong.length];
  await context.emit({
    type: 'example',
    example: turn.example,
    of: examples.length,
    ...example,
    prediction,
    right,
  });
  return { right };
}

export async function teacherRevises(context: TeachContext, turn: Turn) {
  const { emit, kind } = context;
  const { examples, example, rows, steps, note } = await openTurn(context, turn);
  // The student has already tried these steps on these rows, so this costs nothing.
  const [{ reasoning = '', prediction = null } = {}, ...outcomes] = await tryOn(context, steps, rows);
  const others = rows.slice(1).map((row, i) => ({ prediction: null, right: false, ...row, ...outcomes[i] }));
  const earlier = await Promise.all(
    Array.from({ length: turn.attempt - 1 }, (_, i) =>
      storedBy(context)
        .attempt(turn.example, i + 1)
        .need(),
    ),
  );
  const memory = earlier.map(({ analysis, candidates }, i) => ({
    analysis,
    gain: candidates[0]?.gain,
    prediction: (earlier[i + 1] ?? { prediction }).prediction,
  }));

  // If the teacher refuses one example, that example goes unrevised and the run carries on.
  const ask = (messages: Message[], replyTokens: number) =>
    context.ask('teacher', { messages, replyTokens }).catch(async (error) => {
      if (!(error instanceof CallError) || error.transient) throw error;
      await emit({
        type: 'warning',
        message: `The teacher gave no reply on a hard example: ${error.message}`,
      });
      return undefined;
    });
  const asked = kind.analysisMessages({ steps, example, reasoning, prediction, memory, others });
  const analysis = (await ask(asked, TEACHER_TOKENS.analysis))?.text;
  const revisions = analysis === undefined ? [] : kind.revisions;
  const written = await mapPool(revisions, revisions.length, async (revision) => {
    const reply = await ask(revisionMessages(asked, analysis ?? '', revision), kind.replyTokens);
    return reply
      ? readProcedure(context, reply, [...examples, ...others], steps)
      : { fault: 'There was no reply.' };
  });
  const distinct = new Set(written.flatMap((read) => ('procedure' in read ? read.procedure : [])));
  const record = {
    reasoning,
    prediction,
    analysis: analysis ?? '',
    candidates: [...distinct].map((text) => ({ steps: text, fixes: false })),
    rejected: written.flatMap((read) => ('fault' in read ? read.fault : [])),
  };
  await note(record, ['steps']);
  return {};
}

export async function studentRetries(context: TeachContext, turn: Turn) {
  const { rows, steps: current, attempt, note } = await openTurn(context, turn);
  const record = await attempt.need();
  const before = creditIn(await tryOn(context, current, rows));
  const tried = await context.kind.try(
    context,
    record.candidates.map(({ steps }) => ({ procedure: steps, rows })),
  );
  const candidates = record.candidates.map(({ steps }, i) => {
    const gain = Math.round(1000 * (creditIn(tried[i]?.outcomes) - before)) / 1000;
    return { steps, fixes: gain > 0, ...(rows.length > 1 && { gain }) };
  });
  await note({ ...record, candidates }, ['steps', 'fixes']);
  return { contenders: contenders(candidates).length };
}

/** Scores each contender on the earlier hard examples, which is what defeats a shortcut. */
export async function checkCandidates(context: TeachContext, turn: Turn) {
  const { examples, attempt } = await openTurn(context, turn);
  const record = await attempt.need();
  const rounds = await mapPool(examples.slice(0, turn.example), 16, (_, i) =>
    storedBy(context).round(i).need(),
  );
  const earlier = examples.filter((_, i) => rounds[i] && rounds[i].disputed === undefined);
  const block = context.method.checkedAtATime;

  let race = contenders(record.candidates).map((candidate) => ({ candidate, rights: [] as boolean[] }));
  for (let done = 0; done < earlier.length && race.length > 1; done += block) {
    const rows = earlier.slice(done, done + block);
    const tried = await context.kind.try(
      context,
      race.map(({ candidate }) => ({ procedure: candidate.steps, rows })),
    );
    race.forEach(({ candidate, rights }, i) => {
      rights.push(...(tried[i]?.outcomes ?? []).map(({ right }) => right));
      candidate.score = rights.filter(Boolean).length;
    });
    const left = earlier.length - done - rows.length;
    for (const { candidate, rights } of race) {
      candidate.dropped = left > 0 && race.some((rival) => isLosing(rights, rival.rights, left));
    }
    race = race.filter(({ candidate }) => !candidate.dropped);
  }
  await attempt.put(record);
  return {};
}

export async function keepCandidate(context: TeachContext, turn: Turn) {
  const { steps: before, attempt } = await openTurn(context, turn);
  const record = await attempt.need();
  const best = bestCandidate(record.candidates.filter(({ fixes }) => fixes || context.method.keepsUnfixed));
  const kept = best ? record.candidates.indexOf(best) : null;
  await context.emit({
    type: 'attempt',
    example: turn.example,
    attempt: turn.attempt,
    before,
    kept,
    ...record,
  });
  return {
    steps: best ? await storedBy(context).saveProcedure(best.steps) : turn.steps,
    right: best?.fixes ?? false,
  };
}

/** Revisions towards a label that the teacher itself disputes would teach the error, so they are undone. */
export async function closeExample(context: TeachContext, turn: Turn & { right: boolean; before: string }) {
  const { method, kind, emit } = context;
  const { example } = await openTurn(context, turn);
  const doubted = !turn.right && method.doubtsLabels;
  const disputed = doubted ? await kind.dispute(context, example) : undefined;
  const steps = disputed === undefined ? turn.steps : turn.before;
  await storedBy(context)
    .round(turn.example)
    .put({ attempts: turn.attempt, right: turn.right, steps, disputed });
  if (disputed !== undefined)
    await emit({ type: 'disputed', example: turn.example, label: example.label, teacher: disputed });
  return { steps };
}
