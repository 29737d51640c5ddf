import { useMemo } from 'preact/hooks';
import type { RunSummary } from '../../../lib/client/read.ts';
import type { ScriptGraph } from '../../../lib/features/script/inspect-graph.ts';
import { counted } from '../../../lib/text/layout.ts';
import { useAddress } from '../../address.ts';
import { api, eventReader } from '../../api.ts';
import { Quoted, Revealed, Scroll, Section, Tabs } from '../../parts/page.tsx';
import { Await, Empty, Notice } from '../../parts/states.tsx';
import { rove } from '../../rove.ts';
import { useLoad } from '../../use-load.ts';
import { formPath } from '../new-run/draft.ts';
import { type Chosen, GraphView, useCentred } from './graph.tsx';
import { NodeView } from './node.tsx';

export const EditAndRun = ({ runId, revision = 0 }: { runId: string; revision?: number }) => (
  <a class="button" href={formPath('script run', { from: runId, revision: `${revision}` })}>
    Edit and run again
  </a>
);

function Listing({ graph: { script, nodes }, step }: Chosen) {
  const { hrefWith } = useAddress();
  const box = useCentred(step);
  const byLine = new Map(nodes.map((node) => [node.line, node]));
  const lines = script?.trimEnd().split(/\r\n?|\n/) ?? [];
  // Only a fence around the whole script is hidden. Any other may be part of a prompt.
  const isWrapping = (text: string, i: number) =>
    /^```\w*$/.test(text) && (i === 0 || i === lines.length - 1);
  return (
    <div class="listing code" ref={box} tabIndex={nodes.length === 0 ? 0 : undefined}>
      <nav aria-label="Lines of the script" onKeyDown={rove}>
        {lines.map((text, i) => {
          const node = byLine.get(i + 1);
          if (!node) return !isWrapping(text, i) && <div key={i}>{text}</div>;
          return (
            <a
              key={i}
              href={hrefWith({ node: node.step, calls: null })}
              class={node.state}
              aria-current={node.step === step}
              tabIndex={node.step === (step ?? nodes[0]?.step) ? 0 : -1}
            >
              {text}
            </a>
          );
        })}
      </nav>
    </div>
  );
}

function Plan({ run: { runId, status } }: { run: RunSummary }) {
  const read = useMemo(() => eventReader(runId), [runId]);
  const events = useLoad([runId], read, status === 'running').data;
  const plan = events?.find((event) => event.type === 'plan')?.plan;
  return plan ? (
    <Section title="Plan" aside="What the planner wrote before the script.">
      <Scroll look="card text steps">{plan.trim()}</Scroll>
    </Section>
  ) : null;
}

function Workbench({ run, graph }: { run: RunSummary; graph: ScriptGraph }) {
  const { query, hrefWith } = useAddress();
  const { nodes, revision, revisions, fault } = graph;
  const node =
    nodes.find(({ step }) => `${step}` === query.node) ?? nodes.find(({ state }) => state === 'failed');
  const tabs = Array.from({ length: revisions }, (_, i) => ({
    name: i === 0 ? 'First script' : `Repair ${i}`,
    href: hrefWith({ revision: i, node: null, calls: null }),
    on: i === revision,
  }));
  const edit = (
    <>
      {query.row && (
        <a class="button" href={formPath('script run', { from: run.runId, row: query.row })}>
          Edit and run on this row
        </a>
      )}
      <EditAndRun runId={run.runId} revision={revision} />
    </>
  );
  const legend = (
    <>
      <span>{counted(nodes.length, 'node')}</span>
      <span class="legend">critical path</span>
    </>
  );
  return (
    <>
      {revisions > 1 && <Tabs name="Revisions" tabs={tabs} />}
      {fault && fault !== run.error?.message && <Notice tone="warn">{fault}</Notice>}
      <div class="workbench">
        <Section title="Script" aside={edit} area="at-script">
          <Listing graph={graph} step={node?.step} />
        </Section>
        <Section title="Graph" aside={nodes.length > 0 && legend} area="at-graph">
          {nodes.length > 0 ? (
            <GraphView graph={graph} step={node?.step} />
          ) : (
            <Empty title="This script does not parse, so it has no graph" />
          )}
        </Section>
        <Revealed when={`${query.node}`} area="at-node">
          {node && <NodeView runId={run.runId} node={node} query={{ revision, row: query.row }} />}
          {!node && nodes.length > 0 && (
            <Empty title="Choose a node">It shows its prompt, reply, time and cost.</Empty>
          )}
        </Revealed>
      </div>
    </>
  );
}

/** A script's run on one input: a solve, a script run, or one row of a file. */
export function ScriptView({ run, answer }: { run: RunSummary; answer?: string | null }) {
  const { query, hrefWith } = useAddress();
  const live = run.status === 'running';
  const asked = { revision: query.revision ? Number(query.revision) : undefined, row: query.row };
  const loaded = useLoad([run.runId, asked], () => api.graph(run.runId, asked), live);
  return (
    <Await of={loaded} what="Loading the graph">
      {(graph) => (
        <>
          {query.row && (
            <p>
              <a href={hrefWith({ row: null, node: null, calls: null })}>← All rows</a>
            </p>
          )}
          <div class="columns tight">
            {Object.entries(graph.inputs).map(([name, text]) => (
              <Quoted key={name} name={run.command === 'solve' ? 'Query' : `{(${name})}`} text={text} />
            ))}
            {typeof answer === 'string' && <Quoted name="Answer" text={answer.trim()} />}
          </div>
          {graph.script === null ? (
            <Empty title={live ? 'The planner is writing a script' : 'The planner wrote no script'} />
          ) : (
            <Workbench run={run} graph={graph} />
          )}
          {run.command === 'solve' && <Plan run={run} />}
        </>
      )}
    </Await>
  );
}
