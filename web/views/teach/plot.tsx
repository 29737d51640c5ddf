import { nice, ticks } from 'd3-array';
import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';

const MARGIN = { left: 50, right: 28, top: 28, bottom: 44 };
const HEIGHT = 290;

export interface Axis {
  name: string;
  marks: number[];
  print(value: number): string;
  /** Where a value is, from 0 to 1. */
  share(value: number): number;
}

/** An axis with round ends that holds all the values. No share or score is over 1. */
export function linearAxis(name: string, values: number[], print: Axis['print']): Axis {
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const [low = 0, high = 1] = nice(
    least === most ? Math.min(least, 0.9) : least,
    least === most ? 1 : most,
    4,
  );
  return { name, marks: ticks(low, high, 4), print, share: (value) => (value - low) / (high - low) };
}

export const percentMark = (share: number) => `${Number((100 * share).toFixed(2))}%`;

export interface Places {
  x(value: number): number;
  y(value: number): number;
}

interface Props {
  /** What the picture shows, for someone who cannot see it. */
  description: string;
  x: Axis;
  y: Axis;
  children(places: Places): ComponentChildren;
}

/** Two axes, drawn at the width that there is, so that text keeps its size. */
export function Plot({ description, x, y, children }: Props) {
  const svg = useRef<SVGSVGElement>(null);
  const [width, setWidth] = useState(320);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => entry && setWidth(entry.contentRect.width));
    if (svg.current) observer.observe(svg.current);
    return () => observer.disconnect();
  }, []);
  const [right, bottom] = [width - MARGIN.right, HEIGHT - MARGIN.bottom];
  const at: Places = {
    x: (value) => MARGIN.left + x.share(value) * (right - MARGIN.left),
    y: (value) => bottom - y.share(value) * (bottom - MARGIN.top),
  };
  return (
    <div class="chart plot">
      <svg ref={svg} width="100%" height={HEIGHT} role="img" aria-label={description}>
        <text x="0" y="10">
          {y.name}
        </text>
        {y.marks.map((value) => (
          <g key={value}>
            <line class="rule" x1={MARGIN.left} x2={right} y1={at.y(value)} y2={at.y(value)} />
            <text x={MARGIN.left - 10} y={at.y(value) + 4} text-anchor="end">
              {y.print(value)}
            </text>
          </g>
        ))}
        {x.marks.map((value) => (
          <g key={value}>
            <line class="rule" x1={at.x(value)} x2={at.x(value)} y1={MARGIN.top} y2={bottom + 4} />
            <text x={at.x(value)} y={bottom + 20} text-anchor="middle">
              {x.print(value)}
            </text>
          </g>
        ))}
        <text x={(MARGIN.left + right) / 2} y={HEIGHT - 2} text-anchor="middle">
          {x.name}
        </text>
        {children(at)}
      </svg>
    </div>
  );
}
