/**
 * Charts as SVG, for a file or a browser; `.text` is the string. Widths are percentages, so a chart fits any
 * page while its text keeps its size. They take the page's text colour.
 */

import { nice, ticks } from 'd3-array';
import type { Scores } from '../../../stats/confusion.ts';
import type { Interval } from '../../../stats/estimate.ts';
import { dollars, range, score } from '../../../text/format.ts';
import { figure, oneLine } from '../../../text/layout.ts';
import { type Markup, markup, type Part } from './markup.ts';
import type { Section } from './tables.ts';

export interface Point {
  label: string;
  /** Points of one group share a colour. */
  group: string;
  score: number;
  interval: Interval;
  /** Dollars for 1,000 rows. */
  cost: number;
}

/** The cells of a section that have a score. */
export const pointsOf = ({ cells, title }: Section): Point[] =>
  cells.flatMap((cell) => {
    const { method: group, score, interval, usdPerRow } = cell;
    if (score === null || !interval) return [];
    return { label: title(cell), group, score, interval, cost: 1000 * (usdPerRow ?? 0) };
  });

/** Each stands out from both a light and a dark page. */
const COLOURS = ['#3b76d9', '#c9620e', '#1b8a6b', '#a756c9', '#d1466f', '#7d8016', '#1c86a3', '#87766a'];
const GRID = markup`stroke="currentColor" stroke-opacity=".13"`;
const QUIET = markup`font-size="12" fill-opacity=".7"`;

const colourOf = ({ group }: Point, all: Point[]) =>
  COLOURS[[...new Set(all.map((point) => point.group))].indexOf(group) % COLOURS.length];
const describe = (point: Point) => `${point.label}: ${score(point.score)} (${range(point.interval)})`;

const svg = (name: string, width: number | string, height: number, body: Part) =>
  markup`<svg xmlns="http://www.w3.org/2000/svg" role="img" aria-label="${name}" width="${width}" height="${height}" fill="currentColor" font-size="13">${body}</svg>`;

/** `at` places a value between `from` and `to`. */
function scoreAxis(points: Point[], from: number, to: number) {
  const ends = points.flatMap(({ interval }) => interval);
  const [low = 0, high = 1] = ends.length > 0 ? nice(Math.min(...ends), Math.max(...ends), 4) : [];
  return {
    marks: ticks(low, high, 4).map((value) => ({ value, text: `${Number((100 * value).toFixed(4))}%` })),
    at: (value: number) => from + ((to - from) * (value - low)) / (high - low || 1),
  };
}

/** Logarithmic when the costs are far apart. */
function costAxis(points: Point[], from: number, to: number) {
  const costs = points.map(({ cost }) => cost);
  const [least, most] = [Math.min(...costs), Math.max(0, ...costs)];
  const log = least > 0 && most / least > 30;
  const [low = 0, high = 1] = log
    ? [Math.floor(Math.log10(least)), Math.ceil(Math.log10(most))]
    : nice(0, most || 1, 3);
  const marks = ticks(low, high, Math.min(log ? high - low : 3, 3));
  return {
    log,
    marks: log ? marks.map((power) => 10 ** power) : marks,
    at: (cost: number) => from + ((to - from) * ((log ? Math.log10(cost) : cost) - low)) / (high - low),
  };
}

export function scoreChart(points: Point[]): Markup {
  const { marks, at } = scoreAxis(points, 5, 95);
  const bottom = 42 * points.length;
  const rows = points.map((point, i) => {
    const [y, colour] = [42 * i + 28, colourOf(point, points)];
    return markup`<g><title>${describe(point)}</title>
<svg width="80%" y="${y - 28}" height="20"><text y="15"><tspan fill-opacity=".7">${i + 1}</tspan><tspan dx="7">${oneLine(point.label, 70)}</tspan></text></svg>
<text x="100%" y="${y - 13}" text-anchor="end" font-weight="600">${score(point.score)}</text>
${marks.map(({ value }) => markup`<line x1="${at(value)}%" x2="${at(value)}%" y1="${y - 6}" y2="${y + 6}" ${GRID}/>`)}
<line x1="5%" x2="95%" y1="${y}" y2="${y}" ${GRID}/>
<line x1="${at(point.interval[0])}%" x2="${at(point.interval[1])}%" y1="${y}" y2="${y}" stroke="${colour}" stroke-width="3" stroke-linecap="round"/>
<circle cx="${at(point.score)}%" cy="${y}" r="5" fill="${colour}"/></g>`;
  });
  const axis = marks.map(
    ({ value, text }) =>
      markup`<text x="${at(value)}%" y="${bottom + 10}" text-anchor="middle" ${QUIET}>${text}</text>`,
  );
  return svg('Scores with 95% intervals', '100%', bottom + 16, [rows, axis]);
}

