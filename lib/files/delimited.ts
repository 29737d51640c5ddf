import { findDialect, SEPARATOR_LINE } from './dialect.ts';
import { withoutGuards } from './formula-guard.ts';
import { tableOfGrid } from './grid.ts';
import { excerpt, type Source, type Table } from './row.ts';
import { Splitter } from './splitter.ts';
import { readLines } from './text.ts';

/** CSV, TSV, or plain text with one example a line. */
export async function openDelimited(source: Source, head: string, extension: string): Promise<Table> {
  const { path, notes } = source;
  const dialect = await findDialect(source, head, extension);
  const { separator, quotes } = dialect;
  const plain = separator === '\n' && !quotes;
  if (separator === '\n') notes.add('Read as one column, with a row on each line.');
  else if (separator !== (extension === '.tsv' ? '\t' : ',')) {
    notes.add(`Columns are separated by ${separator === '\t' ? 'tabs' : excerpt(separator)}.`);
  }
  if (separator === '\t' && !quotes)
    notes.add('Quotes do not enclose cells in this file, and were kept as text.');

  // In files joined with `cat`, each repeated header starts with a byte-order mark. Remove the mark only there.
  const [first = ''] = head.split('\n', 1);
  const markedHeader = `\ufeff${first}`;

  async function* blocks() {
    const splitter = new Splitter(path, dialect);
    for await (const lines of readLines(source)) {
      yield splitter.pushAll(
        lines
          .filter(({ line, text }) => line > 1 || !SEPARATOR_LINE.test(text))
          .map((line) => (line.text === markedHeader ? { ...line, text: first } : line)),
      );
    }
    splitter.end();
    if (splitter.strayLine) {
      notes.add(`Quotes that do not enclose a cell were kept as text, first on line ${splitter.strayLine}.`);
    }
  }

  return tableOfGrid(source, {
    format: plain ? 'text' : separator === '\t' ? 'tsv' : 'csv',
    unit: 'line',
    blocks,
    usuallyHasHeader: extension === '.csv' || extension === '.tsv',
    advice: `Put a cell that holds ${separator === '\t' ? 'a tab' : excerpt(separator)} in double quotes. If each line is one text, name the file .txt.`,
  }).then(withoutGuards);
}
