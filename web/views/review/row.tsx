import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Doubt, Review, ReviewRow } from '../../../lib/features/review/schemas.ts';
import type { Json } from '../../../lib/json.ts';
import { Badge } from '../../parts/marks.tsx';
import { Quoted, Scroll } from '../../parts/page.tsx';
import { Breakable } from '../../parts/text.tsx';
import { Answer, answerText } from './answer.tsx';

const DOUBTS: Record<Doubt, string> = {
  picked: 'picked',
  unanswered: 'no readable answer',
  unsure: 'unsure',
  disputed: 'possible label error',
  failed: 'failed',
};

function Similar({ rows }: { rows: ReviewRow['similar'] }) {
  if (rows.length === 0) return <p class="quiet small">No labelled row is like this one yet.</p>;
  return (
    <ul class="similar" aria-label="Similar labelled rows">
      {rows.map(({ text, label, reviewed }, i) => (
        <li key={i}>
          <details>
            <summary>
              <strong>
                <bdi>
                  <Breakable text={answerText(label)} />
                </bdi>
              </strong>{' '}
              {reviewed && <Badge>reviewed</Badge>}
              <span class="start text quiet">{text}</span>
            </summary>
            <div class="text">{text}</div>
          </details>
        </li>
      ))}
    </ul>
  );
}

interface Props {
  review: Review;
  row: ReviewRow;
  title: string;
  onAnswer(label: Json): void;
}

export function RowUnderReview({ review, row, title, onAnswer }: Props) {
  const { text, doubt, reasoning, error, similar, correction } = row;
  const heading = useRef<HTMLHeadingElement>(null);
  const takeFocus = () => heading.current?.focus({ preventScroll: true });
  // A screen reader then names the new row, and a narrow window shows its start.
  useLayoutEffect(() => {
    takeFocus();
    heading.current?.scrollIntoView({ block: 'nearest' });
  }, []);
  return (
    <div class="under-review">
      <div class="subject">
        <div class="facts">
          <h2 ref={heading} tabIndex={-1}>
            {title}
          </h2>
          {doubt && <Badge tone={doubt === 'picked' ? 'plain' : 'warn'}>{DOUBTS[doubt]}</Badge>}
          {correction !== undefined && <Badge tone="good">reviewed</Badge>}
        </div>
        <Scroll look="card text">{text || <span class="quiet">(empty)</span>}</Scroll>
      </div>
      <Answer review={review} row={row} onAnswer={onAnswer} onLeave={takeFocus} />
      <div class="evidence">
        {error && <Quoted name="Why it failed" text={error} />}
        {reasoning && (
          <Quoted
            name={
              review.command === 'teach' ? "The teacher's analysis, before it doubted the label" : 'Reasoning'
            }
            text={reasoning}
          />
        )}
        {!reasoning && !error && <p class="quiet small">This run kept no reasoning.</p>}
        {similar.length > 0 && <div class="caption">Similar labelled rows</div>}
        <Similar rows={similar} />
      </div>
    </div>
  );
}
