import { mean } from 'd3-array';
import { shapeOf } from '../../../answers/index.ts';
import type { Items } from '../../../engine/items.ts';
import { toUsd } from '../../../models/cost.ts';
import { analyse } from '../../../stats/analysis.ts';
import { inSentence, MEASURES } from '../../../stats/measures.ts';
import { signed } from '../../../text/format.ts';
import { counted } from '../../../text/layout.ts';
import type { Standing } from '../loop/method.ts';
import { type Contender, type Proof, UNFINISHED } from '../loop/proof.ts';
import { cellOf, chanceOfLead, leadOf, leadsBy, mayGain } from './compare.ts';
import { type Contest, type Entry, entryNamed, OLD, type OpenStudy, openStudy } from './job.ts';
import { FEWEST_KEPT_ROWS } from './race.ts';

type Verdict = Pick<Proof, 'verdict' | 'message'>;

function verdictOf({ task, rows, old }: OpenStudy, contest: Contest): Verdict {
  const chosen = entryNamed(contest, contest.chosen);
  const [first = chosen, ...rivals] = contest.entries;
  if (rows.length === 0)
    return {
      verdict: 'too-few-rows',
      message: 'The rows are too few to set any aside, so nothing shows whether teaching helped.',
    };
  const over = (entry: Entry) => leadOf(shapeOf(task).metric, rows, entry.outcomes, first.outcomes);
  const unchecked =
    old && first.outcomes.filter(({ right }) => right).length < FEWEST_KEPT_ROWS
      ? ' Too few of these rows were right before to show what a change breaks, so the steps were left alone. Give --validation FILE with ordinary rows.'
      : '';

  if (chosen === first) {
    const outcome = `nothing measurably beat the ${first.name} on ${counted(first.outcomes.length, 'validation row')}, so that is what you get.${unchecked}`;
    return rivals.some((rival) => mayGain(over(rival)))
      ? {
          verdict: 'too-few-rows',
          message: `The rows are too few to tell whether teaching could help: ${outcome}`,
        }
      : { verdict: 'did-not-help', message: `Teaching did not help: ${outcome}` };
  }
  const lead = over(chosen);
  const { measure, sums } = shapeOf(task).metric;
  const counts = sums ? `did better on ${lead.wins} and worse on` : `fixed ${lead.wins} and broke`;
  const gain = `against the ${first.name}, "${chosen.name}" ${counts} ${lead.losses} of ${counted(lead.rows, 'validation row')} (${signed(lead.metric)} points of ${inSentence(MEASURES[measure])})`;
  // The best of several looks better than it is, so the chance is multiplied by their number.
  return chanceOfLead(lead) * rivals.length < 0.05
    ? { verdict: 'helped', message: `Teaching helped: ${gain}.${unchecked}` }
    : {
        verdict: 'too-few-rows',
        message: `The rows are too few to tell whether teaching helped: ${gain}, which chance could explain.${unchecked}`,
      };
}

/** Says so if the user may not need a language model at all. */
function linearNote({ task, rows }: OpenStudy, chosen: Entry, yardsticks: Entry[]): string {
  const linear = yardsticks.find(({ by }) => by === 'linear');
  const lead = linear && leadOf(shapeOf(task).metric, rows, linear.outcomes, chosen.outcomes);
  if (!lead || !leadsBy(lead, 2)) return '';
  return ` The ${linear.name}, with no language model, did better on ${lead.wins} and worse on ${lead.losses} of ${counted(lead.rows, 'row')}, so try a stronger student.`;
}

function contenderOf({ task, rows }: OpenStudy, { name, by, outcomes, cost }: Entry): Contender {
  const [cell] = analyse([cellOf(shapeOf(task).metric, rows, outcomes)]).cells;
  return {
    name,
    score: cell?.score ?? null,
    interval: cell?.interval ?? null,
    accuracy: mean(outcomes, ({ right }) => Number(right)) ?? null,
    rows: outcomes.length,
    usdPerThousandRows: outcomes.length > 0 ? (1000 * toUsd(cost)) / outcomes.length : null,
    ...(by !== 'student' && { yardstick: true }),
  };
}

export async function provenStanding(items: Items, name: string): Promise<Standing> {
  const study = await openStudy(items, name);
  const { stored, rows, old } = study;
  const contest = await study.latest();
  if (!contest) {
    const initial = await stored.initial.get();
    if (initial === undefined) return { taught: old };
    const validation = { rows: rows.length, contenders: [], best: '', ...UNFINISHED };
    return { taught: old ?? { steps: await stored.procedure(initial).need() }, validation };
  }

  const chosen = entryNamed(contest, contest.chosen);
  const { yardsticks = [], threshold, target } = (await stored.conclusion.get()) ?? {};
  const { verdict, message } = (await stored.ended.get()) ? verdictOf(study, contest) : UNFINISHED;
  const taught = { ...study.shipped(chosen), ...(threshold && { threshold }) };
  const added = chosen.examples && chosen.name !== OLD ? 'are now among' : 'were not added to';
  const notes = [
    old && ` The new rows ${added} the examples.`,
    old?.threshold && !taught.threshold && ' The old threshold no longer holds; --target sets a new one.',
    linearNote(study, chosen, yardsticks),
  ]
    .filter(Boolean)
    .join('');
  const contenders = [...contest.entries, ...yardsticks].map((entry) => contenderOf(study, entry));
  return {
    taught,
    validation: {
      rows: rows.length,
      metric: shapeOf(study.task).metric.measure,
      contenders,
      best: chosen.name,
      verdict,
      message: message + notes,
      target,
    },
  };
}
