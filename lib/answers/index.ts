import { InputError } from '../errors.ts';
import { fields } from './fields/fields.ts';
import { grade } from './grade/grade.ts';
import { oneClass } from './one-class/one-class.ts';
import type { Shape } from './shape.ts';
import { tags } from './tags/tags.ts';
import type { ShapeSettings } from './task.ts';

/** The shapes of answer besides one class. Each gives nothing for settings that are not its own. */
export const SHAPES: Record<string, (settings: ShapeSettings) => Shape | undefined> = { tags, grade, fields };

export function shapeOf(settings: ShapeSettings): Shape {
  const [shape, another] = Object.values(SHAPES).flatMap((make) => make(settings) ?? []);
  if (another)
    throw new InputError('invalid_option', 'Give only one of --multi-label, --scale and --schema.');
  return shape ?? oneClass(settings);
}

/** Whether the answer is one class, as in the paper and in version 1 of the steps file. */
export const isOneClass = (settings: ShapeSettings): boolean => shapeOf(settings).noun === 'class';
