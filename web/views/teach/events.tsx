import { useMemo } from 'preact/hooks';
import type { RunSummary } from '../../../lib/client/read.ts';
import type { RunEvent } from '../../../lib/features/index.ts';
import type { TeachResult } from '../../../lib/features/teach/result.ts';
import { counted } from '../../../lib/text/layout.ts';
import { eventReader } from '../../api.ts';
import { Quoted, Section } from '../../parts/page.tsx';
import { Await, Empty } from '../../parts/states.tsx';
import { useLoad } from '../../use-load.ts';
import { type Round, RoundView, type Told } from './round.tsx';

/** A resumed run emits events again, so a repeated event replaces the earlier one. */
function chaptersOf(events: RunEvent[]): (Round | Told<'fresh-errors'>)[] {
  const chapters = new Map<number | string, Round | Told<'fresh-errors'>>();
  for (const event of events) {
    if (event.type === 'fresh-errors') chapters.set(`pass ${event.pass}`, event);
    if (event.type === 'example') chapters.set(event.example, { example: event, attempts: [] });
    const round = 'example' in event ? chapters.get(event.example) : undefined;
    if (!round || 'pass' in round) continue;
    if (event.type === 'attempt') round.attempts[event.attempt - 1] = event;
    if (event.type === 'disputed') round.disputed = event;
  }
  return [...chapters.values()];
}

export function Rounds({ run, result }: { run: RunSummary; result: TeachResult }) {
  const { subject, initialSteps, classesWithoutMiss, hardExamples } = result;
  const live = run.status === 'running';
  const read = useMemo(() => eventReader(run.runId), [run.runId]);
  const rounds = useLoad([run.runId], async () => chaptersOf(await read()), live);
  return (
    <Section
      title="Rounds"
      area={subject === 'script' ? 'scripted' : undefined}
      aside="In each, the teacher revises for a row that the student got wrong."
    >
      {initialSteps !== null && (
        <details class="round">
          <summary>
            <strong>Start</strong>
            <span class="clip">The initial {subject}</span>
          </summary>
          <Quoted name="Before any revision" text={initialSteps} code={subject === 'script'} />
        </details>
      )}
      <Await of={rounds} what="Loading the rounds">
        {(chapters) => {
          if (chapters.length === 0)
            return <Empty title={live ? 'Looking for hard examples' : 'There were no rounds'} />;
          const first = chapters.find((chapter) => 'attempts' in chapter && chapter.attempts.length > 0);
          return chapters.map((chapter) =>
            'pass' in chapter ? (
              <p key={`pass ${chapter.pass}`} class="caption pass">
                Pass {chapter.pass}: {counted(chapter.found, 'fresh error')}
              </p>
            ) : (
              <RoundView
                key={chapter.example.example}
                round={chapter}
                open={chapter === first}
                stage={
                  hardExamples[chapter.example.example]?.attempts !== undefined
                    ? 'over'
                    : live
                      ? 'under way'
                      : 'left'
                }
              />
            ),
          );
        }}
      </Await>
      {classesWithoutMiss.length > 0 && (
        <p class="quiet small">No miss, so no round: {classesWithoutMiss.join(', ')}.</p>
      )}
    </Section>
  );
}
