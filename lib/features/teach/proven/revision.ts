import { group, sort } from 'd3-array';
import { shapeOf } from '../../../answers/index.ts';
import type { Shape } from '../../../answers/shape.ts';
import type { Context } from '../../../engine/context.ts';
import { reasons } from '../../../procedures/procedure.ts';
import { byConfusion, type Miss } from '../loop/fresh-errors.ts';
import type { HardExample, TeachContext, TeachJob } from '../loop/job.ts';
import type { Pass } from '../loop/method.ts';
import { tryFreshRows } from '../loop/passes.ts';
import type { ProcedureKind } from '../loop/procedure-kind.ts';
import { stepsKind } from '../loop/steps-kind.ts';
import { applyEdits } from './edits.ts';
import { type Contest, entryNamed, GROWN, OLD, openStudy, studyOf, type Variant } from './job.ts';
import { EDIT_REQUEST, groupMessages } from './prompts.ts';

/** A pass tries so many training rows, and revises for so many groups of so many errors, beside so many right rows. */
export const REVISION = { rows: 40, corrections: 200, groups: 3, errors: 4, beside: 4 } as const;

/** Steps that are revised by edits, and tried as the leader of the last pass answers. */
export async function editingKind({ at, job, items }: Context<TeachJob>, pass = 0): Promise<ProcedureKind> {
  const { task } = studyOf(job);
  if (pass === 0) return stepsKind(task);
  const { stored, taughtBy } = await openStudy(items, at.job);
  const variant = variantAfter(await stored.contest(pass - 1).need());
  return {
    ...stepsKind({ ...task, ...taughtBy({ ...variant, steps: '…' }) }),
    analysisMessages: (mistake) => groupMessages(task, mistake),
    revisions: [EDIT_REQUEST],
    read: (reply, current = '') => applyEdits(reply, current),
  };
}

/** How the student answers during a pass: with the leader's examples, and after reasoning only if it reasons. */
export function variantAfter(contest: Contest): Omit<Variant, 'steps'> {
  const leader = entryNamed(contest, contest.leader);
  // Corrections are added as examples before anything is revised for them.
  const corrected = leader.name === OLD ? contest.entries.find(({ name }) => name === GROWN) : undefined;
  return { atOnce: !reasons(leader), examples: (corrected ?? leader).examples };
}

/** Misses by the pair of classes that they confuse, or by the tag or field that they get wrong, the commonest first. */
function likeErrors({ choices, mistakes }: Shape, misses: Miss[]): Miss[][] {
  if (choices) return byConfusion(misses);
  const made = misses.flatMap((miss) =>
    mistakes(miss.prediction, miss.label).map(({ kind }) => ({ kind, miss })),
  );
  const taken = new Set<Miss>();
  const byKind = [...group(made, ({ kind }) => kind).values()];
  return sort(byKind, ({ length }) => -length)
    .map((like) => like.map(({ miss }) => miss).filter((miss) => !taken.has(miss) && taken.add(miss)))
    .filter(({ length }) => length > 0);
}

/** Groups of like errors, each beside right rows, of the same two classes if there are some. */
export async function errorGroups(
  context: TeachContext,
  pass: Pass,
  known: HardExample[],
): Promise<HardExample[]> {
  const count = context.job.from === undefined ? REVISION.rows : REVISION.corrections;
  await context.emit({
    type: 'progress',
    stage: `Pass ${pass.pass}: looking for errors`,
    done: 0,
    of: count,
  });
  const { misses, right } = await tryFreshRows(context, pass, known, count);
  return likeErrors(shapeOf(studyOf(context.job).task), misses)
    .slice(0, REVISION.groups)
    .flatMap((errors) => {
      const [first, ...alike] = errors.slice(0, REVISION.errors).map(({ text, label }) => ({ text, label }));
      const confused = new Set(errors.flatMap(({ label, prediction }) => [label, prediction]));
      const beside = sort(right, ({ label }) => !confused.has(label)).slice(0, REVISION.beside);
      return first ? { ...first, alike, beside } : [];
    });
}
