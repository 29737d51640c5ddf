import { InputError } from '../errors.ts';
import type { Json } from '../json.ts';
import { labelKey, tidyLabel } from '../text/labels.ts';
import { counted, figure } from '../text/layout.ts';
import { Classes } from './classes.ts';
import { FILE_LIMITS } from './limits.ts';
import { unpacked } from './nested.ts';
import { cellText, excerpt, isNumeric, locate, type Row, type Table } from './row.ts';
import type { TruthFormat } from './truths.ts';

/** So many different labels are kept, for a task to be checked against. */
const LABELS_KEPT = 2000;

/** How Hugging Face, R, pandas, databases and spreadsheets write "no label". Any of them may also be a class. */
const MARKS = /^(?:[-−]1|NA|nan|NaN|NULL|null|#N\/A)$/;

/** Some of a file's rows. */
class Tally {
  count = 0;
  first = 0;

  add(line: number): void {
    if (this.count++ === 0) this.first = line;
  }
}

/** Checks the label column a row at a time. What a blank or a -1 means is settled once all rows are in. */
export class Labels {
  readonly #table: Table;
  readonly #column: string;
  readonly #nested: TruthFormat['nested'];
  /** The keys of the task's classes, if it names them. */
  readonly #known: Set<string>;
  readonly #classes = new Classes();
  readonly #kept = new Set<string>();
  readonly #blank = new Tally();
  readonly #marks = new Map<string, Tally>();
  #blanksAtEnd = 0;
  #spellsOutNone = false;

  constructor(table: Table, column: string, nested?: TruthFormat['nested'], classes: string[] = []) {
    this.#table = table;
    this.#column = column;
    this.#nested = nested;
    this.#known = new Set(classes.map(labelKey));
  }

  add({ line, values }: Row): void {
    const value = values[this.#column];
    const label = this.#textOf(value, line);
    const tidy = tidyLabel(label);
    this.#blanksAtEnd = tidy === '' ? this.#blanksAtEnd + 1 : 0;
    if (tidy === '') {
      this.#blank.add(line);
      // JSON has an empty list to say "no tags" with, so its null does not mean that.
      this.#spellsOutNone ||= (value ?? null) === null && /json|parquet|fasttext/.test(this.#table.format);
      return;
    }
    if (MARKS.test(tidy) && !this.#known.has(labelKey(tidy))) {
      this.#marks.set(tidy, this.#marks.get(tidy) ?? new Tally());
      this.#marks.get(tidy)?.add(line);
      if (!this.#marksMayBeClasses) return;
    }
    const named = this.#nested ? this.#nested.classesIn(label) : [label];
    if (!named) throw this.#invalid(line, label, `is not ${this.#nested?.form}. Correct it`);
    this.#spellsOutNone ||= named.length === 0;
    for (const name of named) this.#classes.add(name);
    if (this.#kept.size < LABELS_KEPT && !this.#kept.has(label)) this.#kept.add(structuredClone(label));
    if (this.#classes.spellings > FILE_LIMITS.classes) {
      const message = `${locate(this.#table, line)}: ${excerpt(this.#column)} has more than ${figure(FILE_LIMITS.classes)} different labels. Choose the column of classes with --label-column.`;
      throw new InputError('too_many_classes', message);
    }
  }

  settle() {
    const { names, counts, notes } = this.#classes.merge();
    const missing = new Map(this.#marks);
    if (this.#marksMayBeClasses) {
      for (const mark of missing.keys()) if (mark !== '-1' || isClass(counts)) missing.delete(mark);
      if (missing.has('-1')) counts.delete('-1');
      else if (counts.has('-1') && counts.has('0') && counts.has('1') && counts.size === 3)
        notes.push('-1 was read as a class. If it means "no label", as in Hugging Face, pass --labels 0,1.');
    }
    for (const [mark, { count }] of missing)
      notes.push(
        `${mark} was read as "no label" in ${counted(count, 'row')}. If it is a class, list it among them.`,
      );

    const none = this.#blankMeansNone ? this.#nested?.none : undefined;
    if (this.#nested?.none && this.#blank.count > 0 && !this.#spellsOutNone && !this.#table.roles) {
      const meaning = none ? 'having no tags' : 'not labelled yet';
      const fix = 'Once any row says "none" for no tags, a blank always means not labelled.';
      notes.push(`${counted(this.#blank.count, 'row')} with a blank label: read as ${meaning}. ${fix}`);
    }
    const gaps = [...missing.values(), ...(none ? [] : [this.#blank])].filter(({ count }) => count > 0);
    return {
      counts,
      someLabels: [...this.#kept].filter((label) => !missing.has(tidyLabel(label))),
      unlabelled: gaps.reduce((sum, { count }) => sum + count, 0),
      firstUnlabelled: Math.min(...gaps.map(({ first }) => first)),
      notes,
      labelOf: ({ line, values }: Row): string | undefined => {
        const label = this.#textOf(values[this.#column], line);
        if (tidyLabel(label) === '') return none;
        if (missing.has(tidyLabel(label))) return undefined;
        return this.#nested ? label.trim() : names.get(label);
      },
    };
  }

  get #marksMayBeClasses(): boolean {
    return this.#known.size === 0 && !this.#nested;
  }

  /** A table of tags often leaves a row without any blank. But blanks that look like unfinished work are that. */
  get #blankMeansNone(): boolean {
    const { roles, columns, count } = this.#table;
    const blanks = this.#blank.count;
    const unfinished = blanks > count / 2 || (blanks > 1 && blanks === this.#blanksAtEnd);
    return !this.#spellsOutNone && !unfinished && !roles && !columns.includes('student_guess');
  }

  /** A list as JSON where the task takes lists, and otherwise its one item. */
  #textOf(cell: Json | undefined, line: number): string {
    const text = cellText(cell);
    if (typeof cell !== 'object' && (!/^\s*\[/.test(text) || this.#known.has(labelKey(text))))
      return this.#nested ? text : this.#single(text, line);
    const value = unpacked(cell);
    if (this.#nested) return cellText(value);
    // In a table, "[0, 10]" is more likely a class's name than a list.
    const isList =
      Array.isArray(value) && (value === cell || value.every((item) => typeof item === 'string'));
    if (!isList) return this.#single(cell, line);
    return this.#single(value.length > 1 ? value : value[0], line);
  }

  #single(value: Json | undefined, line: number): string {
    const label = cellText(value);
    const fix = 'Give each row one class, pass --multi-label for tags or --schema for fields';
    if (value instanceof Object) throw this.#invalid(line, label, `is not a single word or number. ${fix}`);
    if (label.length <= FILE_LIMITS.labelCharacters) return label;
    throw this.#invalid(
      line,
      label,
      `is longer than ${figure(FILE_LIMITS.labelCharacters)} characters. ${fix}`,
    );
  }

  #invalid(line: number, label: string, fault: string): InputError {
    const message = `${locate(this.#table, line)}: the label ${excerpt(label)} ${fault}, or choose another column with --label-column.`;
    return new InputError('invalid_label', message);
  }
}

/** Hugging Face counts classes from 0, so -1 is a class only on a scale about zero, such as -1, 0, 1 or -2 to 2. */
function isClass(counts: Map<string, number>): boolean {
  const others = [...counts.keys()].filter((label) => label !== '-1');
  if (others.length === 0 || !others.every(isNumeric)) return false;
  const numbers = others.map((label) => Number.parseFloat(label));
  return numbers.some((number) => number < 0) || numbers.every((number) => number <= 1);
}
