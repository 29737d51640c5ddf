import { least } from 'd3-array';
import type { Arrangement } from './arrangement.ts';

/** The same steps in an order that still holds, with at most `width` tasks running at once. */
export function narrow(tree: Arrangement, width: number): Arrangement {
  if (width === Infinity || tree.kind === 'task') return tree;
  if (tree.kind === 'map' || tree.kind === 'slices') return { ...tree, atOnce: width };
  if (tree.kind === 'series' || width === 1)
    return { kind: 'series', parts: tree.parts.map((part) => narrow(part, width)) };

  // A Parallel state starts all its branches at once, so they divide the width. A single task has no use for more than one.
  const branches = tree.parts.length > width ? inLanes(tree.parts, width) : tree.parts;
  const wide = branches.filter(({ kind }) => kind !== 'task').length;
  const each = 1 + Math.floor((width - branches.length) / Math.max(1, wide));
  return { kind: 'parallel', parts: branches.map((branch) => narrow(branch, each)) };
}

/** Deals the parts into so many series of about equal length. */
function inLanes(parts: Arrangement[], count: number): Arrangement[] {
  const lanes = Array.from({ length: count }, () => ({ parts: [] as Arrangement[], tasks: 0 }));
  for (const part of parts) {
    const lane = least(lanes, ({ tasks }) => tasks);
    if (!lane) break;
    lane.parts.push(part);
    lane.tasks += tasksIn(part);
  }
  return lanes.map(({ parts }) => ({ kind: 'series', parts }));
}

function tasksIn(tree: Arrangement): number {
  if (tree.kind === 'map') return tree.tasks.length;
  return 'parts' in tree ? tree.parts.reduce((sum, part) => sum + tasksIn(part), 0) : 1;
}
