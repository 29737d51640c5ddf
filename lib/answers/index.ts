import { oneClass } from './one-class/one-class.ts';
import type { Shape } from './shape.ts';
import type { ShapeSettings } from './task.ts';

/** Every shape of answer. Each gives nothing for settings that are not its own, and the first to fit is used. */
export const SHAPES: Record<string, (settings: ShapeSettings) => Shape | undefined> = {
  'one class': oneClass,
};

export function shapeOf(settings: ShapeSettings): Shape {
  for (const make of Object.values(SHAPES)) {
    const shape = make(settings);
    if (shape) return shape;
  }
  throw new Error('No shape of answer fits this task.');
}
