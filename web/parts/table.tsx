import type { ComponentChildren } from 'preact';
import { Scroll } from './page.tsx';

interface Props {
  head: string[];
  rows: ComponentChildren[][];
  /** How many of the first columns are text. The rest are numbers. */
  words?: number;
  /** On a phone, each row becomes a card. */
  cards?: boolean;
  /** The first column holds sentences. */
  prose?: boolean;
}

export function Table({ head, rows, words = 1, cards = head.length > 4, prose }: Props) {
  const look = (column: number) => (column >= words ? 'number' : prose && column === 0 ? 'prose' : undefined);
  return (
    <Scroll look={cards ? 'table cards' : 'table'}>
      <table>
        <thead>
          <tr>
            {head.map((name, column) => (
              <th key={column} scope="col" class={look(column)}>
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((cells, row) => (
            <tr key={row}>
              {cells.map((cell, column) => (
                <td key={column} class={look(column)} data-name={head[column]}>
                  {cell}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </Scroll>
  );
}
