import type { Night } from '../../lib/features/nightly/night.ts';
import type { Baseline } from '../../lib/features/nightly/record.ts';
import type { ScheduleReport } from '../../lib/features/nightly/schedules.ts';
import { nightScore } from '../../lib/features/nightly/verdict.ts';
import { formatUsd } from '../../lib/models/cost.ts';
import { score } from '../../lib/text/format.ts';
import { runPath, useAddress } from '../address.ts';
import { api } from '../api.ts';
import { Badge, When } from '../parts/marks.tsx';
import { Figures, Page, Section } from '../parts/page.tsx';
import { Await, Empty, Failure, Notice } from '../parts/states.tsx';
import { Table } from '../parts/table.tsx';
import { useAction, useLoad } from '../use-load.ts';
import { GateView } from './experiment/flips.tsx';
import { isUnderWay, NightBadge, scoresOf } from './schedules.tsx';
import { Trend } from './trend.tsx';

const PINNED_BY: Record<Baseline['by'], string> = {
  file: "named by the experiment's file",
  'first-night': 'the first night that passed',
  hand: 'pinned by hand',
};

function BaselineLine({ baseline, nights }: ScheduleReport) {
  if (!baseline) return <p class="quiet">No baseline yet. The first night that passes becomes it.</p>;
  const night = nights.find(({ runId }) => runId === baseline.runId);
  return (
    <p>
      Baseline:{' '}
      <a href={runPath(baseline.runId)}>
        {night ? (
          <>
            the night of <When at={night.time} />
          </>
        ) : (
          `run ${baseline.runId}`
        )}
      </a>
      , {PINNED_BY[baseline.by]}.
    </p>
  );
}

function Verdict({ runId, gate }: { runId: string; gate: NonNullable<Night['gate']> }) {
  const report = useLoad([runId], () => api.get(runId), false);
  // The night's message outlives a run that has been deleted.
  if (report.error !== undefined && !report.data)
    return (
      <>
        <p class="text">{gate.message}</p>
        <Failure error={report.error} retry={report.reload} />
      </>
    );
  return (
    <Await of={report} what="Loading the night">
      {({ result }) =>
        result.kind === 'experiment' && result.gate && <GateView runId={runId} gate={result.gate} />
      }
    </Await>
  );
}

function NightView({ night, isBaseline }: { night: Night; isBaseline: boolean }) {
  const { schedule, runId, status, outcome, gate, error } = night;
  const pin = useAction();
  const aside = (
    <>
      <When at={night.time} />
      {status !== 'starting' && status !== 'not-started' && <a href={runPath(runId)}>Open the run</a>}
      {gate && !isBaseline && outcome !== 'outage' && (
        <button
          type="button"
          disabled={pin.busy}
          onClick={() => pin.act(() => api.pinBaseline(schedule, runId))}
        >
          Make it the baseline
        </button>
      )}
    </>
  );
  return (
    <Section title={isBaseline ? 'The baseline night' : 'This night'} aside={aside}>
      {pin.error !== undefined && <Failure error={pin.error} />}
      {error && (
        <Notice tone={outcome === 'outage' || status === 'cancelled' ? 'warn' : 'bad'}>
          {error.message}
        </Notice>
      )}
      {gate && <Verdict runId={runId} gate={gate} />}
      {!gate && !error && (
        <Empty title={isUnderWay(night) ? 'This night is under way' : 'This night has no verdict'} />
      )}
    </Section>
  );
}

function Nights({ nights, baseline }: ScheduleReport) {
  const { query, hrefWith } = useAddress();
  const chosen = nights.find(({ runId }) => runId === query.night) ?? nights[0];
  if (!chosen) return <Empty title="No night has run yet" />;
  const all = nights.flatMap((night) => night.cells);
  const scored = new Set(all.filter((cell) => cell.score !== null && !cell.outage).map(({ id }) => id));
  const cells = new Map(all.filter(({ id }) => scored.has(id)).map(({ id, title }) => [id, title]));
  const rows = nights.map((night) => [
    <a key={night.runId} href={hrefWith({ night: night.runId })} aria-current={night === chosen}>
      <When at={night.time} />
    </a>,
    <span key="verdict" class="badges">
      <NightBadge night={night} />
      {night.runId === baseline?.runId && <Badge tone="busy">baseline</Badge>}
    </span>,
    scoresOf(night),
  ]);
  const standing = (id: string) => {
    const cell = chosen.cells.find((one) => one.id === id);
    const against =
      cell?.baseline === null || cell?.outage ? '' : ` against ${score(cell?.baseline ?? null)}`;
    return (
      cell && (
        <span
          class={cell.outage ? 'warn' : cell.passed ? undefined : 'bad'}
        >{`${nightScore(cell)}${against}`}</span>
      )
    );
  };
  return (
    <>
      <div class="columns">
        <Section title="Nights" area="nights">
          <Table head={['Night', 'Verdict', 'Score']} words={3} rows={rows} tall cards />
        </Section>
        {[...cells].map(([id, title]) => (
          <Section key={id} title={`Score: ${title}`} aside={standing(id)}>
            <Trend nights={nights.toReversed()} cell={id} chosen={chosen.runId} />
          </Section>
        ))}
      </div>
      {cells.size > 0 && (
        <p class="quiet small">
          A dashed line is the baseline, and a red point failed the gate. An upright dotted line is a night
          with no score, as in an outage.
        </p>
      )}
      <NightView key={chosen.runId} night={chosen} isBaseline={chosen.runId === baseline?.runId} />
    </>
  );
}

export function Nightly({ name }: { name: string }) {
  const loaded = useLoad(
    [name],
    () => api.getSchedule(name),
    ({ nights }) => nights.some(isUnderWay),
  );
  const { data } = loaded;
  return (
    <Page
      title={name}
      aside={data?.lastNight && <NightBadge night={data.lastNight} />}
      actions={
        data && (
          <Figures
            of={[
              ['Schedule', `${data.cron} ${data.timeZone}`],
              ['Next', data.nextTime && <When key="next" at={data.nextTime} />],
              ['A night', `about ${formatUsd(data.likelyUsd)}`],
            ]}
          />
        )
      }
    >
      <Await of={loaded} what="Loading the nights">
        {(schedule) => (
          <>
            <BaselineLine {...schedule} />
            <Nights {...schedule} />
          </>
        )}
      </Await>
    </Page>
  );
}
