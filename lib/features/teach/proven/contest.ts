import { mean } from 'd3-array';
import { shapeOf } from '../../../answers/index.ts';
import { AUTO, reasons } from '../../../procedures/procedure.ts';
import type { TeachContext } from '../loop/job.ts';
import type { Pass } from '../loop/method.ts';
import {
  type Contest,
  type Entry,
  entryNamed,
  GROWN,
  newEntry,
  OLD,
  type OpenStudy,
  openStudy,
  studyOf,
  type Variant,
} from './job.ts';
import { race } from './race.ts';
import { variantAfter } from './revision.ts';

function entryFor(variant: Variant, stepsName = 'steps'): Entry {
  const { steps, examples } = variant;
  const parts = [
    steps && steps !== AUTO && stepsName,
    examples && (examples === 'likeliest' ? 'likeliest examples' : 'examples'),
  ];
  const name = parts.filter(Boolean).join(' and ') || 'plain prompt';
  return newEntry(reasons(variant) ? `${name}, reasoning` : name, variant);
}

/** The contenders that answer at once, or when correcting, the old procedure without and with the new rows. */
function firstEntries({ job, task, old, pool }: OpenStudy, steps: string): Entry[] {
  const hasExamples = studyOf(job).examples > 0 && pool.length > 1;
  if (old) {
    const same = { steps: old.steps, atOnce: old.atOnce };
    const kept = newEntry(OLD, { ...same, examples: old.examples && 'old' });
    const grown = newEntry(GROWN, { ...same, examples: old.examples?.choose ?? 'nearest' });
    return hasExamples ? [kept, grown] : [kept];
  }
  const variants: Variant[] = [{ steps: '' }];
  if (hasExamples) variants.push({ steps: '', examples: 'nearest' });
  // The linear model needs a list of all the answers, which tags and fields lack.
  if (hasExamples && shapeOf(task).choices) variants.push({ steps: '', examples: 'likeliest' });
  if (steps) variants.push({ steps, atOnce: true });
  if (steps && hasExamples) variants.push({ steps, atOnce: true, examples: 'nearest' });
  return variants.map((variant) => entryFor(variant));
}

/** The contender that joins a race that has been run, if there is one. */
function challenger(study: OpenStudy, before: Contest, pass: number, steps: string) {
  if (pass > 0) {
    const revised = before.entries.every((entry) => entry.steps !== steps);
    return revised ? entryFor({ ...variantAfter(before), steps }, `pass ${pass} steps`) : undefined;
  }
  if (!studyOf(study.job).reasoning || study.old || study.rows.length === 0) return undefined;
  // Reasoning is dear, so it is tried only with the examples that did best without it.
  return entryFor({ steps: steps || AUTO, examples: entryNamed(before, before.leader).examples });
}

/** Pass 0 compares the ways of answering. Each later pass adds the steps that it revised. */
export async function holdContest(context: TeachContext, { pass, steps: id }: Pass) {
  const study = await openStudy(context.items, context.at.job);
  const { stored } = study;
  const steps = await stored.procedure(id).need();
  const before =
    pass > 0 ? await stored.contest(pass - 1).need() : await race(context, study, firstEntries(study, steps));
  const entry = challenger(study, before, pass, steps);
  const contest = entry ? await race(context, study, [...before.entries, entry]) : before;
  await stored.contest(pass).put(contest);

  const { name, outcomes, cost } = entryNamed(contest, contest.chosen);
  const accuracy = mean(outcomes, ({ right }) => Number(right)) ?? 0;
  await context.emit({ type: 'contest', pass, chosen: name, accuracy, rows: outcomes.length });
  return { improved: name !== before.chosen && accuracy < 1, costARow: cost / Math.max(1, outcomes.length) };
}
