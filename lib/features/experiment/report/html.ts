import type { CellResult } from '../../../stats/analysis-cell.ts';
import { titleAmong } from '../../../stats/analysis-data.ts';
import type { Differences, RowOutcome } from '../../../stats/analysis-rows.ts';
import { score } from '../../../text/format.ts';
import { counted, figure } from '../../../text/layout.ts';
import type { GateResult } from '../gate.ts';
import { confusionChart, costChart, pointsOf, scoreChart } from './charts.ts';
import { markup, type Part } from './markup.ts';
import { hasOverview, overviewOf } from './overview.ts';
import { STYLE } from './style.ts';
import {
  cellTable,
  comparisonTable,
  type ExperimentReport,
  fieldTable,
  gateTable,
  notesOf,
  roundsTable,
  type Section,
  sectionsOf,
  type Table,
} from './tables.ts';

const MOST_COMPARISONS = 50;

/** On a phone, a table of many columns becomes a list of cards, each value under its column's name. */
function table({ head, rows, words, best }: Table): Part {
  const cards = head.length > 4;
  const kind = (i: number) => i < words && markup` class="words"`;
  const names = head.map((name, i) => markup`<th${kind(i)}>${name}</th>`);
  const lines = rows.map(
    (row, r) =>
      markup`<tr>${row.map((text, i) => markup`<td${kind(i)}${cards && i > 0 && markup` data-name="${head[i]}"`}>${best?.[r]?.[i] ? markup`<strong>${text}</strong>` : text}</td>`)}</tr>\n`,
  );
  return markup`<div class="scroll${cards && ' cards'}" tabindex="0"><table><thead><tr>${names}</tr></thead><tbody>${lines}</tbody></table></div>`;
}

const folded = (title: string, aside: string, body: Part) =>
  markup`<details><summary>${title} <span class="quiet">· ${aside}</span></summary>${body}</details>\n`;

function differingRows(
  title: string,
  from: string,
  to: string,
  { better, worse, differing }: Differences,
): Part {
  if (better + worse === 0) return null;
  const outcome = (name: string, own: RowOutcome, other: RowOutcome) => {
    const won = own.right / own.of > other.right / other.of;
    const [tone, sign] = won
      ? ['good', '✓']
      : own.partly
        ? ['warn', `≈ ${own.partly.toFixed(2)}`]
        : ['bad', '✗'];
    return markup`<div><dt>${name}</dt><dd><bdi class="${tone}">${sign} ${own.output ?? '(no answer)'}</bdi>${own.of > 1 && markup` <span class="quiet">(right in ${own.right} of ${own.of})</span>`}</dd></div>`;
  };
  const rows = differing.map(
    (row) =>
      markup`<li><span class="quiet">Row ${figure(row.row)}</span> <bdi>${row.text}</bdi><dl><div><dt>Truth</dt><dd>${row.truth}</dd></div>${outcome(to, row.to, row.from)}${outcome(from, row.from, row.to)}</dl></li>\n`,
  );
  return folded(title, `better on ${counted(better, 'row')}, worse on ${figure(worse)}`, [
    rows.length < better + worse &&
      markup`<p class="quiet">Showing ${rows.length} of ${figure(better + worse)}.</p>`,
    markup`<ul class="rows">${rows}</ul>`,
  ]);
}

function gateView(gate: GateResult): Part {
  const [verdict, ...lines] = gate.message.split('\n');
  const title = titleAmong(gate.cells);
  return [
    markup`<div class="gate"><h2 class="${gate.passed ? 'good' : gate.outage ? 'warn' : 'bad'}">${verdict}</h2>${lines.map((line) => markup`<p>${line}</p>`)}</div>`,
    table(gateTable(gate)),
    gate.cells.map(
      (cell) =>
        cell.change &&
        cell.failures.length > 0 &&
        differingRows(`${title(cell)} against its baseline`, 'Baseline', 'This run', cell.change),
    ),
  ];
}