/** Points carry the numbers that `scoreChart` gives them. */
export function costChart(points: Point[]): Markup {
  const y = scoreAxis(points, 236, 14);
  const x = costAxis(points, 15, 92);
  return svg('Score against cost', '100%', 284, [
    y.marks.map(
      ({ value, text }) =>
        markup`<line x1="12%" x2="100%" y1="${y.at(value)}" y2="${y.at(value)}" ${GRID}/><text x="11%" y="${y.at(value) + 4}" text-anchor="end" ${QUIET}>${text}</text>`,
    ),
    x.marks.map(
      (cost) =>
        markup`<line x1="${x.at(cost)}%" x2="${x.at(cost)}%" y1="14" y2="241" ${GRID}/><text x="${x.at(cost)}%" y="258" text-anchor="middle" ${QUIET}>${dollars(cost)}</text>`,
    ),
    markup`<text x="54%" y="279" text-anchor="middle" ${QUIET}>Cost of 1,000 rows, without teaching${x.log && ' (log scale)'}</text>`,
    points.map(
      (point) =>
        markup`<line x1="${x.at(point.cost)}%" x2="${x.at(point.cost)}%" y1="${y.at(point.interval[0])}" y2="${y.at(point.interval[1])}" stroke="${colourOf(point, points)}" stroke-width="2" stroke-opacity=".5"/>`,
    ),
    points.map(
      (point, i) =>
        markup`<g><title>${describe(point)}, ${dollars(point.cost)}</title><circle cx="${x.at(point.cost)}%" cy="${y.at(point.score)}" r="9" fill="${colourOf(point, points)}"/><text x="${x.at(point.cost)}%" y="${y.at(point.score) + 4}" text-anchor="middle" font-size="11" font-weight="600" fill="#fff">${i + 1}</text></g>`,
    ),
  ]);
}

/** Long class names often differ only at their ends, so it is the middle that is cut. */
function shortName(label: string): string {
  const letters = [...oneLine(label, Number.POSITIVE_INFINITY)];
  return (letters.length > 26 ? [...letters.slice(0, 12), '…', ...letters.slice(-13)] : letters).join('');
}

/** Truths run down and predictions across. A square's shade is its share of the row. */
export function confusionChart({ labels, counts }: Scores['confusion']): Markup {
  const columns = [...labels, '(none)'];
  const names = columns.map(shortName);
  const side = Math.max(32, 7 * figure(Math.max(0, ...counts.flat())).length + 8);
  const left = 7.5 * Math.max(...names.map((name) => name.length)) + 12;
  const top = 0.72 * left + 8;
  const across = names.map(
    (name, j) =>
      markup`<text transform="translate(${left + side * (j + 0.5)} ${top - 6}) rotate(-45)">${name}</text>`,
  );
  const down = counts.map((row, i) => {
    const [total, y] = [row.reduce((sum, count) => sum + count, 0), top + 28 * i];
    const squares = row.map(
      (count, j) =>
        count > 0 &&
        markup`<g><title>${labels[i]} as ${columns[j]}</title><rect x="${left + side * j + 1}" y="${y + 1}" width="${side - 2}" height="26" rx="3" fill="${COLOURS[i === j ? 0 : 1]}" fill-opacity="${0.12 + (0.6 * count) / total}"/><text x="${left + side * (j + 0.5)}" y="${y + 18}" text-anchor="middle" font-size="12">${figure(count)}</text></g>`,
    );
    return markup`<text x="${left - 8}" y="${y + 18}" text-anchor="end">${names[i]}</text><line x1="${left}" x2="${left + side * columns.length}" y1="${y + 28}" y2="${y + 28}" ${GRID}/>${squares}`;
  });
  const width = left + side * columns.length + Math.max(24, 0.72 * left - side * 1.5);
  return svg('Confusion matrix: truths down, predictions across', width, top + 28 * labels.length + 2, [
    across,
    down,
  ]);
}
