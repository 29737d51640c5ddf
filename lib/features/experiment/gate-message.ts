import { type CellName, titleAmong } from '../../stats/analysis-data.ts';
import { chance, inline, points, score } from '../../text/format.ts';
import { counted, figure, oneLine } from '../../text/layout.ts';
import type { GateCell, GateResult } from './gate.ts';

type Findings = Omit<GateResult, 'message'>;

/** Keeps the message readable, and far inside what SNS takes. */
const MOST_CELLS = 20;
const MOST_CLASSES = 5;

const short = (text: string) => inline(oneLine(text, 160));

function some(items: string[], most: number, separator: string): string {
  const rest = items.length - most;
  return [...items.slice(0, most), ...(rest > 0 ? [`and ${figure(rest)} more`] : [])].join(separator);
}

const howFarBehind = ({ behind }: GateCell) =>
  behind &&
  `${points(behind.by)} points behind ${short(behind.method)} (corrected p ${chance(behind.pCorrected)})`;

/** Why a cell failed, in sentences. */
export function failureOf(cell: GateCell, floor: number | null): string {
  const { failures, change, weakest, score: now, measure } = cell;
  const [parts, by] = measure === 'field-accuracy' ? ['Fields', 'accuracy'] : ['Classes', 'F1'];
  const fell = change?.fell.slice(0, MOST_CLASSES) ?? [];
  const low = failures.includes('floor');
  const dropped = failures.includes('drop');
  return [
    dropped &&
      change &&
      `Fell ${points(change.drop)} points, from ${score(change.before)} to ${score(change.after)} (corrected p ${chance(change.pCorrected)}): of ${counted(change.rows, 'row')}, ${figure(change.worse)} got worse and ${figure(change.better)} better.`,
    low && `Its score of ${score(now)} is under the floor of ${score(floor)}.`,
    (dropped || low) &&
      fell.length > 0 &&
      `${parts} that fell most (${by}): ${fell.map((c) => `${short(c.label)} ${score(c.before)} to ${score(c.after)}`).join(', ')}.`,
    low &&
      fell.length === 0 &&
      weakest.length > 0 &&
      `Weakest ${parts.toLowerCase()} (${by}): ${weakest.map((c) => `${short(c.label)} ${score(c.f1)}`).join(', ')}.`,
    failures.includes('worse') && `It is ${howFarBehind(cell)}.`,
    failures.includes('unmatched') &&
      'It has no row that can be compared with the baseline. Pin a new baseline.',
    failures.includes('outage') &&
      `${counted(cell.lost ?? 0, 'answer')} failed at the provider, so it cannot be judged.`,
    failures.includes('incomplete') && 'Not all of its rows were answered. Resume the run.',
  ]
    .filter(Boolean)
    .join(' ');
}

function verdict({ passed, outage, baseline, floor, cells }: Findings, failIfWorse = false): string {
  if (outage) return 'Gate not judged: the provider had an outage. The answers that came show no regression.';
  if (cells.length === 0) return 'Gate failed: the run has no cells.';
  if (baseline === 'unmatched')
    return "Gate failed: the baseline has none of this run's cells. Pin a new baseline.";
  const failed = cells.filter(({ failures }) => failures.some((why) => why !== 'outage')).length;
  if (!passed) return `Gate failed in ${figure(failed)} of ${counted(cells.length, 'cell')}.`;
  if (baseline === 'none' && floor === null && failIfWorse)
    return 'Gate passed: no method is significantly worse than the one that it is against.';
  if (baseline === 'none') {
    return floor === null
      ? 'Gate passed unchecked: there is no baseline yet, and no floor.'
      : `Gate passed: no score is under the floor of ${score(floor)}. There is no baseline yet.`;
  }
  const compared = counted(cells.filter(({ change }) => change).length, 'cell');
  return `Gate passed: no significant drop in ${compared}${floor === null ? '' : `, and no score under ${score(floor)}`}.`;
}

export function gateMessage(findings: Findings, failIfWorse?: boolean): string {
  const { cells, gone, floor, baseline } = findings;
  const title = titleAmong([...cells, ...gone]);
  const name = (cell: CellName) => short(title(cell));
  const list = (heading: string, names: string[]) =>
    names.length > 0 && `${heading}: ${some(names, MOST_CELLS, '; ')}.`;
  const failures = cells
    .filter((cell) => cell.failures.length > 0)
    .sort((a, b) => (b.change?.drop ?? 0) - (a.change?.drop ?? 0))
    .map((cell) => `${name(cell)}: ${failureOf(cell, floor)}`);
  const added = cells.filter(
    ({ change, failures }) => !change && failures.every((why) => why === 'floor' || why === 'worse'),
  );
  const partly = cells.flatMap(({ change, ...cell }) =>
    change && change.newRows + change.goneRows > 0
      ? `${name(cell)} (${figure(change.newRows)} new, ${figure(change.goneRows)} gone, ${figure(change.rows)} compared)`
      : [],
  );
  const lossy = cells.flatMap((cell) =>
    cell.lost && !cell.failures.includes('outage') ? `${name(cell)} (${figure(cell.lost)})` : [],
  );
  const tooSmall = cells.filter(({ change }) => change?.detectableDrop === null);
  const drops = cells.flatMap(({ change }) => change?.detectableDrop ?? []);
  const sizes = [...new Set([Math.min(...drops), Math.max(...drops)].map(points))].join(' to ');
  return [
    verdict(findings, failIfWorse),
    some(failures, MOST_CELLS, '\n'),
    list(
      'Warning: significantly worse, which fails the gate only with "gate: { failIfWorse: true }"',
      cells.flatMap((cell) => (cell.behind && !failIfWorse ? `${name(cell)}, ${howFarBehind(cell)}` : [])),
    ),
    baseline === 'matched' && list('Not in the baseline, so not compared', added.map(name)),
    list('Only in the baseline', gone.map(name)),
    list('Rows that only one side has were left out', partly),
    list('Answers that failed at the provider were not compared', lossy),
    list('Too few right rows to be sure of showing any drop', tooSmall.map(name)),
    drops.length > 0 && `These rows can show a drop of about ${sizes} points; a smaller one may pass.`,
  ]
    .filter(Boolean)
    .join('\n');
}
