import { printable } from '../../../text/format.ts';

/** HTML, SVG or XML that is safe as it stands. Only `markup` makes one. */
class Markup {
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }
}

export type { Markup };
export type Part = Markup | string | number | false | null | undefined | Part[];

const ENTITIES: Record<string, string> = {
  '&': '&amp;',
  '<': '&lt;',
  '>': '&gt;',
  '"': '&quot;',
  "'": '&#39;',
};

function render(part: Part): string {
  if (part instanceof Markup) return part.text;
  if (Array.isArray(part)) return part.map(render).join('');
  if (typeof part === 'number') return String(Number(part.toFixed(3)));
  return part ? printable(part).replace(/[&<>"']/g, (sign) => ENTITIES[sign] ?? '') : '';
}

/** A template that escapes every value, so that escaping cannot be forgotten. */
export const markup = (strings: TemplateStringsArray, ...parts: Part[]): Markup =>
  new Markup(strings.map((literal, i) => literal + render(parts[i])).join(''));
