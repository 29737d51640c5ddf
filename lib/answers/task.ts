import { range } from 'd3-array';
import { z } from 'zod';

const ClassName = z.union([z.string().trim().max(200), z.number().transform(String)]);

const SCALE_FORM = /^\s*(-?\d{1,6})\s*(?:\.\.|-|to)\s*(-?\d{1,6})\s*$/;

/** As `{ min, max }`, or as text such as `1..5`. */
export const Scale = z.union(
  [
    z.object({ min: z.number().int(), max: z.number().int() }),
    z
      .string()
      .regex(SCALE_FORM, 'Give the lowest and the highest grade, as in 1..5')
      .transform((text) => {
        const [, min, max] = SCALE_FORM.exec(text) ?? [];
        return { min: Number(min), max: Number(max) };
      }),
  ],
  'Give the lowest and the highest grade, as in 1..5',
);
export type Scale = z.infer<typeof Scale>;

export const MOST_GRADES = 101;

/** None if the scale is upside down or too long. */
export const gradesOf = ({ min, max }: Scale): string[] =>
  max - min < MOST_GRADES ? range(min, max + 1).map(String) : [];

const DateOrder = z.enum(['day-first', 'month-first']);
export type DateOrder = z.infer<typeof DateOrder>;

/** The settings that decide what an answer looks like. With only `labels`, it is one class. */
const ShapeSettings = z.object({
  labels: z.array(ClassName).max(1000).optional(),
  /** What some or all of the classes or grades mean. */
  descriptions: z.record(z.string(), z.string()).optional(),
  /** The answer is any number of the classes. */
  multiLabel: z.boolean().optional(),
  /** The answer is a grade. */
  scale: Scale.optional(),
  /** The answer is an object that this JSON Schema describes. */
  schema: z.record(z.string(), z.unknown()).optional(),
  /** How a field's date such as 03/04/2020 is read. By default, as the labels show. */
  dateOrder: DateOrder.optional(),
});
export type ShapeSettings = z.infer<typeof ShapeSettings>;
export const SHAPE_SETTINGS = ShapeSettings.keyof().options;

/** All of a task but its sentence. Requests and steps files take these fields. */
export const TaskSettings = ShapeSettings.extend({
  /** The columns that the model was shown when it was taught. */
  inputColumns: z.array(z.string()).min(1).optional(),
});
export type TaskSettings = z.infer<typeof TaskSettings>;

export interface Task extends TaskSettings {
  /** What to decide, in the user's words. */
  task: string;
  /** The classes or the grades. Empty for a schema. */
  labels: string[];
}

const defaultTask = ({ multiLabel, scale, schema }: ShapeSettings) =>
  `${multiLabel ? 'Tag' : scale ? 'Grade' : schema ? 'Extract the fields from' : 'Classify'} the text.`;

/** The task in a request, a job or a steps file, without its other fields. */
export function taskOf(source: TaskSettings & { task?: string }): Task {
  const {
    task = defaultTask(source),
    descriptions,
    multiLabel,
    scale,
    schema,
    dateOrder,
    inputColumns,
  } = source;
  const labels = scale ? gradesOf(scale) : (source.labels ?? []);
  const given = Object.entries({ multiLabel, scale, schema, dateOrder, inputColumns }).filter(
    ([, value]) => value,
  );
  return { task, labels, descriptions, ...Object.fromEntries(given) };
}

/** Turns a classes file's names and descriptions into a task's settings. */
export function classesFrom(described: Record<string, string>): ShapeSettings {
  const descriptions = Object.entries(described).filter(([, description]) => description !== '');
  return {
    labels: Object.keys(described),
    descriptions: descriptions.length > 0 ? Object.fromEntries(descriptions) : undefined,
  };
}
