/** Spans for OpenTelemetry. Nothing of it is loaded unless the program has an SDK, or `OTEL_*` variables ask for it. */
import { AsyncLocalStorage } from 'node:async_hooks';
import type { Attributes, Span, SpanContext } from '@opentelemetry/api';

export type { Attributes, Span };

/** Enough of a span for another process to put its own below it. */
export type Parent = Pick<SpanContext, 'traceId' | 'spanId' | 'traceFlags'>;

interface Options {
  attributes: Attributes;
  /** Default: the span that this code runs in. */
  parent?: Parent;
  /** It is a call to another service. */
  isClient?: boolean;
}

const current = new AsyncLocalStorage<Span>();
let own: ReturnType<typeof startOwn> | undefined;

/** OpenTelemetry's API keeps a program's SDK under this name, whichever copy of the API registered it. */
const hasSdk = (): boolean => Boolean(Reflect.get(globalThis, Symbol.for('opentelemetry.js.api.1'))?.trace);

function isAskedFor({ env } = process): boolean {
  const exporter = env.OTEL_TRACES_EXPORTER;
  const endpoint = env.OTEL_EXPORTER_OTLP_TRACES_ENDPOINT || env.OTEL_EXPORTER_OTLP_ENDPOINT;
  return (
    (exporter ? exporter.includes('otlp') : Boolean(endpoint)) &&
    env.OTEL_SDK_DISABLED?.toLowerCase() !== 'true'
  );
}

/** Reading a variable is slow beside a call to a fake model, so they are read once. */
const asked = isAskedFor();

export const isTracing = (): boolean => asked || hasSdk();

async function startOwn() {
  const provider = await (await import('./exporter.ts')).providerFromEnv();
  process.once('beforeExit', flushSpans);
  return provider;
}

export async function startSpan(name: string, { attributes, parent, isClient }: Options): Promise<Span> {
  const { context, SpanKind, trace } = await import('@opentelemetry/api');
  if (!hasSdk()) own ??= startOwn();
  const provider = hasSdk() ? trace : ((await own) ?? trace);
  const above = parent ?? current.getStore()?.spanContext();
  return provider
    .getTracer('thinksteps')
    .startSpan(
      name,
      { attributes, kind: isClient ? SpanKind.CLIENT : SpanKind.INTERNAL },
      above ? trace.setSpanContext(context.active(), above) : context.active(),
    );
}

/** Only the code of an error is recorded, since its message may quote a user's text. */
export function endSpan(span: Span, errorType?: string): void {
  const ERROR = 2;
  if (errorType) span.setAttribute('error.type', errorType).setStatus({ code: ERROR });
  span.end();
}

/** Does some work inside a span. `describe` is called only if spans are wanted. */
export function traced<T>(
  describe: () => [name: string, Options],
  work: (span?: Span) => Promise<T>,
): Promise<T> {
  if (!isTracing()) return work();
  return startSpan(...describe()).then(async (span) => {
    try {
      const result = await current.run(span, work, span);
      endSpan(span);
      return result;
    } catch (error) {
      endSpan(span, String(Object(error).code ?? Object(error).name));
      throw error;
    }
  });
}

/** Sends the spans that our own tracer holds. A collector that is down fails nothing. */
export async function flushSpans(): Promise<void> {
  await (await own)
    ?.forceFlush()
    .catch(() => process.emitWarning('The traces could not be sent to the collector.'));
}
