import type { CellResult } from '../../../stats/analysis.ts';
import { range, score } from '../../../text/format.ts';
import { counted } from '../../../text/layout.ts';
import { failureOf } from '../gate-message.ts';
import { markup } from './markup.ts';
import type { ExperimentReport } from './tables.ts';

interface Case {
  group: string;
  name: string;
  seconds: number;
  output: string;
  fault: { kind: 'failure' | 'error'; message: string } | undefined;
}

function cellCase(cell: CellResult, { gate }: ExperimentReport): Case {
  const judged = gate?.cells.find(({ id }) => id === cell.id);
  const fault = (): Case['fault'] => {
    if (gate && judged?.failures.length) return { kind: 'failure', message: failureOf(judged, gate.floor) };
    if (cell.pending > 0)
      return { kind: 'error', message: `${counted(cell.pending, 'answer')} not reached.` };
    return cell.failed > 0 && cell.failed === cell.done
      ? { kind: 'error', message: 'Every row failed.' }
      : undefined;
  };
  return {
    group: cell.dataset,
    // In full, so that a case keeps its name and history when the experiment gains a cell.
    name: [cell.method, cell.setting, cell.teacher, cell.student].filter(Boolean).join(' / '),
    seconds: cell.cost.modelMs / 1000,
    output: `${cell.measure} ${score(cell.score)}, 95% interval ${range(cell.interval)}; ${cell.unreadable} unreadable, ${cell.failed} failed`,
    fault: fault(),
  };
}

/** A test case for each cell, one for the run, and one for the gate as a whole. */
export function toJUnit(report: ExperimentReport): string {
  const { name, runId, status, notes, gate } = report;
  const whole = (title: string, output: string, fault: Case['fault']): Case => ({
    group: name,
    name: title,
    seconds: 0,
    output,
    fault,
  });
  const cases = [
    ...report.cells.map((cell) => cellCase(cell, report)),
    whole(
      'run',
      [`Run ${runId}`, ...notes].join('\n'),
      status === 'succeeded' ? undefined : { kind: 'error', message: `The run's status is ${status}.` },
    ),
  ];
  if (gate)
    cases.push(
      whole(
        'gate',
        gate.message,
        gate.passed ? undefined : { kind: 'failure', message: gate.message.split('\n')[0] ?? '' },
      ),
    );
  const count = (kind: string) => cases.filter(({ fault }) => fault?.kind === kind).length;
  const totals = markup`name="${name}" tests="${cases.length}" failures="${count('failure')}" errors="${count('error')}"`;
  const body = cases.map(
    ({ group, name: title, seconds, output, fault }) => markup`
    <testcase classname="${group}" name="${title}" time="${seconds}">${
      fault && markup`\n      <${fault.kind} message="${fault.message}">${fault.message}</${fault.kind}>`
    }
      <system-out>${output}</system-out>
    </testcase>`,
  );
  return markup`<?xml version="1.0" encoding="UTF-8"?>
<testsuites ${totals}>
  <testsuite ${totals}>${body}
  </testsuite>
</testsuites>
`.text;
}
