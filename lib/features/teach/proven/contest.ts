import { mean, sort } from 'd3-array';
import { shapeOf } from '../../../answers/index.ts';
import { type CallNotes, totalOf } from '../../../engine/items.ts';
import type { Ask } from '../../../models/chat.ts';
import { sizeOf } from '../../../models/cost.ts';
import { mapPool } from '../../../pool.ts';
import { asTeacher } from '../../../procedures/answer.ts';
import { AUTO, reasons } from '../../../procedures/procedure.ts';
import { TINY } from '../../../stats/significance.ts';
import type { TeachContext } from '../loop/job.ts';
import type { Pass } from '../loop/method.ts';
import { answerForTeaching } from '../loop/steps-kind.ts';
import { chanceOfLead, isMeasurable, type Lead, leadOf, leadsBy, mayGain } from './compare.ts';
import {
  type Contest,
  type Entry,
  type ExampleChoice,
  entryNamed,
  GROWN,
  OLD,
  type OpenStudy,
  openStudy,
  studyOf,
} from './job.ts';
import { wayOfPass } from './revision.ts';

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

export const newEntry = (name: string, fields: Partial<Entry> = {}): Entry => ({
  name,
  by: 'student',
  steps: '',
  ...fields,
  outcomes: [],
  cost: 0,
  size: 0,
});

/** Has an entry answer the validation rows up to `count` that it has not answered yet. */
export async function extend(
  { run, askNoting }: TeachContext,
  study: OpenStudy,
  entry: Entry,
  count: number,
) {
  const notes: CallNotes = {};
  const noting = entry.by === 'teacher' ? asTeacher(askNoting(notes)) : askNoting(notes);
  const ask: Ask = async (role, question) => {
    const reply = await noting(role, question);
    if (role !== 'embedder')
      entry.size += sizeOf(question.messages).bytes + OUTPUT_WEIGHT * reply.text.length;
    return reply;
  };
  const procedure = { ...study.task, ...study.taughtBy(entry) };
  const { score } = shapeOf(procedure);
  const outcomes = await mapPool(
    study.rows.slice(entry.outcomes.length, count),
    run.concurrency,
    async ({ text, label }) => {
      const { prediction, error } = await answerForTeaching(procedure, text, ask);
      return { output: prediction, right: score(prediction, label) === 1, failed: error !== undefined };
    },
  );
  entry.outcomes.push(...outcomes);
  entry.cost += totalOf(notes).cost;
}

/**
 * Scores the entries on more and more rows, and drops those that can no longer be chosen. Chooses the cheapest
 * that is not measurably worse than the leader. An old procedure counts as cheapest, so it stays unless beaten.
 */
async function race(
  context: TeachContext,
  study: OpenStudy,
  entries: Entry[],
  pass: number,
): Promise<Contest> {
  const { rows, task, old } = study;
  const [first] = entries;
  const { metric } = shapeOf(task);
  let open = entries;
  let [leader, chosen] = [first, first];
  // With no rows to judge by, an old procedure stays, and otherwise the fullest is the best guess.
  if (rows.length === 0 && !old) leader = chosen = entries.at(-1);

  for (let look = FIRST_LOOK, done = 0; done < rows.length; look *= 2) {
    const size = Math.min(look, rows.length);
    for (const [i, entry] of open.entries()) {
      const stage = `${pass === 0 ? 'Validating' : `Pass ${pass}: validating`} ${entry.name}`;
      const progress = { stage, done: Math.round(done + ((size - done) * i) / open.length), of: rows.length };
      if (entry.outcomes.length < size) await context.emit({ type: 'progress', ...progress });
      await extend(context, study, entry, size);
    }
    done = size;

    const lead = (a: Entry, b: Entry) => leadOf(metric, rows.slice(0, size), a.outcomes, b.outcomes);
    const byPrice = sort(open, (entry) => {
      if (entry.name === GROWN && first && isWelcome(study, lead(entry, first))) return -1;
      return entry.name === OLD ? 0 : entry.size / entry.outcomes.length;
    });
    const eligible = byPrice.filter((entry) => !first || !old || isSafe(study, entry, first, size));
    const best = eligible.reduce((ahead, entry) => (lead(entry, ahead).metric > TINY ? entry : ahead));
    leader = best;
    chosen = eligible.find((entry) => !isMeasurable(lead(best, entry)));

    open = byPrice.filter((entry, i) => {
      if (entry === best) return true;
      // An old procedure is compared on every row, since a correction must break nothing.
      if (entry === first) return old !== undefined || chanceOfLead(lead(best, entry)) > VERDICT_SETTLED_AT;
      if (leadsBy(lead(best, entry), DROPPED_AT)) return false;
      return byPrice.slice(0, i).every((cheaper) => mayGain(lead(entry, cheaper)));
    });
    if (open.length === 1 && 2 * size >= rows.length) break;
  }
  return { entries, chosen: chosen?.name ?? '', leader: leader?.name ?? '' };
}

