/** Where to cut a connected graph into stages that run one after another. */
import { type Dependencies, levelsOf } from './graph.ts';

/** A cut above one level. Its starts are that level's nodes. */
interface Cut {
  level: number;
  /** Nodes above the cut that nothing else above it needs. */
  ends: number;
  /** Dependencies of a start on an end. */
  links: number;
}

/**
 * Cuts `nodes` (ascending, connected, two or more) into ascending stages. Where every start needs every
 * end, a cut is free, and all such cuts are made. With none, the graph is not series-parallel, and the
 * one cheapest cut is made. Cuts fall between levels, so none lengthens the longest path.
 */
export function stagesOf(dependencies: Dependencies, nodes: number[]): number[][] {
  const levels = levelsOf(dependencies, nodes);
  let above = 0;
  const priced = cutsOf(dependencies, levels).map(({ level, ends, links }) => {
    above += levels[level - 1]?.length ?? 0;
    const needlessWaits = ends * (levels[level]?.length ?? 0) - links;
    // Divide by the size of the smaller side. Otherwise the cheapest cut would always split off just a few nodes.
    return { level, cost: needlessWaits / Math.min(above, nodes.length - above) };
  });
  const free = priced.filter(({ cost }) => cost === 0);
  const chosen = free.length > 0 ? free : priced.sort((a, b) => a.cost - b.cost).slice(0, 1);

  const firstLevels = [0, ...chosen.map(({ level }) => level)];
  return firstLevels.map((first, stage) =>
    levels
      .slice(first, firstLevels[stage + 1])
      .flat()
      .sort((a, b) => a - b),
  );
}

/**
 * One cut above each level but the first. Only a node's nearest readers are counted, so a dependency
 * that others already imply changes nothing, as if the graph had been transitively reduced.
 */
function cutsOf(dependencies: Dependencies, levels: number[][]): Cut[] {
  const ends = new Set<number>();
  return levels
    .map((starts, level) => {
      const links = starts.flatMap((start) => dependencies[start]?.filter((need) => ends.has(need)) ?? []);
      const cut = { level, ends: ends.size, links: links.length };
      for (const need of links) ends.delete(need);
      for (const start of starts) ends.add(start);
      return cut;
    })
    .slice(1);
}
