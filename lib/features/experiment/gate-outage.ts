/** Tells a provider's outage from a regression. An answer that never came says nothing of the method. */
import type { CellData, ScoredAnswer } from '../../stats/analysis-data.ts';
import type { GateCell, GateResult } from './gate.ts';
import { gateMessage } from './gate-message.ts';

const replacingLost = (cell: CellData, by: (row: number) => ScoredAnswer | null): CellData => ({
  ...cell,
  repeats: cell.repeats.map((answers) => answers.map((answer, row) => (answer?.lost ? by(row) : answer))),
});

export const withoutLost = (cell: CellData): CellData => replacingLost(cell, () => null);

const lostAsRight = (cell: CellData): CellData =>
  replacingLost(cell, (row) => ({ output: cell.rows[row]?.truth ?? null, right: true, failed: false }));

const lostIn = ({ repeats }: CellData) => repeats.flat().filter((answer) => answer?.lost).length;

/**
 * A cell passes if it does so with its lost answers counted as wrong. It has regressed if the answers that came
 * show a drop, or if it would be under the floor even with every lost answer right. Anything else is an outage.
 */
export function gateDespiteOutage(
  cells: CellData[],
  judge: (cells: CellData[]) => GateResult,
  failIfWorse?: boolean,
): GateResult {
  const worst = judge(cells);
  const losses = cells.map(lostIn);
  if (losses.every((lost) => lost === 0)) return worst;

  const answered = judge(cells.map(withoutLost));
  const isLow = (cell?: GateCell) => cell?.failures.includes('floor');
  const best = worst.cells.some(isLow) ? judge(cells.map(lostAsRight)) : undefined;
  const judged = worst.cells.map((cell, i): GateCell => {
    const { change, behind, failures: shown } = answered.cells[i] ?? cell;
    const failures = [
      ...shown.filter((why) => why === 'drop' || why === 'worse'),
      ...cell.failures.filter(
        (why) => why === 'unmatched' || why === 'incomplete' || (why === 'floor' && isLow(best?.cells[i])),
      ),
    ];
    if (failures.length === 0 && cell.failures.length > 0) failures.push('outage');
    return { ...cell, change, behind, failures, lost: losses[i] || undefined };
  });
  const failures = judged.flatMap((cell) => cell.failures);
  const outage =
    failures.length > 0 && failures.every((why) => why === 'outage') && worst.baseline !== 'unmatched';
  const result = {
    ...worst,
    passed: worst.passed && failures.length === 0,
    ...(outage && { outage }),
    cells: judged,
  };
  return { ...result, message: gateMessage(result, failIfWorse) };
}
