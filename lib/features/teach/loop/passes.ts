import { ledgerOf } from '../../../engine/bill.ts';
import type { RowsJob } from '../../../engine/jobs.ts';
import { holdingsOf } from '../../../models/budget/ledger.ts';
import type { Example } from '../../../procedures/procedure.ts';
import { chooseErrors, type Miss } from './fresh-errors.ts';
import { isLosing } from './guards.ts';
import { type HardExample, storedBy, type TeachContext, type Validation } from './job.ts';
import { FRESH, type Pass, PLAIN, VALIDATED_AT_A_TIME } from './method.ts';
import { tryOn } from './procedure-kinds.ts';
import { bestOf, firstPass, scoresOf } from './proof.ts';
import { inSeededOrder } from './sample.ts';

/** Scores steps on the validation rows, and stops as soon as they are losing to the best so far. */
async function validate(
  context: TeachContext,
  rows: Example[],
  id: string,
  best?: Validation,
): Promise<Validation> {
  const procedure = await storedBy(context).procedure(id).need();
  const validation: Validation = { steps: id, outcomes: [], cost: 0 };
  const rights = ({ outcomes }: Validation) => outcomes.map(({ right }) => right);
  for (let done = 0; done < rows.length; done += VALIDATED_AT_A_TIME) {
    // Stop only when it trails on both the rows right and the metric, since macro-F1 can win with fewer right.
    if (best && isLosing(rights(validation), rights(best), Infinity)) {
      const soFar = [validation, { ...best, outcomes: best.outcomes.slice(0, done) }];
      if (bestOf(context.job, rows.slice(0, done), soFar) === 1) break;
    }
    const [trial] = await context.kind.try(context, [
      { procedure, rows: rows.slice(done, done + VALIDATED_AT_A_TIME) },
    ]);
    for (const { prediction, right, failed } of trial?.outcomes ?? [])
      validation.outcomes.push({ output: prediction, right, failed });
    validation.cost += trial?.cost ?? 0;
  }
  return validation;
}

/** Another pass is affordable if what is left covers one like the last, and the test rows after it. */
async function budgetLasts(context: TeachContext, pass: number, costARow: number) {
  const { at, job, items, worker } = context;
  const ledger = await ledgerOf(worker.store, at.runId);
  const unseen = ledger.unknown.cost + holdingsOf(ledger, worker.isLive).dead.cost;
  const spent = Object.values(ledger.spent).reduce((sum, { cost }) => sum + cost, unseen);
  const lastPass =
    spent -
    ((
      await storedBy(context)
        .decision(pass - 1)
        .get()
    )?.spent ?? spent);
  const testRows = job.tests ? (await items.job<RowsJob>(job.tests.after).need()).data.rows : 0;
  return { spent, lasts: ledger.budget - spent > lastPass + 2 * testRows * costARow };
}

/** Scores the procedure that a pass left, and in pass 0 also the plain prompt. */
export async function validatePass(context: TeachContext, { pass, steps }: Pass) {
  const { job, emit } = context;
  const stored = storedBy(context);
  const rows = await stored.validationRows.need();
  const history: Validation[] = [];
  for (let stage = firstPass(job); stage <= pass; stage++) {
    const item = stored.validation(stage);
    if (pass > 0 && stage < pass) {
      history.push(await item.need());
      continue;
    }
    const id = stage === PLAIN ? await stored.saveProcedure('') : steps;
    const validation = await validate(context, rows, id, history[bestOf(job, rows, history)]);
    history.push(validation);
    await item.put(validation);
    const [score = null] = scoresOf(job, rows, [validation]);
    await emit({ type: 'validation', pass: stage, score, rows: validation.outcomes.length, of: rows.length });
  }

  const taught = history.slice(-(pass + 1));
  const latest = taught[pass];
  const improved = bestOf(job, rows, taught) === pass && latest?.outcomes.some(({ right }) => !right);
  return { improved: !!improved, costARow: (latest?.cost ?? 0) / Math.max(1, rows.length) };
}

export async function validateSteps(context: TeachContext, event: Pass) {
  const { pass } = event;
  const { improved, costARow } = await context.method.validate(context, event);
  const { spent, lasts } = await budgetLasts(context, pass, costARow);
  const again = pass < context.job.passes && (pass === 0 || (improved && lasts));
  // The first decision is kept. A resume has spent more, and could otherwise decide differently.
  const decision = await storedBy(context)
    .decision(pass)
    .update((first) => (first ? undefined : { again, spent }));
  return { again: decision?.again ?? again };
}

/** Tries a pass's share of the training rows that are not hard examples yet. */
export async function tryFreshRows(
  context: TeachContext,
  { pass, steps }: Pass,
  known: HardExample[],
  count: number,
) {
  const stored = storedBy(context);
  const seen = new Set(known.map(({ text }) => text));
  const unseen = inSeededOrder((await stored.sample.need()).flat()).filter(({ text }) => !seen.has(text));
  const start = ((pass - 1) * count) % Math.max(1, unseen.length);
  const rows = [...unseen.slice(start), ...unseen.slice(0, start)].slice(0, count);

  const outcomes = await tryOn(context, await stored.procedure(steps).need(), rows);
  const misses = rows.flatMap((row, i): Miss[] => {
    const { right = true, failed, prediction = null } = outcomes[i] ?? {};
    return !right && (!failed || context.kind.failuresTeach) ? [{ ...row, prediction }] : [];
  });
  return { misses, right: rows.filter((_, i) => outcomes[i]?.right) };
}

export async function singleErrors(
  context: TeachContext,
  pass: Pass,
  known: HardExample[],
): Promise<Example[]> {
  const { misses } = await tryFreshRows(context, pass, known, FRESH.rows);
  return chooseErrors(misses, FRESH.errors, context.kind.strata.length > 1);
}

/** The first pass works on the hard examples, if there are any. Later ones look for fresh errors. */
export async function findFreshErrors(context: TeachContext, event: Pass) {
  const { pass } = event;
  const stored = storedBy(context);
  const hard = await stored.hard(Math.max(1, pass - 1)).need();
  if (pass === 1 && hard.examples.length > 0) return { examples: hard.examples.length };

  const fresh = await context.method.findErrors(context, event, hard.examples);
  await stored.hard(pass).put({ ...hard, examples: [...hard.examples, ...fresh] });
  await context.emit({ type: 'fresh-errors', pass, found: fresh.length });
  return { examples: hard.examples.length + fresh.length };
}
