export { toCsv } from './csv.ts';
export { toHtml } from './html.ts';
export { toJUnit } from './junit.ts';
export { toLatex } from './latex.ts';
export { experimentReport } from './of-run.ts';
export { toMarkdown, toText } from './text.ts';
