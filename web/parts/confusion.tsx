import type { Mistake } from '../../lib/stats/analysis-cell.ts';
import type { ClassScores, Scores } from '../../lib/stats/confusion.ts';
import { counted, figure, oneLine, percent } from '../../lib/text/layout.ts';
import { useAddress } from '../address.ts';
import { rove } from '../rove.ts';
import { Scroll, Section } from './page.tsx';
import { Table } from './table.tsx';

const MOST = { classes: 30, mistakes: 20 };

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
  return (
    <Scroll look="table">
      <table class={columns.length > 6 ? 'matrix wide' : 'matrix'} onKeyDown={rove}>
        <thead>
          <tr>
            <td />
            {columns.map((name) => (
              <th key={name} scope="col">
                <span>{oneLine(name ?? '(none)', 18)}</span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {labels.map((label, i) => {
            const total = counts[i]?.reduce((sum, count) => sum + count, 0) ?? 0;
            return (
              <tr key={label}>
                <th scope="row">{oneLine(label, 24)}</th>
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
}

/** Each count is a link to its rows. Too many classes for a matrix get a list of the commonest mistakes. */
export function ClassDetail({ classes, confusion, mistakes, fields }: Props) {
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
  return (
    <div class="columns">
      {confusion && confusion.labels.length <= MOST.classes ? (
        <Section title="Confusion" aside="Labels down, predictions across. A count opens its rows.">
          <Matrix {...confusion} />
        </Section>
      ) : (
        (confusion || mistakes) && (
          <Section title="Commonest mistakes" aside="A count opens its rows.">
            <Table
              head={['Label', 'Prediction', 'Rows']}
              words={2}
              rows={(confusion ? mistakesIn(confusion) : (mistakes ?? [])).map(
                ({ truth, prediction, count }) => [
                  truth,
                  prediction ?? '(none)',
                  <a key="rows" {...link(truth, prediction)}>
                    {figure(count)}
                  </a>,
                ],
              )}
            />
          </Section>
        )
      )}
      <Section title="Classes">
        <Table
          head={['Class', 'Precision', 'Recall', 'F1', 'Rows']}
          cards={false}
          rows={classes.map((c) => [
            c.label,
            ...[c.precision, c.recall, c.f1].map(percent),
            figure(c.support),
          ])}
        />
      </Section>
    </div>
  );
}
