import { InputError } from '../errors.ts';
import { fields } from './fields/fields.ts';
import { grade } from './grade/grade.ts';
import { oneClass } from './one-class/one-class.ts';
import type { Shape } from './shape.ts';
import { tags } from './tags/tags.ts';
import { SHAPE_SETTINGS, type ShapeSettings } from './task.ts';

/** The shapes of answer besides one class. Each gives nothing for settings that are not its own. */
export const SHAPES: Record<string, (settings: ShapeSettings) => Shape | undefined> = { tags, grade, fields };

function makeShape(settings: ShapeSettings): Shape {
  const [shape, another] = Object.values(SHAPES).flatMap((make) => make(settings) ?? []);
  if (another)
    throw new InputError('invalid_option', 'Give only one of --multi-label, --scale and --schema.');
  return shape ?? oneClass(settings);
}

/** Every row asks for its task's shape several times. Copies of a task share its labels or its schema. */
const made = new WeakMap<object, { settings: ShapeSettings; shape: Shape }>();

export function shapeOf(settings: ShapeSettings): Shape {
  const key = settings.schema ?? settings.labels ?? settings;
  const known = made.get(key);
  if (known && SHAPE_SETTINGS.every((name) => known.settings[name] === settings[name])) return known.shape;
  const own = Object.fromEntries(SHAPE_SETTINGS.map((name) => [name, settings[name]]));
  const shape = makeShape(own);
  made.set(key, { settings: own, shape });
  return shape;
}

/** Whether the answer is one class, as in the paper and in version 1 of the steps file. */
export const isOneClass = (settings: ShapeSettings): boolean => shapeOf(settings).noun === 'class';