/**
 * Whether corrections may join the examples without a measurable gain, which a few rows cannot show. They must
 * get more rows right, or as many if the old procedure already shows examples and so costs no more.
 */
const isWelcome = ({ old }: OpenStudy, { wins, losses }: Lead): boolean =>
  wins > losses || (wins === losses && old?.examples !== undefined);

/** Whether an entry may replace the old procedure: mending the corrections does not excuse breaking the rest. */
function isSafe({ rows, task, old }: OpenStudy, entry: Entry, first: Entry, size: number): boolean {
  const oldRight = first.outcomes.slice(0, size).filter(({ right }) => right).length;
  if (entry.steps !== first.steps && oldRight < FEWEST_KEPT_ROWS) return false;
  const earlier = new Set(old?.examples?.rows.map(({ text, label }) => `${label} ${text}`));
  const onEarlier = <T>(some: T[]) =>
    some.slice(0, size).filter((_, i) => earlier.has(`${rows[i]?.label} ${rows[i]?.text}`));
  return !leadsBy(
    leadOf(shapeOf(task).metric, onEarlier(rows), onEarlier(first.outcomes), onEarlier(entry.outcomes)),
    1,
  );
}

function nameOf({ steps, atOnce, examples }: Partial<Entry>, stepsName = 'steps'): string {
  const parts = [
    steps && steps !== AUTO && stepsName,
    examples && (examples === 'likeliest' ? 'likeliest examples' : 'examples'),
  ];
  return (
    (parts.filter(Boolean).join(' and ') || 'plain prompt') +
    (reasons({ steps, atOnce }) ? ', reasoning' : '')
  );
}

function firstEntries({ job, old, pool }: OpenStudy, steps: string): Entry[] {
  const choices: ExampleChoice[] =
    studyOf(job).examples > 0 && pool.length > 1 ? ['nearest', 'likeliest'] : [];
  if (old) {
    const way = { steps: old.steps, atOnce: old.atOnce };
    const kept = newEntry(OLD, { ...way, examples: old.examples && 'old' });
    const examples = old.examples?.choose ?? 'nearest';
    return choices.length > 0 ? [kept, newEntry(GROWN, { ...way, examples })] : [kept];
  }
  const ways: Partial<Entry>[] = [
    {},
    ...choices.map((examples) => ({ examples })),
    ...(steps
      ? [undefined, ...choices.slice(0, 1)].map((examples) => ({ steps, atOnce: true, examples }))
      : []),
  ];
  return ways.map((way) => newEntry(nameOf(way), way));
}

/** Pass 0 compares the ways of answering. Each later pass adds the steps that it revised. */
export async function holdContest(context: TeachContext, { pass, steps: id }: Pass) {
  const study = await openStudy(context.items, context.at.job);
  const { stored, job, old } = study;
  const steps = await stored.procedure(id).need();
  const join = async (contest: Contest, name: string, way: Partial<Entry>) => {
    const same = (one: Entry) =>
      one.steps === way.steps && one.examples === way.examples && reasons(one) === reasons(way);
    return contest.entries.some(same)
      ? contest
      : race(context, study, [...contest.entries, newEntry(name, way)], pass);
  };

  const before =
    pass > 0
      ? await stored.contest(pass - 1).need()
      : await race(context, study, firstEntries(study, steps), 0);
  let contest = before;
  if (pass > 0) {
    const way = { ...(await wayOfPass(stored, pass)), steps };
    if (steps !== (await stored.procedure(await stored.initial.need()).need()))
      contest = await join(before, nameOf(way, `pass ${pass} steps`), way);
  } else if (studyOf(job).reasoning && !old && study.rows.length > 0) {
    // Reasoning is dear, so it is tried only with the examples that did best without it.
    const way = { steps: steps || AUTO, examples: entryNamed(before, before.leader).examples };
    contest = await join(before, nameOf(way), way);
  }
  await stored.contest(pass).put(contest);

  const { name, outcomes, cost } = entryNamed(contest, contest.chosen);
  const accuracy = mean(outcomes, ({ right }) => Number(right)) ?? 0;
  await context.emit({ type: 'contest', pass, chosen: name, accuracy, rows: outcomes.length });
  return { improved: name !== before.chosen && accuracy < 1, costARow: cost / Math.max(1, outcomes.length) };
}
