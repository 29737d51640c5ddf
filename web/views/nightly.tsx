import type { Night } from '../../lib/features/nightly/night.ts';
import type { ScheduleReport } from '../../lib/features/nightly/schedules.ts';
import { formatUsd } from '../../lib/models/cost.ts';
import { score } from '../../lib/text/format.ts';
import { runPath, useAddress } from '../address.ts';
import { api } from '../api.ts';
import { When } from '../parts/marks.tsx';
import { Figures, Page, Section } from '../parts/page.tsx';
import { Await, Empty, Failure, Notice } from '../parts/states.tsx';
import { Table } from '../parts/table.tsx';
import { useAction, useLoad } from '../use-load.ts';
import { GateView } from './experiment/flips.tsx';
import { isUnderWay, NightBadge, scoresOf } from './schedules.tsx';
import { Trend } from './trend.tsx';

function Verdict({ runId }: { runId: string }) {
  const report = useLoad([runId], () => api.get(runId));
  return (
    <Await of={report} what="Loading the night">
      {({ result }) => result.kind === 'experiment' && result.gate && <GateView gate={result.gate} />}
    </Await>
  );
}

function NightView({ night, isBaseline, reload }: { night: Night; isBaseline: boolean; reload(): void }) {
  const { schedule, runId, status, gate, error } = night;
  const pin = useAction();
  const aside = (
    <>
      <When at={night.time} />
      {status !== 'starting' && status !== 'not-started' && <a href={runPath(runId)}>Open the run</a>}
      {gate && !isBaseline && (
        <button
          type="button"
          disabled={pin.busy}
          onClick={() => pin.act(() => api.pinBaseline(schedule, runId).then(reload))}
        >
          Make it the baseline
        </button>
      )}
    </>
  );
  return (
    <Section title={isBaseline ? 'The baseline night' : 'This night'} aside={aside}>
      {pin.error !== undefined && <Failure error={pin.error} />}
      {error && <Notice tone="bad">{error.message}</Notice>}
      {gate ? <Verdict runId={runId} /> : !error && <Empty title="This night has no verdict" />}
    </Section>
  );
}

function Nights({ schedule: { nights, baseline }, reload }: { schedule: ScheduleReport; reload(): void }) {
  const { query, hrefWith } = useAddress();
  const chosen = nights.find(({ runId }) => runId === query.night) ?? nights[0];
  if (!chosen) return <Empty title="No night has run yet" />;
  const cells = new Map(
    nights.flatMap((night) =>
      night.cells.filter((cell) => cell.score !== null).map(({ id, title }) => [id, title]),
    ),
  );
  const rows = nights.map((night) => [
    <a key={night.runId} href={hrefWith({ night: night.runId })} aria-current={night === chosen}>
      <When at={night.time} />
    </a>,
    <NightBadge key="verdict" night={night} />,
    scoresOf(night),
    night.runId === baseline?.runId
      ? 'this night'
      : night.cells.map((cell) => score(cell.baseline)).join(', ') || '-',
  ]);
  return (
    <>
      <div class="columns">
        {[...cells].map(([id, title]) => (
          <Section key={id} title={`Score: ${title}`} aside="The dashed line is the baseline.">
            <Trend nights={nights.toReversed()} cell={id} chosen={chosen.runId} />
          </Section>
        ))}
        <Section title="Nights" area="nights">
          <Table head={['Night', 'Verdict', 'Score', 'Baseline']} words={2} rows={rows} cards />
        </Section>
      </div>
      <NightView
        key={chosen.runId}
        night={chosen}
        isBaseline={chosen.runId === baseline?.runId}
        reload={reload}
      />
    </>
  );
}

export function Nightly({ name }: { name: string }) {
  const loaded = useLoad(
    [name],
    () => api.getSchedule(name),
    ({ lastNight }) => isUnderWay(lastNight),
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
        {(schedule) => <Nights schedule={schedule} reload={loaded.reload} />}
      </Await>
    </Page>
  );
}
