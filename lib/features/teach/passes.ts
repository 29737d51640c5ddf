import { ledgerOf } from '../../engine/bill.ts';
import type { Validation } from '../../engine/items.ts';
import type { ClassifyJob } from '../../engine/jobs.ts';
import { holdingsOf } from '../../models/budget/ledger.ts';
import type { Example } from '../../procedures/prompt.ts';
import { chooseErrors, type Miss } from './fresh-errors.ts';
import { isLosing } from './guards.ts';
import { FRESH, PLAIN, VALIDATED_AT_A_TIME } from './methods.ts';
import { saveSteps, subjectOf, type TeachContext } from './procedure-kinds.ts';
import { bestOf, scoresOf } from './proof.ts';
import { inSeededOrder } from './sample.ts';

interface Pass {
  pass: number;
  steps: string;
}

/** Scores steps on the validation rows, and stops as soon as they are losing to the best so far. */
async function validate(
  context: TeachContext,
  rows: Example[],
  id: string,
  best?: Validation,
): Promise<Validation> {
  const steps = await context.items.steps(id).need();
  const validation: Validation = { steps: id, outcomes: [], cost: 0 };
  const rights = ({ outcomes }: Validation) => outcomes.map(({ right }) => right);
  for (let done = 0; done < rows.length; done += VALIDATED_AT_A_TIME) {
    // Macro-F1 can win with fewer rows right, so it must be behind on that too, and the rows left prove nothing.
    if (best && isLosing(rights(validation), rights(best), Infinity)) {
      const soFar = [validation, { ...best, outcomes: best.outcomes.slice(0, done) }];
      if (bestOf(context.job, rows.slice(0, done), soFar) === 1) break;
    }
    const [trial] = await subjectOf(context).try([
      { steps, rows: rows.slice(done, done + VALIDATED_AT_A_TIME) },
    ]);
    for (const { prediction, right, failed } of trial?.outcomes ?? [])
      validation.outcomes.push({ output: prediction, right, failed });
    validation.cost += trial?.cost ?? 0;
  }
  return validation;
}

/** Another pass is affordable if what is left covers one like the last, and the test rows after it. */
async function budgetLasts({ at, job, items, worker }: TeachContext, pass: number, costARow: number) {
  const ledger = await ledgerOf(worker.store, at.runId);
  const unseen = ledger.unknown.cost + holdingsOf(ledger, worker.isLive).dead.cost;
  const spent = Object.values(ledger.spent).reduce((sum, { cost }) => sum + cost, unseen);
  const lastPass = spent - ((await items.decision(at.job, pass - 1).get())?.spent ?? spent);
  const testRows = job.tests ? ((await items.job(job.tests.after).need()) as ClassifyJob).data.rows : 0;
  return { spent, lasts: ledger.budget - spent > lastPass + 2 * testRows * costARow };
}

export async function validateSteps(context: TeachContext, { pass, steps }: Pass) {
  const { at, job, items, emit } = context;
  const rows = await items.validationRows(at.job).need();
  const history: Validation[] = [];
  for (let stage = job.subject === 'steps' ? PLAIN : 0; stage <= pass; stage++) {
    const item = items.validation(at.job, stage);
    if (pass > 0 && stage < pass) {
      history.push(await item.need());
      continue;
    }
    const id = stage === PLAIN ? await saveSteps(context, '') : steps;
    const validation = await validate(context, rows, id, history[bestOf(job, rows, history)]);
    history.push(validation);
    await item.put(validation);
    const [score = null] = scoresOf(job, rows, [validation]);
    await emit({ type: 'validation', pass: stage, score, rows: validation.outcomes.length, of: rows.length });
  }

  const taught = history.slice(-(pass + 1));
  const latest = taught[pass];
  const improved = bestOf(job, rows, taught) === pass && latest?.outcomes.some(({ right }) => !right);
  const { spent, lasts } = await budgetLasts(context, pass, (latest?.cost ?? 0) / Math.max(1, rows.length));
  const again = pass < job.passes && (pass === 0 || (!!improved && lasts));
  // The first decision stands, or a resume with more money spent could end elsewhere than an unbroken run.
  const decision = await items
    .decision(at.job, pass)
    .update((first) => (first ? undefined : { again, spent }));
  return { again: decision?.again ?? again };
}

/** The first pass works on the hard examples. Later ones try rows that the teacher has not seen. */
export async function findFreshErrors(context: TeachContext, { pass, steps: id }: Pass) {
  const { at, job, items, emit } = context;
  const hard = await items.hard(at.job, Math.max(1, pass - 1)).need();
  if (pass === 1 && job.subject === 'steps' && hard.examples.length > 0)
    return { examples: hard.examples.length };

  const known = pass === 1 ? [] : hard.examples;
  const seen = new Set(known.map(({ text }) => text));
  const unseen = inSeededOrder((await items.sample(at.job).need()).flat()).filter(
    ({ text }) => !seen.has(text),
  );
  const start = ((pass - 1) * FRESH.rows) % Math.max(1, unseen.length);
  const rows = [...unseen.slice(start), ...unseen.slice(0, start)].slice(0, FRESH.rows);
  const steps = await items.steps(id).need();
  const [trial] = rows.length > 0 ? await subjectOf(context).try([{ steps, rows }]) : [];
  const misses = rows.flatMap((row, i): Miss[] => {
    const outcome = trial?.outcomes[i];
    // A script that fails on a row is wrong in a way that can be taught; a text that gets no reply is not.
    return outcome && !outcome.right && (!outcome.failed || job.subject === 'script')
      ? [{ ...row, prediction: outcome.prediction }]
      : [];
  });
  const fresh = chooseErrors(misses, FRESH.errors, job.subject === 'steps');
  await items.hard(at.job, pass).put({ ...hard, examples: [...known, ...fresh] });
  await emit({ type: 'fresh-errors', pass, found: fresh.length });
  return { examples: known.length + fresh.length };
}
