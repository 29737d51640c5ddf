import type { CellResult } from '../../../stats/analysis-cell.ts';
import { range, score } from '../../../text/format.ts';
import { counted } from '../../../text/layout.ts';
import { failureOf } from '../gate-message.ts';
import { markup } from './markup.ts';
import type { ExperimentReport } from './tables.ts';

type Fault = { kind: 'failure' | 'error'; message: string };

interface Case {
  group: string;
  name: string;
  seconds?: number;
  output: string;
  fault: Fault | undefined;
}

function faultOf(cell: CellResult, { gate }: ExperimentReport): Fault | undefined {
  const judged = gate?.cells.find(({ id }) => id === cell.id);
  if (gate && judged?.failures.length)
    return {
      kind: judged.failures.includes('outage') ? 'error' : 'failure',
      message: failureOf(judged, gate.floor),
    };
  if (cell.pending > 0) return { kind: 'error', message: `${counted(cell.pending, 'answer')} not reached.` };
  if (cell.failed > 0 && cell.failed === cell.done) return { kind: 'error', message: 'Every row failed.' };
  return undefined;
}

function cellCase(cell: CellResult, report: ExperimentReport): Case {
  return {
    group: cell.dataset,
    // In full, so that a case keeps its name and history when the experiment gains a cell.
    name: [cell.method, cell.setting, cell.teacher, cell.student].filter(Boolean).join(' / '),
    seconds: cell.cost.modelMs / 1000,
    output: `${cell.measure} ${score(cell.score)}, 95% interval ${range(cell.interval)}; ${cell.unreadable} unreadable, ${cell.failed} failed`,
    fault: faultOf(cell, report),
  };
}

/** A test case for each cell, one for the run, and one for the gate as a whole. */
export function toJUnit(report: ExperimentReport): string {
  const { name, runId, status, notes, gate } = report;
  const cases = report.cells.map((cell) => cellCase(cell, report));
  cases.push({
    group: name,
    name: 'run',
    output: [`Run ${runId}`, ...notes].join('\n'),
    fault: status === 'succeeded' ? undefined : { kind: 'error', message: `The run's status is ${status}.` },
  });
  if (gate) {
    const fault: Fault = {
      kind: gate.outage ? 'error' : 'failure',
      message: gate.message.split('\n')[0] ?? '',
    };
    cases.push({ group: name, name: 'gate', output: gate.message, fault: gate.passed ? undefined : fault });
  }
  const count = (kind: string) => cases.filter(({ fault }) => fault?.kind === kind).length;
  const totals = markup`name="${name}" tests="${cases.length}" failures="${count('failure')}" errors="${count('error')}"`;
  const body = cases.map(
    ({ group, name: title, seconds = 0, output, fault }) => markup`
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
