import { type EdgeLabel, Graph, type GraphLabel, layout, type NodeLabel, type Point } from '@dagrejs/dagre';
import type { GraphNode } from '../../../lib/features/script/inspect-graph.ts';
import { levelsOf } from '../../../lib/lwt/graph.ts';

export const BOX = { width: 148, height: 48 };

/** Dagre is slow when edges cross many levels. Above this many crossings, a simple layout is used instead. */
const MOST_CROSSED = 150;
const GAP = { beside: 12, down: 32, along: 64, margin: 16 };
/** A wider level is easier to scroll through as a column. */
const MOST_ACROSS = 5;

export interface Layout {
  width: number;
  height: number;
  /** The centre of each step's box. */
  places: Map<number, Point>;
  edges: { from: number; to: number; path: string }[];
}

function curve(points: Point[], down: boolean): string {
  return points
    .map(({ x, y }, i) => {
      const last = points[i - 1];
      if (!last) return `M${x} ${y}`;
      const [midX, midY] = [(last.x + x) / 2, (last.y + y) / 2];
      return down ? `C${last.x} ${midY} ${x} ${midY} ${x} ${y}` : `C${midX} ${last.y} ${midX} ${y} ${x} ${y}`;
    })
    .join('');
}

type Node = Pick<GraphNode, 'step' | 'needs'>;

/** `bends` are where an edge passes the levels between its ends. */
type Placing = Omit<Layout, 'edges'> & { bends(from: number, to: number): Point[] };

function routed(nodes: Node[], down: boolean): Placing {
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>();
  graph.setGraph({
    rankdir: down ? 'TB' : 'LR',
    nodesep: GAP.beside,
    edgesep: GAP.beside,
    ranksep: down ? GAP.down : GAP.along,
    marginx: GAP.margin,
    marginy: GAP.margin,
  });
  for (const { step, needs } of nodes) {
    graph.setNode(`${step}`, { ...BOX });
    for (const need of needs) graph.setEdge(`${need}`, `${step}`, {});
  }
  layout(graph);
  const { width = 0, height = 0 } = graph.graph();
  const places = nodes.map(({ step }): [number, Point] => {
    const { x = 0, y = 0 } = graph.node(`${step}`);
    return [step, { x, y }];
  });
  // Between its ends, an edge's points alternate between the gaps and the levels.
  const bends = (from: number, to: number) =>
    (graph.edge(`${from}`, `${to}`).points ?? []).slice(1, -1).filter((_, i) => i % 2 === 1);
  return { width, height, places: new Map(places), bends };
}

function linedUp(levels: number[][], down: boolean): Placing {
  const [stepX, stepY] = [
    BOX.width + (down ? GAP.beside : GAP.along),
    BOX.height + (down ? GAP.down : GAP.beside),
  ];
  const places = new Map<number, Point>();
  let [width, height] = [0, 0];
  for (const [level, steps] of levels.entries()) {
    for (const [i, step] of steps.entries()) {
      const [left, top] = [GAP.margin + stepX * (down ? i : level), GAP.margin + stepY * (down ? level : i)];
      places.set(step, { x: left + BOX.width / 2, y: top + BOX.height / 2 });
      width = Math.max(width, left + BOX.width + GAP.margin);
      height = Math.max(height, top + BOX.height + GAP.margin);
    }
  }
  return { width, height, places, bends: () => [] };
}

export function layOut(nodes: Node[]): Layout {
  const dependencies: number[][] = [];
  for (const { step, needs } of nodes) dependencies[step] = needs;
  const levels = levelsOf(
    dependencies,
    nodes.map(({ step }) => step),
  );
  const levelOf = new Map(levels.flatMap((steps, level) => steps.map((step) => [step, level])));
  const links = nodes.flatMap(({ step: to, needs }) => needs.map((from) => ({ from, to })));
  const crossed = links.reduce(
    (sum, { from, to }) => sum + (levelOf.get(to) ?? 0) - (levelOf.get(from) ?? 0),
    0,
  );
  const down = levels.every(({ length }) => length <= MOST_ACROSS);
  const { bends, ...placing } =
    Math.max(crossed, nodes.length) <= MOST_CROSSED ? routed(nodes, down) : linedUp(levels, down);

  const side = ({ x, y }: Point = { x: 0, y: 0 }, sign = 1): Point =>
    down ? { x, y: y + (sign * BOX.height) / 2 } : { x: x + (sign * BOX.width) / 2, y };
  const edges = links.map(({ from, to }) => {
    const between = bends(from, to).flatMap((point) => [side(point, -1), side(point)]);
    const points = [side(placing.places.get(from)), ...between, side(placing.places.get(to), -1)];
    return { from, to, path: curve(points, down) };
  });
  return { ...placing, edges };
}
