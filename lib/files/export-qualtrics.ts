import { exportFrom, type Recogniser } from './export-reader.ts';
import { cellText, type RawRow } from './row.ts';

/** The columns that Qualtrics puts before the questions, in their letters alone. */
const BOOKKEEPING =
  /^(?:startdate|enddate|status|ipaddress|progress|durationinseconds|finished|recordeddate|responseid|recipient\w+|external\w*reference|location(?:latitude|longitude)|distributionchannel|userlanguage)$/;

const IMPORT_ID = /^\{\s*["']ImportId["']\s*:/;

const lettersOf = (name = '') => name.toLowerCase().replace(/[^a-z]/g, '');
const isBookkeeping = (name: string) => name.length < 30 && BOOKKEEPING.test(lettersOf(name));

function isHeader(names: string[]): boolean {
  const own = names.filter(isBookkeeping);
  return own.length > 2 && own.map(lettersOf).includes('responseid');
}

export const qualtrics: Recogniser = ({ columns }) => {
  if (!isHeader(columns)) return undefined;
  return {
    note: exportFrom('Qualtrics'),
    isInput: (name) => !isBookkeeping(name),
    read: () => ({ answers: [] }),
  };
};

/**
 * Below the columns' names, Qualtrics writes each question's wording, and in CSV and TSV also a row of ids.
 * People often delete one of the two, and add columns of their own.
 */
export function findQualtricsHeader(rows: RawRow[]): { titles: number; subheaders: number } | undefined {
  const texts = rows.map((row) => row.cells.map((cell) => cellText(cell).trim()));
  const titles = texts.findIndex(isHeader);
  const ids = texts.findIndex((cells) => {
    const count = cells.filter((cell) => IMPORT_ID.test(cell)).length;
    return count > 1 || count === cells.length;
  });
  if (ids > 0) {
    const start = titles >= 0 && titles < ids ? titles : Math.max(ids - 2, 0);
    return { titles: start, subheaders: ids - start };
  }
  if (titles < 0) return undefined;
  // The wording of "ResponseId" is "Response ID".
  return { titles, subheaders: isHeader(texts[titles + 1] ?? []) ? 1 : 0 };
}
