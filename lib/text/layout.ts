import widthOf from 'fast-string-width';

export const figure = (count: number): string => count.toLocaleString('en-US');
export const counted = (count: number, noun: string, nouns = `${noun}s`): string =>
  `${figure(count)} ${count === 1 ? noun : nouns}`;
export const percent = (share: number | undefined): string =>
  share === undefined ? '-' : `${(100 * share).toFixed(1)}%`;

export const indent = (text: string, by = '  '): string => text.replace(/^(?=.)/gm, by);

export function oneLine(text: string, most: number): string {
  const line = [
    ...text
      .slice(0, 4 * most)
      .replace(/\s+/g, ' ')
      .trim(),
  ];
  return line.length > most ? `${line.slice(0, most - 1).join('')}…` : line.join('');
}

/** Joins the parts that there are with blank lines. */
export const paragraphs = (...parts: (string | false | null | undefined)[]): string =>
  parts.filter(Boolean).join('\n\n');

/** The first `words` columns are set left, and the rest, being numbers, right. A Chinese character is two wide. */
export function table(rows: string[][], words = 1): string {
  const widths = rows[0]?.map((_, i) => rows.reduce((most, row) => Math.max(most, widthOf(row[i] ?? '')), 0));
  const pad = (cell: string, i: number) => {
    const spaces = ' '.repeat(Math.max(0, (widths?.[i] ?? 0) - widthOf(cell)));
    return i < words ? cell + spaces : spaces + cell;
  };
  return rows.map((row) => row.map(pad).join('  ').trimEnd()).join('\n');
}

export const progressBar = (share: number): string =>
  '█'.repeat(Math.floor(16 * Math.min(1, share))).padEnd(16, '░');
