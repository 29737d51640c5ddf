import { useEffect, useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { ScriptGraph } from '../../../lib/features/script/inspect-graph.ts';
import { duration } from '../../../lib/text/format.ts';
import { useAddress } from '../../address.ts';
import { rove } from '../../rove.ts';
import { BOX, layOut } from './layout.ts';

/** A graph shrinks to fit until its text would be too small, and then scrolls. */
const LEAST_SCALE = 0.75;

export interface Chosen {
  graph: ScriptGraph;
  step: number | undefined;
}

/** Keeps the chosen step, or else the first, in view within a scrolling box without moving the page. */
export function useCentred(step: number | undefined, scale = 1) {
  const box = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const link = box.current?.querySelector('a[tabindex="0"]');
    if (!box.current || !link) return;
    const [outer, inner] = [box.current.getBoundingClientRect(), link.getBoundingClientRect()];
    if (inner.top < outer.top || inner.bottom > outer.bottom)
      box.current.scrollTop += inner.top - outer.top - (outer.height - inner.height) / 2;
    if (inner.left < outer.left || inner.right > outer.right)
      box.current.scrollLeft += inner.left - outer.left - (outer.width - inner.width) / 2;
  }, [step, scale]);
  return box;
}

export function GraphView({ graph: { script, nodes, criticalPath }, step: chosen }: Chosen) {
  const { hrefWith } = useAddress();
  const { width, height, places, edges } = useMemo(() => layOut(nodes), [script]);
  const [scale, setScale] = useState(1);
  const box = useCentred(chosen, scale);
  useLayoutEffect(() => {
    setScale(Math.max(LEAST_SCALE, Math.min(1, (box.current?.clientWidth ?? width) / width)));
  }, [width]);
  const critical = new Map(criticalPath.map((step, i) => [step, criticalPath[i - 1]]));
  const isCritical = ({ from, to }: (typeof edges)[number]) => critical.get(to) === from;

  return (
    <div class="graph" ref={box}>
      <nav
        aria-label="Nodes"
        style={{ width: `${width}px`, height: `${height}px`, zoom: `${scale}` }}
        onKeyDown={rove}
      >
        <svg width={width} height={height} aria-hidden="true">
          {edges.map(({ from, to, path }) => (
            <path key={`${from}-${to}`} d={path} />
          ))}
          <path
            class="critical"
            d={edges
              .filter(isCritical)
              .map(({ path }) => path)
              .join('')}
          />
        </svg>
        {nodes.map(({ step, operation, state, ms, preview }, i) => {
          const { x = 0, y = 0 } = places.get(step) ?? {};
          return (
            <a
              key={step}
              href={hrefWith({ node: step, calls: null })}
              class={`node ${state}${critical.has(step) ? ' critical' : ''}`}
              aria-current={step === chosen}
              tabIndex={step === chosen || (chosen === undefined && i === 0) ? 0 : -1}
              style={{
                left: `${x - BOX.width / 2}px`,
                top: `${y - BOX.height / 2}px`,
                width: `${BOX.width}px`,
                height: `${BOX.height}px`,
              }}
            >
              <strong>
                ({step}) {operation}
              </strong>
              <span class="time">{state === 'done' ? duration(ms ?? 0) : state}</span>
              <bdi class="clip">{preview}</bdi>
              {critical.has(step) && <span class="unseen">on the critical path</span>}
            </a>
          );
        })}
      </nav>
    </div>
  );
}
