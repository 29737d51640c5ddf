import type { ComponentChildren } from 'preact';
import { Scroll } from './page.tsx';
import { Breakable } from './text.tsx';

interface Props {
  head: string[];
  rows: ComponentChildren[][];
  /** How many of the first columns are text. The rest are numbers. */
  words?: number;
  /** On a phone, each row becomes a card. */
  cards?: boolean;
  /** The first column holds sentences. */
  prose?: boolean;
  /** It may have very many rows, so it scrolls under its head and leaves the rest of the page in reach. */
  tall?: boolean;
}

export function Table({ head, rows, words = 1, cards = head.length > 4, prose, tall }: Props) {
  const look = (column: number) => (column >= words ? 'number' : prose && column === 0 ? 'prose' : undefined);
  return (
    <Scroll look={`table${cards ? ' cards' : ''}${tall ? ' tall' : ''}`}>
      <table>
        <thead>
          <tr>
            {head.map((name, column) => (
              <th key={column} scope="col" class={look(column)}>
                <Breakable text={name} />
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((cells, row) => (
            <tr key={row}>
              {cells.map((cell, column) => (
                <td key={column} class={look(column)} data-name={head[column]}>
                  {typeof cell === 'string' && column < words ? <Breakable text={cell} /> : cell}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </Scroll>
  );
}
