/** A script as a directed acyclic graph. A node is a step's position in `script.steps`, not its number. */

import { groups } from 'd3-array';
import { InputError } from '../errors.ts';
import { guardsOf, needsOf } from './branches.ts';
import type { Script } from './script.ts';

/** For each position, the earlier positions that it reads or that decide whether it runs. */
export type Dependencies = number[][];

/** Each list is ascending and has no repeats. */
export function dependenciesOf(script: Script): Dependencies {
  const positions = new Map<number, number>();
  const guards = guardsOf(script.steps);
  return script.steps.map((step, position) => {
    const needs = needsOf(step, guards).map((number) => {
      const found = positions.get(number);
      if (found !== undefined) return found;
      throw new InputError(
        'unknown_reference',
        `Step (${step.number}) reads (${number}), which does not come before it. Refer only to earlier steps.`,
      );
    });
    positions.set(step.number, position);
    return needs.sort((a, b) => a - b);
  });
}

/** The number of steps on the longest path. */
export function depthOf(script: Script): number {
  return levelsOf(dependenciesOf(script), [...script.steps.keys()]).length;
}

/**
 * Groups `nodes` (ascending) so that each stands one level after the last one that it needs.
 * Dependencies outside `nodes` count as met.
 */
export function levelsOf(dependencies: Dependencies, nodes: number[]): number[][] {
  const levelOf = new Map<number, number>();
  for (const node of nodes) {
    let level = 0;
    for (const need of dependencies[node] ?? []) level = Math.max(level, (levelOf.get(need) ?? -1) + 1);
    levelOf.set(node, level);
  }
  return groups(nodes, (node) => levelOf.get(node)).map(([, members]) => members);
}

/** Splits `nodes` (ascending) into the groups that no dependency connects, in order of their first node. */
export function componentsOf(dependencies: Dependencies, nodes: number[]): number[][] {
  const parent = new Map(nodes.map((node) => [node, node]));
  const rootOf = (node: number): number => {
    let root = node;
    while (parent.get(root) !== root) root = parent.get(root) ?? root;
    parent.set(node, root);
    return root;
  };
  for (const node of nodes) {
    for (const need of dependencies[node] ?? []) {
      if (!parent.has(need)) continue;
      const [a, b] = [rootOf(node), rootOf(need)];
      parent.set(Math.max(a, b), Math.min(a, b));
    }
  }

  return groups(nodes, rootOf).map(([, members]) => members);
}
