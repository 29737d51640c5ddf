import type { RunEvent } from '../../../lib/features/index.ts';
import type { Candidate } from '../../../lib/features/teach/loop/checking.ts';
import { counted, oneLine } from '../../../lib/text/layout.ts';
import { Badge, Judged, type Tone } from '../../parts/marks.tsx';
import { Quoted } from '../../parts/page.tsx';
import { Diff } from './diff.tsx';

export type Told<Type> = Extract<RunEvent, { type: Type }>;

export interface Round {
  example: Told<'example'>;
  attempts: Told<'attempt'>[];
  disputed?: Told<'disputed'>;
}

function checked({ score, dropped }: Candidate, earlier: number): string {
  if (score === undefined) return '';
  return dropped ? `dropped with ${score} right` : `${score} of ${counted(earlier, 'earlier example')} right`;
}

function Attempt({ attempt: event, many }: { attempt: Told<'attempt'>; many: boolean }) {
  const { attempt, reasoning, analysis, candidates, kept, before, rejected, example } = event;
  return (
    <div class="attempt">
      {many && <h3>Attempt {attempt}</h3>}
      <div class="columns tight">
        <Quoted name="The student's reasoning" text={reasoning} />
        <Quoted name="The teacher's analysis" text={analysis} />
      </div>
      {candidates.map((candidate, i) => (
        <details key={i} class="candidate" open={i === kept}>
          <summary>
            <strong>Candidate {i + 1}</strong>
            <span class={candidate.fixes ? 'good' : 'bad'}>
              {candidate.fixes ? '✓ fixes it' : '✗ does not fix it'}
            </span>
            <span class="quiet">{checked(candidate, example)}</span>
            {i === kept && <Badge tone="busy">kept</Badge>}
          </summary>
          {candidate.steps === before ? (
            <p class="quiet">Nothing changed.</p>
          ) : (
            <Diff before={before} after={candidate.steps} />
          )}
        </details>
      ))}
      {candidates.length === 0 && <p class="quiet">The teacher wrote nothing usable.</p>}
      {[...new Set(rejected)].map((fault) => (
        <p key={fault} class="text quiet small">
          A revision was rejected. {fault}
        </p>
      ))}
    </div>
  );
}

/** `left`: the run ended before this round did. */
type Stage = 'under way' | 'left' | 'over';

function endingOf({ example, attempts, disputed }: Round, stage: Stage): [Tone, string] {
  const last = attempts.at(-1);
  if (example.right) return ['plain', 'already right'];
  if (disputed) return ['warn', 'label disputed'];
  if (last?.candidates[last.kept ?? -1]?.fixes) return ['good', 'fixed'];
  if (stage === 'left') return ['plain', attempts.length === 0 ? 'not reached' : 'not finished'];
  return stage === 'under way' ? ['busy', 'revising'] : ['bad', 'not fixed'];
}

export function RoundView({ round, open, stage }: { round: Round; open: boolean; stage: Stage }) {
  const { example, attempts, disputed } = round;
  const [tone, ending] = endingOf(round, stage);
  return (
    <details class="round" open={open}>
      <summary>
        <strong>Round {example.example + 1}</strong>
        <bdi class="clip">{oneLine(example.text, 200)}</bdi>
        <Badge tone={tone}>{ending}</Badge>
      </summary>
      <Quoted name="Hard example" text={example.text} />
      <p class="facts">
        <span>
          Label: <bdi class="strong">{example.label}</bdi>
        </span>
        <span>
          Student: <Judged answer={example.prediction} right={example.right} />
        </span>
      </p>
      {attempts.map((attempt) => (
        <Attempt key={attempt.attempt} attempt={attempt} many={attempts.length > 1} />
      ))}
      {disputed && (
        <p class="warn">
          The teacher's own answer is <bdi>{disputed.teacher}</bdi>, so the label may be wrong. These
          revisions were undone.
        </p>
      )}
    </details>
  );
}
