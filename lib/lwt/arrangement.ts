/** The order in which a script's steps run, as a tree of series and parallel parts. */
import { componentsOf, type Dependencies, levelsOf } from './graph.ts';
import { stagesOf } from './graph-cuts.ts';

/** The work of one task: waves run in order, and the positions of a wave side by side. */
export type Waves = number[][];

export type Arrangement =
  | { kind: 'task'; waves: Waves }
  /** Tasks that run side by side in one Map state. */
  | { kind: 'map'; tasks: Waves[]; atOnce?: number }
  /** The model calls of an EACH step. A later task runs the step itself, which gathers the replies. */
  | { kind: 'slices'; position: number; atOnce?: number }
  | { kind: 'series'; parts: Arrangement[] }
  | { kind: 'parallel'; parts: Arrangement[] };

export interface Grouping {
  /** The most steps in one task, unless a map would otherwise pass `width`. */
  grain: number;
  /** The most tasks in one map. */
  width: number;
  /** How often the graph may be split within a split. What is left then runs level by level. */
  nesting: number;
  /** The EACH steps whose calls are spread over slices. */
  sliced: ReadonlySet<number>;
}

/** With more single-task branches than this, a Map is smaller and easier to read than a Parallel. */
const MAX_TASK_BRANCHES = 4;

/** Where the graph is series-parallel, and within `nesting`, no step waits for one that it does not need. */
export function arrange(dependencies: Dependencies, options: Grouping): Arrangement {
  const decompose = (nodes: number[], nesting: number): Arrangement => {
    if (nodes.length <= 1 || nesting === 0) {
      const levels = levelsOf(dependencies, nodes).map((level) =>
        sideBySide(level.map(arrangeStep), options),
      );
      return inSeries(levels, options);
    }
    const branches = componentsOf(dependencies, nodes).map((component) => {
      const stages = component.length === 1 ? [component] : stagesOf(dependencies, component);
      const parts = stages.map((stage) => decompose(stage, nesting - 1));
      return inSeries(parts, options);
    });
    return sideBySide(branches, options);
  };

  const arrangeStep = (position: number): Arrangement => {
    const step = task([[position]]);
    return options.sliced.has(position) ? group('series', [{ kind: 'slices', position }, step]) : step;
  };

  return decompose([...dependencies.keys()], options.nesting);
}

/** Merges neighbouring tasks of up to `grain` steps in all. That costs no time, as the second waits for the first. */
function inSeries(pieces: Arrangement[], { grain }: Grouping): Arrangement {
  const parts: Arrangement[] = [];
  for (const part of pieces.flatMap((piece) => (piece.kind === 'series' ? piece.parts : [piece]))) {
    const last = parts.at(-1);
    const fused = last?.kind === 'task' && part.kind === 'task' && [...last.waves, ...part.waves];
    if (fused && fused.flat().length <= grain) parts.splice(-1, 1, task(fused));
    else parts.push(part);
  }
  return group('series', parts);
}

/** Single steps share a wave. Longer branches never share a task, where each would wait for the other. */
function sideBySide(pieces: Arrangement[], { grain, width }: Grouping): Arrangement {
  const tasks = pieces.flatMap((piece) => (piece.kind === 'task' ? [piece.waves] : []));
  const steps = tasks.filter((waves) => waves.length === 1).flat(2);
  const chains = tasks.filter((waves) => waves.length > 1);
  const bundles = divide(steps, Math.min(width, Math.ceil(steps.length / grain))).map((wave) => [wave]);

  return group('parallel', [
    ...(bundles.length > 1 ? [map(bundles)] : bundles.map(task)),
    ...(chains.length > MAX_TASK_BRANCHES
      ? divide(chains, Math.ceil(chains.length / width)).map(map)
      : chains.map(task)),
    ...pieces.filter((piece) => piece.kind !== 'task'),
  ]);
}

function task(waves: Waves): Arrangement {
  return { kind: 'task', waves };
}

function map(tasks: Waves[]): Arrangement {
  return { kind: 'map', tasks };
}

function group(kind: 'series' | 'parallel', parts: Arrangement[]): Arrangement {
  const [first, second] = parts;
  return first && !second ? first : { kind, parts };
}

/** `count` runs of nearly equal length. */
function divide<T>(items: T[], count: number): T[][] {
  const edge = (run: number) => Math.ceil((run * items.length) / count);
  return Array.from({ length: count }, (_, run) => items.slice(edge(run), edge(run + 1)));
}
