import { oneLine } from '../text/layout.ts';
import { dependenciesOf } from './graph.ts';
import { roleOf } from './options.ts';
import { printReference } from './print.ts';
import { templatesOf } from './references.ts';
import type { Script, Step, Template } from './script.ts';

const MAX_LABEL_CHARACTERS = 60;

/** The script as a Mermaid flowchart: a box for a model call, a double box for EACH, a pill for an exact step. */
export function toMermaid(script: Script): string {
  const nodes = script.steps.map((step, position) => {
    const [open, close] = { llm: ['[', ']'], each: ['[[', ']]'], exact: ['([', '])'] }[step.kind];
    return `  s${position}${open}"${asText(shorten(`(${step.number}) ${describe(step)}`))}"${close}`;
  });
  const edges = dependenciesOf(script).flatMap((needs, position) =>
    needs.map((need) => `  s${need} --> s${position}`),
  );
  return ['flowchart TD', ...nodes, ...edges, ''].join('\n');
}

function describe(step: Step): string {
  const who = roleOf(step) === 'teacher' ? 'Teacher: ' : '';
  if (step.kind === 'llm') return who + write(step.prompt);
  if (step.kind === 'each') return `${who}EACH ${write([step.list])}: ${write(step.prompt)}`;
  return `${step.operation} ${templatesOf(step).map(write).join(', ')}`;
}

function write(template: Template): string {
  return template.map((part) => (typeof part === 'string' ? part : printReference(part))).join('');
}

function shorten(text: string): string {
  return oneLine(text.replace(/[\s\p{Cc}]+/gu, ' '), MAX_LABEL_CHARACTERS);
}

/**
 * Even in quotes Mermaid reads HTML, Markdown, maths, icons (`fa:fa-x`), links and its `direction`
 * keyword, so all but plain signs become entity codes.
 */
function asText(label: string): string {
  const special = /[^\p{L}\p{M}\p{N} (){}[\].,:?'+=/…-]|:(?! )|(?<=\])\(|(?<=direction) /gu;
  return label.replace(special, (sign) => `#${sign.codePointAt(0)};`);
}
