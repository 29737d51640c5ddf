import type { Night } from '../../lib/features/nightly/night.ts';
import type { ScheduleSummary } from '../../lib/features/nightly/schedules.ts';
import { needsAlert, nightScore, verdictOf } from '../../lib/features/nightly/verdict.ts';
import { score } from '../../lib/text/format.ts';
import { counted } from '../../lib/text/layout.ts';
import { api } from '../api.ts';
import { Badge, type Tone, When } from '../parts/marks.tsx';
import { Page } from '../parts/page.tsx';
import { Await, Empty } from '../parts/states.tsx';
import { Table } from '../parts/table.tsx';
import { useLoad } from '../use-load.ts';

export const isUnderWay = (night?: Night): boolean =>
  night?.status === 'running' || night?.status === 'starting';

function toneOf(night: Night): Tone {
  if (night.outcome === 'outage' || night.outcome === 'failed_rows') return 'warn';
  if (needsAlert(night)) return 'bad';
  return isUnderWay(night) ? 'busy' : night.status === 'succeeded' ? 'good' : 'plain';
}

export const NightBadge = ({ night }: { night: Night }) => (
  <Badge tone={toneOf(night)}>{verdictOf(night)}</Badge>
);

/** One cell's score. Of several, the range of their scores and how many did not pass. */
export function scoresOf(night?: Night): string {
  const { cells = [] } = night ?? {};
  if (cells.length <= 1) return cells[0] ? nightScore(cells[0]) : '-';
  const judged = cells.filter(({ outage }) => !outage);
  const scores = judged.flatMap((cell) => cell.score ?? []);
  const ends = scores.length > 0 ? [Math.min(...scores), Math.max(...scores)] : [];
  const failed = judged.filter(({ passed }) => !passed).length;
  return [
    `${counted(cells.length, 'cell')}${ends.length > 0 ? `: ${[...new Set(ends.map(score))].join(' to ')}` : ''}`,
    failed > 0 && `${failed} failed`,
    judged.length < cells.length && `${cells.length - judged.length} not judged`,
  ]
    .filter(Boolean)
    .join('; ');
}

const rowOf = ({ name, cron, timeZone, lastNight, nextTime }: ScheduleSummary) => [
  <a key={name} class="run-link" href={`/nightly/${encodeURIComponent(name)}`}>
    <strong>{name}</strong>
    <span class="id">
      {cron} {timeZone}
    </span>
  </a>,
  lastNight ? <NightBadge key="night" night={lastNight} /> : 'None yet',
  scoresOf(lastNight),
  nextTime ? <When key="next" at={nextTime} /> : '-',
];

export function Schedules() {
  const list = useLoad([], api.listSchedules, ({ schedules }) =>
    schedules.some(({ lastNight }) => isUnderWay(lastNight)),
  );
  return (
    <Page title="Nightly" aside="Experiments that run on a schedule, and are compared with a baseline.">
      <Await of={list} what="Loading the schedules">
        {({ schedules }) =>
          schedules.length === 0 ? (
            <Empty title="No schedules yet">
              Add one with <code>thinksteps schedules add nightly.yaml</code>
            </Empty>
          ) : (
            <div class="runs">
              <Table
                head={['Schedule', 'Last night', 'Score', 'Next']}
                words={4}
                rows={schedules.map(rowOf)}
                cards
              />
            </div>
          )
        }
      </Await>
    </Page>
  );
}
