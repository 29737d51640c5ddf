import type { Mistake } from '../../lib/stats/analysis-cell.ts';
import type { ClassScores, Scores } from '../../lib/stats/confusion.ts';
import type { Measure } from '../../lib/stats/measures.ts';
import { counted, figure, percent } from '../../lib/text/layout.ts';
import { useAddress } from '../address.ts';
import { rove } from '../rove.ts';
import { Scroll, Section } from './page.tsx';
import { Table } from './table.tsx';
import { Breakable } from './text.tsx';

const MOST = { classes: 30, mistakes: 20, nameLength: 18 };

function useRowsLink() {
  const { query, hrefWith } = useAddress();
  return (label: string, prediction: string | null) => ({
    href: hrefWith({ label, prediction, only: prediction === null ? 'unanswered' : null, after: null }),
    'aria-current':
      query.label === label &&
      (prediction === null ? query.only === 'unanswered' : query.prediction === prediction),
  });
}

function Matrix({ labels, counts }: Scores['confusion']) {
  const link = useRowsLink();
  const columns = counts.some((row) => row[labels.length]) ? [...labels, null] : labels;
  const first = counts.flatMap((row) => row.slice(0, columns.length)).findIndex(Boolean);
  // Long names often differ only at their ends, so they are not cut. Their columns take their rows' numbers.
  const numbered = labels.some((label) => label.length > MOST.nameLength);
  return (
    <Scroll look="table">
      <table
        class={`matrix${columns.length > 6 ? ' wide' : ''}${numbered ? ' numbered' : ''}`}
        onKeyDown={rove}
      >
        <thead>
          <tr>
            <td />
            {columns.map((name, j) => (
              <th key={name} scope="col" title={name ?? undefined}>
                <span>{name === null ? '(none)' : numbered ? j + 1 : name}</span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {labels.map((label, i) => {
            const total = counts[i]?.reduce((sum, count) => sum + count, 0) ?? 0;
            return (
              <tr key={label}>
                <th scope="row">
                  <Breakable text={numbered ? `${i + 1}. ${label}` : label} />
                </th>
                {columns.map((prediction, j) => {
                  const count = counts[i]?.[j] ?? 0;
                  const { href, 'aria-current': chosen } = link(label, prediction);
                  return (
                    <td key={prediction}>
                      {count > 0 && (
                        <a
                          href={href}
                          aria-current={chosen}
                          class={i === j ? 'hit' : 'miss'}
                          style={{ '--share': `${Math.round(14 + (40 * count) / total)}%` }}
                          tabIndex={i * columns.length + j === first ? 0 : -1}
                          aria-label={`${counted(count, 'row')} of ${label} as ${prediction ?? 'no class'}`}
                        >
                          {figure(count)}
                        </a>
                      )}
                    </td>
                  );
                })}
              </tr>
            );
          })}
        </tbody>
      </table>
    </Scroll>
  );
}

function mistakesIn({ labels, counts }: Scores['confusion']): Mistake[] {
  return labels
    .flatMap((truth, i) =>
      (counts[i] ?? []).flatMap((count, j) =>
        count > 0 && i !== j ? { truth, prediction: labels[j] ?? null, count } : [],
      ),
    )
    .sort((a, b) => b.count - a.count)
    .slice(0, MOST.mistakes);
}

interface Props {
  classes?: ClassScores[];
  confusion?: Scores['confusion'];
  mistakes?: Mistake[];
  fields?: { field: string; accuracy: number }[];
  metric?: Measure;
}

/** Each count is a link to its rows. Too many classes for a matrix get a list of the commonest mistakes. */
export function ClassDetail({ classes, confusion, mistakes, fields, metric }: Props) {
  const link = useRowsLink();
  if (fields) {
    return (
      <Section title="Fields">
        <Table
          head={['Field', 'Right']}
          cards={false}
          rows={fields.map(({ field, accuracy }) => [field, percent(accuracy)])}
        />
      </Section>
    );
  }
  if (!classes) return null;
  const [title, noun] =
    metric === 'micro-f1'
      ? ['Tags', 'Tag']
      : metric === 'quadratic-kappa'
        ? ['Grades', 'Grade']
        : ['Classes', 'Class'];
  const commonest = confusion ? mistakesIn(confusion) : (mistakes ?? []);
  const many = classes.length > MOST.classes;
  return (
    <div class="columns">
      {confusion && confusion.labels.length <= MOST.classes ? (
        <Section title="Confusion" aside="Labels down, predictions across. A count opens its rows.">
          <Matrix {...confusion} />
        </Section>
      ) : (
        commonest.length > 0 && (
          <Section title="Commonest mistakes" aside="A count opens its rows.">
            <Table
              head={['Label', 'Prediction', 'Rows']}
              words={2}
              tall
              rows={commonest.map(({ truth, prediction, count }) => [
                truth,
                prediction ?? '(none)',
                <a key="rows" {...link(truth, prediction)}>
                  {figure(count)}
                </a>,
              ])}
            />
          </Section>
        )
      )}
      <Section title={title} aside={many && `All ${classes.length}, the lowest F1 first.`}>
        <Table
          head={[noun, 'Precision', 'Recall', 'F1', 'Rows']}
          cards={classes.some(({ label }) => label.length > MOST.nameLength)}
          tall
          rows={(many
            ? classes.toSorted((a, b) => Number(b.support > 0) - Number(a.support > 0) || a.f1 - b.f1)
            : classes
          ).map((c) => [c.label, ...[c.precision, c.recall, c.f1].map(percent), figure(c.support)])}
        />
      </Section>
    </div>
  );
}