function cellDetail(cell: CellResult): Part[] {
  const { confusion, mistakes = [], classes, repeatScores } = cell;
  const rounds = roundsTable(cell);
  return [
    repeatScores.length > 1 &&
      markup`<p class="quiet">The repeats scored ${repeatScores.map(score).join(', ')}.</p>`,
    confusion
      ? markup`<p class="quiet">Truths run down and predictions across, counted over all repeats.</p><div class="scroll" tabindex="0">${confusionChart(confusion)}</div>`
      : mistakes.length > 0 &&
        table({
          head: ['Truth', 'Most often mistaken for', 'Answers'],
          rows: mistakes.map(({ truth, prediction, count }) => [
            truth,
            prediction ?? '(none)',
            figure(count),
          ]),
          words: 2,
        }),
    classes &&
      table({
        head: ['Class', 'Precision', 'Recall', 'F1', 'Answers'],
        rows: classes.map((c) => [c.label, ...[c.precision, c.recall, c.f1].map(score), figure(c.support)]),
        words: 1,
      }),
    cell.fields && table(fieldTable(cell.fields)),
    rounds && table(rounds),
  ].filter(Boolean);
}

function overviewView(cells: CellResult[]): Part {
  const overview = overviewOf(cells);
  return markup`<section><h2>All data sets</h2><p class="quiet">${overview.caption}</p>${table(overview.table)}</section>\n`;
}

function sectionView(section: Section): Part {
  const { dataset, summary, cells, comparisons, title } = section;
  const points = pointsOf(section);
  const shown = comparisons.slice(0, MOST_COMPARISONS);
  const details = cells.flatMap((cell) => {
    const body = cellDetail(cell);
    return body.length > 0 ? folded(title(cell), score(cell.score), body) : [];
  });
  const differing = shown.flatMap((pair) => {
    const [from, to] = [title(pair.from), title(pair.to)];
    return differingRows(`${to} against ${from}`, from, to, pair) ?? [];
  });
  return markup`<section><h2>${dataset}</h2><p class="quiet">${summary}</p>
<div class="charts">${[
    points.length > 0 && markup`<div><h3>Scores and 95% intervals</h3>${scoreChart(points)}</div>`,
    points.some(({ cost }) => cost > 0) && markup`<div><h3>Score against cost</h3>${costChart(points)}</div>`,
  ]}</div>
${[
  table(cellTable(section)),
  shown.length > 0 && [markup`<h3>Comparisons</h3>`, table(comparisonTable(section, shown))],
  shown.length < comparisons.length &&
    markup`<p class="quiet">These are the ${shown.length} of ${figure(comparisons.length)} with the lowest p. The JSON has them all.</p>`,
  differing.length > 0 && [markup`<h3>Rows on which cells differ</h3>`, differing],
  details.length > 0 && [markup`<h3>Each cell in detail</h3>`, details],
]}</section>\n`;
}

/** One file that runs nothing and requests nothing. */
export function toHtml(report: ExperimentReport): string {
  const { name, runId, status, outcome = status, cells, gate, notes } = report;
  return markup`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${name} · thinksteps</title>
<style>${STYLE}</style>
</head>
<body>
<header><h1>${name}</h1><p class="quiet">Run ${runId} · <span class="${outcome === 'succeeded' ? 'good' : 'bad'}">${outcome}</span> · ${counted(cells.length, 'cell')}</p></header>
<main>${notes.length > 0 && markup`<div class="gate"><h2 class="warn">Warnings</h2>${notes.map((note) => markup`<p>${note}</p>`)}</div>`}${gate && gateView(gate)}${hasOverview(cells) && overviewView(cells)}${sectionsOf(report).map(sectionView)}</main>
<footer>${notesOf({ ...report, notes: [] }).map((note) => markup`<p>${note}</p>`)}</footer>
</body>
</html>
`.text;
}
