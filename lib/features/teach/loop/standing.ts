import type { Items } from '../../../engine/items.ts';
import { mapPool } from '../../../pool.ts';
import { type TeachJob, teachItems, type Validation } from './job.ts';
import type { Standing } from './method.ts';
import { bestOf, firstPass, proofOf } from './proof.ts';

/** The hard examples so far, and how each one's round ended. */
export async function readRounds(items: Items, name: string) {
  const job = await items.job<TeachJob>(name).need();
  const stored = teachItems(items, name);
  let hard = (await stored.hard(1).get()) ?? { examples: [], classesWithoutMiss: [] };
  for (let pass = 2; pass <= job.passes; pass++) hard = (await stored.hard(pass).get()) ?? hard;
  const rounds = await mapPool(hard.examples, 16, (_, example) => stored.round(example).get());
  const initial = await stored.initial.get();
  /** The text of the procedure after so many rounds. */
  async function after(count: number): Promise<string | undefined> {
    const id = rounds.slice(0, count).findLast((round) => round)?.steps ?? initial;
    return id === undefined ? undefined : stored.procedure(id).need();
  }
  return { job, ...hard, rounds, after };
}

/** The procedure that did best in validation, or without validation the latest. */
export async function loopStanding(items: Items, name: string): Promise<Standing> {
  const { job, rounds, after } = await readRounds(items, name);
  const stored = teachItems(items, name);
  const validations: Validation[] = [];
  for (let pass = firstPass(job); pass <= job.passes; pass++) {
    const validation = await stored.validation(pass).get();
    if (!validation) break;
    validations.push(validation);
  }
  const rows = validations.length > 0 ? await stored.validationRows.need() : [];
  // The plain prompt cannot win before pass 0 has a score.
  const best =
    firstPass(job) + validations.length > 0 ? validations[bestOf(job, rows, validations)] : undefined;
  const steps = best ? await stored.procedure(best.steps).need() : await after(rounds.length);
  return {
    taught: steps === undefined ? undefined : { steps },
    validation:
      validations.length > 0 ? proofOf(job, rows, validations, await stored.ended.get()) : undefined,
  };
}
