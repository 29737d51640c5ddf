import { sort } from 'd3-array';
import { shapeOf } from '../../../answers/index.ts';
import { type CallNotes, totalOf } from '../../../engine/items.ts';
import type { Ask } from '../../../models/chat.ts';
import { sizeOf } from '../../../models/cost.ts';
import { mapPool } from '../../../pool.ts';
import { asTeacher } from '../../../procedures/answer.ts';
import type { Example, Taught } from '../../../procedures/procedure.ts';
import { scored } from '../../../stats/analysis-data.ts';
import { TINY } from '../../../stats/significance.ts';
import type { TeachContext } from '../loop/job.ts';
import { answerForTeaching } from '../loop/steps-kind.ts';
import { chanceOfLead, isMeasurable, type Lead, leadOf, leadsBy, mayGain } from './compare.ts';
import { type Contest, type Entry, GROWN, OLD, type OpenStudy } from './job.ts';

/** The standings are looked at after so many rows, and then each time that the rows have doubled. */
const FIRST_LOOK = 25;
/** A contender is dropped when it is so many standard errors behind the leader. */
const DROPPED_AT = 2;
/** The verdict rests on the first entry, so it stays until luck is ruled out even after many looks. */
const VERDICT_SETTLED_AT = 0.002;
/** A token that a model writes costs about so many that it reads. */
const OUTPUT_WEIGHT = 4;
/** Old steps are replaced only if they can be compared on so many rows that they got right. */
export const FEWEST_KEPT_ROWS = 10;

/** Has an entry answer those of the first `count` validation rows that it has not answered yet. */
export async function extend(context: TeachContext, study: OpenStudy, entry: Entry, count: number) {
  const notes: CallNotes = {};
  const noting = entry.by === 'teacher' ? asTeacher(context.askNoting(notes)) : context.askNoting(notes);
  const ask: Ask = async (role, question) => {
    const reply = await noting(role, question);
    if (role !== 'embedder')
      entry.size += sizeOf(question.messages).bytes + OUTPUT_WEIGHT * reply.text.length;
    return reply;
  };
  const procedure = { ...study.task, ...study.taughtBy(entry) };
  const { score } = shapeOf(procedure);
  const rows = study.rows.slice(entry.outcomes.length, count);
  const outcomes = await mapPool(rows, context.run.concurrency, async ({ text, label }) => {
    const { prediction, error } = await answerForTeaching(procedure, text, ask);
    return { output: prediction, ...scored(score(prediction, label)), failed: error !== undefined };
  });
  entry.outcomes.push(...outcomes);
  entry.cost += totalOf(notes).cost;
}

/**
 * Whether corrections may join the examples without a measurable gain, which a few rows cannot show. They must
 * get more rows right, or as many if the old procedure already shows examples and so costs no more.
 */
const isWelcome = (old: Taught | undefined, { wins, losses }: Lead): boolean =>
  wins > losses || (wins === losses && old?.examples !== undefined);

/** Whether an entry may replace the old procedure: mending the corrections does not excuse breaking the rest. */
function isSafe({ rows, task, old }: OpenStudy, entry: Entry, first: Entry, count: number): boolean {
  const rightBefore = first.outcomes.slice(0, count).filter(({ right }) => right).length;
  if (entry.steps !== first.steps && rightBefore < FEWEST_KEPT_ROWS) return false;

  const idOf = (row?: Example) => `${row?.label} ${row?.text}`;
  const oldRows = new Set(old?.examples?.rows.map(idOf));
  const onOldRows = <T>(all: T[]) => all.slice(0, count).filter((_, i) => oldRows.has(idOf(rows[i])));
  const lead = leadOf(
    shapeOf(task).metric,
    onOldRows(rows),
    onOldRows(first.outcomes),
    onOldRows(entry.outcomes),
  );
  return !leadsBy(lead, 1);
}

/** On the first `count` rows: who leads, who would be chosen, and who still could be. `first` is what teaching must beat. */
function standings(study: OpenStudy, entries: Entry[], first: Entry, count: number) {
  const { rows, task, old } = study;
  const { metric } = shapeOf(task);
  const lead = (a: Entry, b: Entry) => leadOf(metric, rows.slice(0, count), a.outcomes, b.outcomes);

  // An old procedure counts as cheaper than any other, so that it stays unless it is beaten.
  const byPrice = sort(entries, (entry) => {
    if (entry.name === GROWN && isWelcome(old, lead(entry, first))) return -1;
    return entry.name === OLD ? 0 : entry.size / entry.outcomes.length;
  });
  const eligible = byPrice.filter((entry) => !old || isSafe(study, entry, first, count));
  const leader = eligible.reduce((ahead, entry) => (lead(entry, ahead).metric > TINY ? entry : ahead));
  const chosen = eligible.find((entry) => !isMeasurable(lead(leader, entry))) ?? leader;

  const open = byPrice.filter((entry, i) => {
    if (entry === leader) return true;
    // An old procedure is compared on every row, since a correction must break nothing.
    if (entry === first) return old !== undefined || chanceOfLead(lead(leader, entry)) > VERDICT_SETTLED_AT;
    if (leadsBy(lead(leader, entry), DROPPED_AT)) return false;
    return byPrice.slice(0, i).every((cheaper) => mayGain(lead(entry, cheaper)));
  });
  return { leader, chosen, open };
}

/**
 * Scores the entries on more and more rows, and drops those that can no longer be chosen. Chooses the cheapest
 * that is not measurably worse than the leader. Rows that an entry answered in an earlier race cost nothing.
 */
export async function race(context: TeachContext, study: OpenStudy, entries: Entry[]): Promise<Contest> {
  const { rows, old } = study;
  const [first] = entries;
  if (!first) throw new Error('A race needs an entry.');
  // With no rows to judge by, an old procedure stays, and otherwise the fullest is the best guess.
  const guess = old ? first : (entries.at(-1) ?? first);
  let now = { leader: guess, chosen: guess, open: entries };

  for (let look = FIRST_LOOK, done = 0; done < rows.length; look *= 2) {
    const count = Math.min(look, rows.length);
    for (const [i, entry] of now.open.entries()) {
      if (entry.outcomes.length >= count) continue;
      const reached = Math.round(done + ((count - done) * i) / now.open.length);
      await context.emit({
        type: 'progress',
        stage: `Validating ${entry.name}`,
        done: reached,
        of: rows.length,
      });
      await extend(context, study, entry, count);
    }
    done = count;
    now = standings(study, now.open, first, count);
    if (now.open.length === 1 && 2 * done >= rows.length) break;
  }
  return { entries, chosen: now.chosen.name, leader: now.leader.name };
}
