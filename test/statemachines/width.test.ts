import { expect, test } from 'vitest';
import { arrange } from '../../lib/lwt/arrangement.ts';
import { dependenciesOf } from '../../lib/lwt/graph.ts';
import { narrow } from '../../lib/lwt/narrow.ts';
import { parseScript } from '../../lib/lwt/parse.ts';
import { MAX_SLICES } from '../../statemachines/compile.ts';
import { randomDag } from '../support/graphs.ts';

/** The most tasks that can run at once. */
function widthOf(tree) {
  if (tree.kind === 'task') return 1;
  if (!tree.parts) return Math.min(tree.atOnce ?? Infinity, tree.tasks?.length ?? MAX_SLICES);
  const widths = tree.parts.map(widthOf);
  return tree.kind === 'series' ? Math.max(...widths) : widths.reduce((sum, width) => sum + width);
}

/** The steps that are done after the tree, given those done before it. Each must find its inputs done. */
function doneAfter(tree, done, needs) {
  const inOrder = (parts, next) => parts.reduce(next, done);
  const sideBySide = (parts) => new Set(parts.flatMap((part) => [...doneAfter(part, done, needs)]));
  if (tree.kind === 'series') return inOrder(tree.parts, (so, part) => doneAfter(part, so, needs));
  if (tree.kind === 'parallel') return sideBySide(tree.parts);
  if (tree.kind === 'map') return sideBySide(tree.tasks.map((waves) => ({ waves })));
  return inOrder(tree.waves ?? [], (so, wave) => {
    expect(wave.flatMap((step) => needs[step]).filter((need) => !so.has(need))).toEqual([]);
    return new Set([...so, ...wave]);
  });
}

test.each([1, 2, 3, 8])('a graph narrowed to %d keeps to that, and to its order', (width) => {
  for (let seed = 0; seed < 8; seed++) {
    const script = parseScript(randomDag(60, seed, { reads: 1 + (seed % 2), eachShare: 0.3 }));
    const needs = dependenciesOf(script);
    const sliced = new Set(script.steps.flatMap(({ kind }, i) => (kind === 'each' ? [i] : [])));
    const wide = arrange(needs, { grain: 2, width: 40, nesting: 64, sliced });
    expect(widthOf(wide)).toBeGreaterThan(8);
    expect(widthOf(narrow(wide, width))).toBeLessThanOrEqual(width);
    expect(widthOf(narrow(wide, width))).toBeGreaterThan(width / 2);
    expect(doneAfter(narrow(wide, width), new Set(), needs).size).toBe(60);
  }
});
