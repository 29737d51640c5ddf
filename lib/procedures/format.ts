import { isOneClass, shapeOf } from '../answers/index.ts';
import { type TaskSettings, taskOf } from '../answers/task.ts';
import type { StepsFile, Taught } from './procedure.ts';

/** Version 1 has only classes and steps. An older release would ignore the other parts, so they make it version 2. */
export function versionOf(file: Partial<Taught> & TaskSettings): 1 | 2 {
  const { atOnce, examples, threshold, inputColumns = [] } = file;
  return atOnce || examples || threshold || inputColumns.length > 1 || !isOneClass(file) ? 2 : 1;
}

const NOTICE =
  'This file holds texts from the training rows, under "examples". Share it only with those who may read them.';

/** A steps file's text. Each step and each example has a line to itself, so that people can edit and diff it. */
export function formatSteps(file: StepsFile, origin?: Record<string, unknown>): string {
  const { steps, atOnce, threshold, examples } = file;
  const head = {
    version: versionOf(file),
    notice: examples && NOTICE,
    ...taskOf(file),
    ...((file.scale || file.schema) && { labels: undefined }),
    steps: steps === '' ? [] : steps.split('\n'),
    atOnce,
    threshold,
    origin,
    examples: examples && { ...examples, rows: undefined },
  };
  const json = JSON.stringify(head, null, 2);
  if (!examples) return `${json}\n`;
  const { toJson } = shapeOf(file);
  const rows = examples.rows.map(
    ({ label, text }) => `      ${JSON.stringify({ label: toJson(label), text })}`,
  );
  // The examples come last, so their rows go in before the last two closing braces.
  return `${json.replace(/\n {2}}\n}$/, '')},\n    "rows": [\n${rows.join(',\n')}\n    ]\n  }\n}\n`;
}
