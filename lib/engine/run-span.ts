/** Each execution of a run is a trace. Its record names the top span, so that any process can add to it. */
import { endSpan, flushSpans, isTracing, type Parent, type Span, startSpan } from '../tracing/spans.ts';

const open = new Map<string, Span>();

export async function startRunSpan(
  command: string,
  runId: string,
  epoch: number,
): Promise<Parent | undefined> {
  if (!isTracing()) return undefined;
  const attributes = {
    'gen_ai.operation.name': 'invoke_workflow',
    'gen_ai.workflow.name': command,
    'thinksteps.run.id': runId,
    'thinksteps.run.epoch': epoch,
  };
  const span = await startSpan(`invoke_workflow ${command}`, { attributes });
  open.set(`${runId} ${epoch}`, span);
  const { traceId, spanId, traceFlags } = span.spanContext();
  return { traceId, spanId, traceFlags };
}

/** Does nothing unless this process started the run. */
export function endRunSpan(runId: string, epoch: number, errorType?: string): void {
  const span = open.get(`${runId} ${epoch}`);
  open.delete(`${runId} ${epoch}`);
  if (span) endSpan(span, errorType);
}

/** For a Lambda that is about to be frozen. The span of a run that it started ends here, and its steps' go on. */
export async function closeSpans(): Promise<void> {
  for (const span of open.values()) endSpan(span);
  open.clear();
  await flushSpans();
}
