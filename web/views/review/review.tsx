import { useEffect, useState } from 'preact/hooks';
import type { Review } from '../../../lib/features/review/schemas.ts';
import { counted, figure, oneLine } from '../../../lib/text/layout.ts';
import { runPath, useAddress } from '../../address.ts';
import { api } from '../../api.ts';
import { Downloads } from '../../parts/downloads.tsx';
import { Bar } from '../../parts/marks.tsx';
import { Page, Section, Tabs } from '../../parts/page.tsx';
import { Empty, Failure, Loading } from '../../parts/states.tsx';
import { answerText } from './answer.tsx';
import { KeyButton } from './keys.tsx';
import { RowUnderReview } from './row.tsx';
import { useReview } from './use-review.ts';

interface EndProps {
  skipped: number;
  done: number;
  beyond: number;
  all: boolean;
  toSkipped(): void;
}

function End({ skipped, done, beyond, all, toSkipped }: EndProps) {
  if (skipped > 0)
    return (
      <Empty title={`You skipped ${counted(skipped, 'row')}`}>
        <KeyButton shortcut="Enter" onPress={toSkipped}>
          Go to the first
        </KeyButton>
      </Empty>
    );
  if (beyond > 0) return <Empty title={`${figure(beyond)} more rows wait`}>Reload the page for them.</Empty>;
  if (done > 0) return <Empty title="Nothing is left to review">Download the result, or teach again.</Empty>;
  return (
    <Empty title="No row needs a person">
      {!all && 'An answer is queued if it is missing, differs from its label, or has a low confidence.'}
    </Empty>
  );
}

function Reviewing({ runId, review, all }: { runId: string; review: Review; all: boolean }) {
  const { row, position, total, done, undoable, last, error, answer, move, undo, firstPending } = useReview(
    runId,
    review,
  );
  const said = last && (last.undone ? 'Undone.' : `Saved: ${oneLine(answerText(last.label), 40)}`);
  return (
    <>
      <div class="controls review-bar">
        <span class="gauge">
          {figure(done)} of {figure(total + review.beyond)} reviewed
          <Bar share={done / (total + review.beyond)} />
        </span>
        <p class="quiet clip" role="status">
          {said}
        </p>
        <div class="actions">
          <KeyButton shortcut="U" disabled={undoable === 0} onPress={undo}>
            Undo
          </KeyButton>
          <KeyButton shortcut="ArrowLeft" disabled={position <= 0} onPress={() => move(-1)}>
            Back
          </KeyButton>
          <KeyButton shortcut="ArrowRight" disabled={!row} onPress={() => move(1)}>
            Skip
          </KeyButton>
        </div>
      </div>
      {error !== undefined && <Failure error={error} retry={position < 0 ? firstPending : undefined} />}
      {position < 0 && error === undefined && <Loading what="Loading the first row" />}
      {row && (
        <RowUnderReview
          key={`${row.id} ${JSON.stringify(row.correction)}`}
          review={review}
          row={row}
          title={`Row ${figure(position + 1)} of ${figure(total)}`}
          onAnswer={answer}
        />
      )}
      {position === total && (
        <End skipped={total - done} done={done} beyond={review.beyond} all={all} toSkipped={firstPending} />
      )}
      <Section title="Your answers" aside="Each is stored as you give it.">
        <div class="next-steps">
          {review.command !== 'teach' && <Downloads runId={runId} file="rows" />}
          {done > 0 && <Downloads runId={runId} file="corrections" />}
        </div>
      </Section>
    </>
  );
}

/** The queue is read once, and not kept current as other views are: rows must not change places under a key. */
function Queue({ runId, all }: { runId: string; all: boolean }) {
  const { hrefWith } = useAddress();
  const [{ review, error }, setLoaded] = useState<{ review?: Review; error?: unknown }>({});
  const load = () =>
    void api.review(runId, { rows: all ? 'all' : undefined }).then(
      (review) => setLoaded({ review }),
      (error) => setLoaded({ error }),
    );
  useEffect(load, []);
  const tabs = [
    { name: 'Rows in doubt', href: hrefWith({ rows: null }), on: !all },
    { name: 'All rows', href: hrefWith({ rows: 'all' }), on: all },
  ];
  return (
    <Page
      title="Review"
      aside={
        <>
          <a href={runPath(runId)}>Back to the run</a>
          {review && <span class="text">{oneLine(review.task, 80)}</span>}
        </>
      }
      actions={review?.command === 'classify' && <Tabs name="Which rows" tabs={tabs} />}
    >
      {error !== undefined && <Failure error={error} retry={load} />}
      {review && <Reviewing runId={runId} review={review} all={all} />}
      {!review && error === undefined && <Loading what="Finding the rows that need a person" />}
    </Page>
  );
}

export function ReviewPage({ runId }: { runId: string }) {
  const all = useAddress().query.rows === 'all';
  return <Queue key={`${runId} ${all}`} runId={runId} all={all} />;
}
