import { tableOfRecords } from './records.ts';
import type { Source, Table } from './row.ts';
import { readLines } from './text.ts';

const LABEL = /(?<=^|\s)__label__(\S+)\s*/g;

export const isFastText = (head: string): boolean => /^__label__\S+\s/m.test(head);

/** Lines such as `__label__billing I was charged twice`, which doccano exports. */
export function openFastText(source: Source): Promise<Table> {
  source.notes.add('Each word that starts with "__label__" was read as a label, and taken out of the text.');
  async function* blocks() {
    for await (const lines of readLines(source)) {
      yield lines
        .filter(({ text }) => text.trim() !== '')
        .map(({ line, text }) => {
          const labels = [...text.matchAll(LABEL)].map(([, label = '']) => label);
          // doccano puts the annotators' comments last.
          const [words = ''] = text.replace(LABEL, '').split('__comment__', 1);
          return {
            line,
            value: { text: words.trim(), label: labels.length > 1 ? labels : (labels[0] ?? null) },
          };
        });
    }
  }
  return tableOfRecords(source, { format: 'fasttext', unit: 'line', blocks });
}
