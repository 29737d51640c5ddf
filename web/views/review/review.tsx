import type { Review } from '../../../lib/features/review/schemas.ts';
import { counted, figure, oneLine } from '../../../lib/text/layout.ts';
import { runPath, useAddress } from '../../address.ts';
import { api } from '../../api.ts';
import { Downloads } from '../../parts/downloads.tsx';
import { Bar } from '../../parts/marks.tsx';
import { Page, Section, Tabs } from '../../parts/page.tsx';
import { Await, Empty, Failure, Loading, Notice } from '../../parts/states.tsx';
import { useLoad } from '../../use-load.ts';
import { answerText } from './answer.tsx';
import { KeyButton } from './keys.tsx';
import { RowUnderReview } from './row.tsx';
import { TeachAgain } from './teach-again.tsx';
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
    <Empty title={all ? 'No row has an answer yet' : 'No row is in doubt'}>
      {!all &&
        'A row is in doubt if it has no answer, if the answer is not its label, or if the run measured confidence and found it low. Other answers can still be wrong.'}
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
      {review.running && (
        <Notice tone="warn">The run was still going when this page opened. Reload it for later rows.</Notice>
      )}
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
      <Section
        title="Your answers"
        aside="Each is stored as you give it, and replaces the model's in a download."
      >
        <div class="next-steps">
          {review.command !== 'teach' && <Downloads runId={runId} file="rows" />}
          {done === 0 && <span class="quiet small">None yet.</span>}
          {done > 0 && <Downloads runId={runId} file="corrections" />}
        </div>
      </Section>
      <TeachAgain runId={runId} review={review} reviewed={done} />
    </>
  );
}

export function ReviewPage({ runId }: { runId: string }) {
  const { query, hrefWith } = useAddress();
  const all = query.rows === 'all';
  // Read once and not kept current, since rows must not change places under a key.
  const loaded = useLoad([runId, all], () => api.review(runId, { rows: all ? 'all' : undefined }));
  const review = loaded.data;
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
      <Await of={loaded} what="Finding the rows that need a person">
        {(review) => <Reviewing runId={runId} review={review} all={all} />}
      </Await>
    </Page>
  );
}
