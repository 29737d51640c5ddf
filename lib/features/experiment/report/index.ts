export { toCsv } from './csv.ts';
export { toHtml } from './html.ts';
export { toJUnit } from './junit.ts';
export { toLatex } from './latex.ts';
export { toMarkdown, toText } from './text.ts';
