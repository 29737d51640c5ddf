import { InputError } from '../errors.ts';
import { commonest, findNamedHeader, type SampleRow } from './header.ts';
import { isTextName } from './names.ts';
import { isBlank, type Source } from './row.ts';
import { type Dialect, Splitter } from './splitter.ts';
import { readLines } from './text.ts';

/** In order of preference: a character that is rare in prose is more likely to be the separator. */
const SEPARATORS = ['\t', ';', '|', ','];

/** A first line such as `sep=;`, with which Excel states the separator. */
export const SEPARATOR_LINE = /^"?sep=(.)"?[,;\t ]*$/i;

export async function findDialect(source: Source, head: string, extension: string): Promise<Dialect> {
  const lines = head.split('\n', 300);
  const stated = SEPARATOR_LINE.exec(lines[0] ?? '')?.[1];
  const dialect = stated ? dialectOf(stated, lines.slice(1)) : likeliest(source, lines, extension);
  return dialect.separator === '\t' ? { ...dialect, quotes: await quotesEnclose(source, dialect) } : dialect;
}

/** Papa Parse's own guess takes the commas of prose for separators, and is misled by title rows. */
function likeliest(source: Source, lines: string[], extension: string): Dialect {
  const byExtension = { '.csv': ',', '.tsv': '\t' }[extension];
  const dialects = SEPARATORS.map((separator) => dialectOf(separator, lines));
  const unquoted = { ...dialectOf('\t', lines), quotes: false };
  const candidates = [unquoted, ...dialects].map((dialect) => {
    const { separator } = dialect;
    const all = split(lines, dialect);
    const header = findNamedHeader(all, source.expect);
    const rows = all.slice(header?.at);
    const widths = rows.map((row) => row.cells.length).filter((width) => width > 1);
    const width = commonest(widths);
    const share = widths.filter((other) => other === width).length / Math.max(rows.length, 1);
    const named = header !== undefined && (rows[0]?.cells.length ?? 0) > 1 && (header.sure || share > 0.9);
    // Prose is full of commas and semicolons, but puts a space after them.
    const unlikeProse = !dialect.spaced && (byExtension ? share >= 0.5 : share > 0.9 && rows.length > 2);
    const plausible =
      named || ((separator === byExtension || separator === '\t') && share >= 0.5) || unlikeProse;
    return { dialect, named, plausible, score: (named ? 2 : 0) + share - (dialect.spaced ? 0.2 : 0) };
  });
  const best = candidates.filter((one) => one.plausible).sort((a, b) => b.score - a.score)[0];
  const first = lines.find((line) => line.trim() !== '')?.replaceAll('"', '') ?? '';
  const oneColumn = isTextName(first) && !best?.named && (!best || best.dialect.spaced);
  if (best && !oneColumn) return best.dialect;
  return {
    separator: oneColumn ? '\n' : (byExtension ?? '\n'),
    quotes: byExtension !== undefined,
    spaced: false,
  };
}

function dialectOf(separator: string, lines: string[]): Dialect {
  const pieces = lines.flatMap((line) =>
    line
      .replace(/"[^"]*"/g, '"')
      .split(separator)
      .slice(1),
  );
  const spaced =
    pieces.some((piece) => piece.startsWith(' ')) && pieces.every((piece) => /^(?:[ "]|$)/.test(piece));
  return { separator, quotes: true, spaced };
}

function split(lines: string[], dialect: Dialect): SampleRow[] {
  const splitter = new Splitter('', dialect);
  const rows: SampleRow[] = [];
  try {
    for (const [line, text] of lines.entries()) {
      const row = splitter.push({ line, text });
      if (row && !row.cells.every(isBlank)) rows.push({ ...row, gap: lines[row.line - 1] === '' });
    }
  } catch (error) {
    // A wrong separator breaks the quoting. The rows up to there still give it a score.
    if (!(error instanceof InputError)) throw error;
  }
  return rows;
}

/** Spreadsheets put quotes around tab-separated cells and most scripts do not. It takes the whole file to tell. */
async function quotesEnclose(source: Source, dialect: Dialect): Promise<boolean> {
  const splitter = new Splitter(source.path, { ...dialect, quotes: true });
  const widths = new Set<number>();
  let multiline = false;
  try {
    for await (const lines of readLines(source)) {
      for (const line of lines) {
        const width = line.text.split('\t').length;
        const title = widths.size === 0 && width === 1 && !line.text.startsWith('"');
        if (!title && line.text.trim() !== '') widths.add(width);
      }
      if (splitter.pushAll(lines).length < lines.length) multiline = true;
    }
    splitter.end();
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
  const everyLineIsARow = widths.size === 1 && !widths.has(1);
  return !(everyLineIsARow && (multiline || splitter.strayLine !== undefined));
}
