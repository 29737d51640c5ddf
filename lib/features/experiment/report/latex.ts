import { inline } from '../../../text/format.ts';
import { overviewOf } from './overview.ts';
import type { ExperimentReport } from './tables.ts';

/** A row that began with `[` or `*` would be read as an argument of the `\\` before it. */
const SPELLED: Record<string, string> = {
  '\\': '\\textbackslash{}',
  '~': '\\textasciitilde{}',
  '^': '\\textasciicircum{}',
  '<': '\\textless{}',
  '>': '\\textgreater{}',
  '|': '\\textbar{}',
  '[': '{[}',
  '*': '{*}',
};

const literal = (text: string) =>
  inline(text).replace(/[\\~^<>|[*&%$#_{}]/g, (sign) => SPELLED[sign] ?? `\\${sign}`);

/** One table, for `\input` in a document that uses the booktabs package. */
export function toLatex({ name, runId, cells }: ExperimentReport): string {
  const { table, caption } = overviewOf(cells);
  const line = (texts: string[]) => `${texts.join(' & ')} \\\\`;
  const figures = (row: string[], r: number) =>
    row.map((text, c) => {
      const shown = c === 0 ? literal(text) : text === '-' ? '--' : text.replace(/^-/, () => '$-$');
      return table.best?.[r]?.[c] ? `\\textbf{${shown}}` : shown;
    });
  return `% From thinksteps, run ${literal(runId)}. Needs \\usepackage{booktabs}.
\\begin{table}
\\centering
\\caption{${literal(`${name}. ${caption}`)}}
\\begin{tabular}{l${'r'.repeat(table.head.length - 1)}}
\\toprule
${line(table.head.map(literal))}
\\midrule
${table.rows.map(figures).map(line).join('\n')}
\\bottomrule
\\end{tabular}
\\end{table}
`;
}
