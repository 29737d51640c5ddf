import type { GraphNode, GraphQuery } from '../../../lib/features/script/inspect-graph.ts';
import type { NodeCall } from '../../../lib/features/script/inspect-node.ts';
import { formatUsd } from '../../../lib/models/cost.ts';
import { duration } from '../../../lib/text/format.ts';
import { counted, figure } from '../../../lib/text/layout.ts';
import { useAddress } from '../../address.ts';
import { api } from '../../api.ts';
import { Pager } from '../../parts/answers.tsx';
import { Badge } from '../../parts/marks.tsx';
import { Quoted, Section } from '../../parts/page.tsx';
import { Await, Notice } from '../../parts/states.tsx';
import { useLoad } from '../../use-load.ts';

const TONES = { waiting: 'plain', running: 'busy', done: 'good', failed: 'bad', skipped: 'plain' } as const;
const WHY: Partial<Record<GraphNode['state'], string>> = {
  waiting: 'This node has not run.',
  skipped: 'A node that it depends on failed, or its branch was not taken, so this one did not run.',
};

function Call({ call, name }: { call: NodeCall; name: string }) {
  const { prompt, reply, error, ms, usd, tokens, reused, repeated } = call;
  return (
    <div class="call">
      <Quoted name={`Prompt${name}`} text={prompt} code />
      {reply !== null && <Quoted name={`Reply${name}`} text={reply} code />}
      <p class="facts small">
        {reply === null && <span class={error && 'bad'}>{error ?? 'No reply yet.'}</span>}
        {ms !== undefined && <span>{duration(ms)}</span>}
        {usd !== undefined && <span>{formatUsd(usd)}</span>}
        {tokens && (
          <span>
            {figure(tokens.input)} tokens in, {figure(tokens.output)} out
          </span>
        )}
        {repeated && <Badge tone="good">the same as an earlier call, at no cost</Badge>}
        {reused && <Badge tone="good">reused from another run, at no cost</Badge>}
      </p>
    </div>
  );
}

export function NodeView({ runId, node, query }: { runId: string; node: GraphNode; query: GraphQuery }) {
  const { step, operation, state, ms } = node;
  const { calls: after } = useAddress().query;
  const asked = { ...query, after };
  const detail = useLoad(
    [runId, step, asked, state],
    () => api.node(runId, step, asked),
    state === 'running',
  );
  const each = operation === 'EACH';
  return (
    <Section
      title={`Node (${step})`}
      aside={
        <>
          {ms !== null && <span>{duration(ms)}</span>}
          {each && detail.data && <span>{counted(detail.data.totalCalls, 'call')}</span>}
          <Badge tone={TONES[state]}>{state}</Badge>
        </>
      }
    >
      <Await of={detail} what="Loading the node">
        {({ output, error, calls, next }) => (
          <div class="card">
            {error && <Notice tone="bad">{error}</Notice>}
            {WHY[state] && <p class="quiet">{WHY[state]}</p>}
            {operation !== 'LLM' && output !== null && (
              <Quoted
                name={each ? 'Output' : `Output of ${operation}, which calls no model`}
                text={output}
                code
              />
            )}
            {calls.map((call, i) => (
              <Call key={i} call={call} name={each ? ` ${Number(after ?? 0) + i + 1}` : ''} />
            ))}
            <Pager next={next} name="calls" />
          </div>
        )}
      </Await>
    </Section>
  );
}
