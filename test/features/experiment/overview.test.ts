import { expect, test } from 'vitest';
import { toHtml, toLatex, toMarkdown, toText } from '../../../lib/features/experiment/report/index.ts';
import { analyse } from '../../../lib/stats/analysis.ts';
import { marked } from '../../stats/simulated.ts';

/** Each cell is a data set, a method and its rows: 1 for right, 0 for wrong and a dot for not reached. */
function reportOf(cells) {
  const data = cells.map(([dataset, method, rows]) => ({
    ...marked([rows]),
    id: `${dataset} ${method}`,
    dataset,
    method,
  }));
  return { name: 'study', runId: 'r1', status: 'succeeded', notes: [], ...analyse(data) };
}

const report = reportOf([
  ['sums', 'cot', '1100'],
  ['sums', 'knot', '1110'],
  ['sums', 'tot', '1110'],
  ['sums', 'got', '11..'],
  ['sort', 'cot', '1111'],
  ['sort', 'knot', '1000'],
  ['sort', 'got', '1100'],
]);

test('methods go down and data sets across; only a method that finished them all has a mean', () => {
  expect(toMarkdown(report)).toContain(
    [
      '| Method | sums | sort | Mean |',
      '| --- | ---: | ---: | ---: |',
      '| cot | 50.0 | **100.0** | **75.0** |',
      '| knot | **75.0** | 25.0 | 50.0 |',
      '| tot | **75.0** | - | - |',
      '| got | - | 50.0 | - |',
    ].join('\n'),
  );
  expect(toText(report)).toMatch(/^cot +50\.0 +best 100\.0 +best 75\.0$/m);
  expect(toHtml(report).match(/<strong>[\d.]+/g)).toHaveLength(4);
  expect(toLatex(report)).toContain(String.raw`cot & 50.0 & \textbf{100.0} & \textbf{75.0} \\`);
  expect(toLatex(report)).toContain(String.raw`tot & \textbf{75.0} & -- & -- \\`);
});

test('a name stays text in LaTeX, and one data set has no mean', () => {
  const tex = toLatex(reportOf([['a_b & 5%', '[x]\\input{/etc}\n$#~^', '10']]));
  expect(tex).toContain(String.raw`Method & a\_b \& 5\% \\`);
  expect(tex).toContain(
    String.raw`{[}x]\textbackslash{}input\{/etc\} \$\#\textasciitilde{}\textasciicircum{} & 50.0 \\`,
  );
});
