import { inline, printable } from '../../../text/format.ts';
import { counted, oneLine, paragraphs, table } from '../../../text/layout.ts';
import { hasOverview, overviewOf } from './overview.ts';
import {
  cellTable,
  comparisonTable,
  type ExperimentReport,
  gateTable,
  notesOf,
  roundsTable,
  sectionsOf,
  type Table,
} from './tables.ts';

/** How a text format writes each part of the report. Each escapes what it is given. */
interface Style {
  mostComparisons: number;
  heading(level: number, text: string): string;
  lines(lines: string[]): string;
  table(table: Table): string;
}

function write(report: ExperimentReport, style: Style): string {
  const { name, runId, status, outcome = status, gate } = report;
  const sections = sectionsOf(report).flatMap((section) => {
    const shown = section.comparisons.slice(0, style.mostComparisons);
    const rest = section.comparisons.length - shown.length;
    return [
      style.heading(2, `${section.dataset}: ${section.summary}`),
      style.table(cellTable(section)),
      shown.length > 0 && style.table(comparisonTable(section, shown)),
      rest > 0 && style.lines([`The JSON has ${counted(rest, 'more comparison')}, none with a lower p.`]),
      ...section.cells.flatMap((cell) => {
        const rounds = roundsTable(cell);
        return rounds ? [style.heading(3, section.title(cell)), style.table(rounds)] : [];
      }),
    ];
  });
  const overview = hasOverview(report.cells) && overviewOf(report.cells);
  return paragraphs(
    style.heading(1, `${name} (run ${runId}, ${outcome})`),
    overview && style.table(overview.table),
    overview && style.lines([overview.caption]),
    ...sections,
    style.lines(notesOf(report)),
    gate && style.heading(2, 'Gate'),
    gate && style.table(gateTable(gate)),
    gate && style.lines(gate.message.split('\n')),
  );
}

const withBest = ({ rows, best }: Table, mark: (text: string) => string) =>
  rows.map((row, r) => row.map((text, c) => (best?.[r]?.[c] ? mark(text) : text)));

/** For a terminal; it has no final line end. */
export const toText = (report: ExperimentReport): string =>
  write(report, {
    mostComparisons: 10,
    heading: (_, text) => inline(text),
    lines: (lines) => printable(lines.join('\n')),
    table: (shown) =>
      table(
        [shown.head, ...withBest(shown, (text) => `best ${text}`)].map((row) =>
          row.map((text) => oneLine(inline(text), 100)),
        ),
        shown.words,
      ),
  });

/** Escapes Markdown, and GitHub's additions to it: bare links, mentions, emoji names and mathematics. */
const literal = (text: string) =>
  inline(text)
    .replace(/[\\`*_[\]<>|~&#$]|:(?=\S)|(?<=www)\.|^[-+]|(?<=^\d+)[.)](?= |$)/gi, '\\$&')
    .replaceAll('@', '@\u2060');

export const toMarkdown = (report: ExperimentReport): string =>
  `${write(report, {
    mostComparisons: 50,
    heading: (level, text) => `${'#'.repeat(level)} ${literal(text)}`,
    lines: (lines) => lines.map((line) => `- ${literal(line)}`).join('\n'),
    table: (shown) =>
      [
        shown.head.map(literal),
        shown.head.map((_, i) => (i < shown.words ? '---' : '---:')),
        ...withBest(shown, (text) => `**${text}**`).map((row) =>
          row.map((text, i) => (i < shown.words ? literal(text) : text)),
        ),
      ]
        .map((row) => `| ${row.join(' | ')} |`)
        .join('\n'),
  })}\n`;
