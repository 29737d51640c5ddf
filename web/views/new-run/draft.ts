import type { DataFile } from '../../../lib/engine/requests.ts';
import type { Command } from '../../../lib/features/index.ts';
import type { DataReport } from '../../../lib/files/report.ts';
import { searchOf } from '../../address.ts';
import type { Files, Values } from './field.ts';

/** What the user has changed in a form. */
export interface Draft {
  values: Values;
  files: Files;
}
export const NO_DRAFT: Draft = { values: {}, files: {} };

/** A form's address, which also names its draft. `edited` keeps edited steps apart from those that were taught. */
export const formPath = (command: Command, { from, revision, row, edited }: Values = {}) =>
  `/new${searchOf({ command, from, revision, row, edited })}`;

export const withValues = (draft: Draft, values: Values): Draft => ({
  ...draft,
  values: { ...draft.values, ...values },
});

/** What came with a file goes with it: its classes, or the earlier run's rows that it replaces. */
export function withFile(draft: Draft, name: string, data: DataFile | undefined): Draft {
  const next = { ...draft, files: { ...draft.files, [name]: data } };
  if (data && data.file === draft.files[name]?.file) return next;
  return withValues(next, { rowsOf: '', ...(draft.values.labelsOf && { labels: '', labelsOf: '' }) });
}

/** Fills in a file's classes, unless the classes came from elsewhere. An edit stays while the file's are the same. */
export function withClassesOf(draft: Draft, report: DataReport, start: Values): Draft {
  const { labels, labelsOf } = { ...start, ...draft.values };
  const found = Object.keys(report.labels).join('\n');
  if (labelsOf ? labelsOf === found : labels?.trim()) return draft;
  return withValues(draft, { labels: found, labelsOf: found });
}
