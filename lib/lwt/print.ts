import {
  operationOf,
  type Reference,
  type Script,
  type Selector,
  type Step,
  type Template,
} from './script.ts';
import { ELISION } from './template.ts';

/** One step a line, in a form that `parseScript` reads back to the same steps. */
export function printScript(script: Script): string {
  return script.steps.map((step) => `(${step.number})=${printCall(step)}\n`).join('');
}

export function printReference({ source, selectors }: Reference): string {
  const name =
    'step' in source
      ? source.step
      : 'input' in source
        ? source.input
        : 'item' in source
          ? 'item'
          : 'previous';
  return `{(${name})}${selectors.map(printSelector).join('')}`;
}

export function printSelector(selector: Selector): string {
  if ('field' in selector) return `[${selector.field}]`;
  return 'index' in selector ? `[${selector.index}]` : `[${selector.from ?? ''}:${selector.to ?? ''}]`;
}

function printCall(step: Step): string {
  const list = step.kind === 'each' ? [printReference(step.list)] : [];
  const operands = step.kind === 'exact' ? step.operands.map(printOperand) : [...list, quote(step.prompt)];
  const options = Object.entries(step.options ?? {}).map(([name, value]) => `${name}=${printOperand(value)}`);
  return `${operationOf(step)}(${[...operands, ...options].join(', ')})`;
}

function printOperand(template: Template): string {
  const [only] = template;
  return template.length === 1 && typeof only === 'object' ? printReference(only) : quote(template);
}

function quote(template: Template): string {
  const parts = template.map((part, index) =>
    typeof part === 'string' ? printLiteral(part, index > 0) : printReference(part),
  );
  return `"${parts.join('')}"`;
}

function printLiteral(text: string, afterReference: boolean): string {
  const escaped = text
    .replace(/["\\]|\{(?=\(|\w+\})/g, '\\$&')
    .replaceAll('\n', '\\n')
    // Control characters, and halves of surrogate pairs, would not survive a file.
    .replace(/[\p{Cc}\p{Cs}]/gu, codeOf);
  if (!afterReference) return escaped;
  return ELISION.test(escaped) ? escaped.replace(/[.…]/, codeOf) : escaped.replace(/^\[/, '\\[');
}

function codeOf(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}
