/** A tracer of our own, set up by the usual `OTEL_*` variables. It is loaded only if they ask for one. */
import { detectResources, envDetector, resourceFromAttributes } from '@opentelemetry/resources';
import { BasicTracerProvider, BatchSpanProcessor } from '@opentelemetry/sdk-trace-base';

export async function providerFromEnv(): Promise<BasicTracerProvider> {
  const protocol = process.env.OTEL_EXPORTER_OTLP_TRACES_PROTOCOL ?? process.env.OTEL_EXPORTER_OTLP_PROTOCOL;
  if (protocol === 'grpc')
    process.emitWarning('thinksteps sends traces over HTTP, not gRPC. Give it the HTTP endpoint.');
  const { OTLPTraceExporter } = await (protocol === 'http/json'
    ? import('@opentelemetry/exporter-trace-otlp-http')
    : import('@opentelemetry/exporter-trace-otlp-proto'));
  return new BasicTracerProvider({
    resource: resourceFromAttributes({ 'service.name': 'thinksteps' }).merge(
      detectResources({ detectors: [envDetector] }),
    ),
    spanProcessors: [new BatchSpanProcessor(new OTLPTraceExporter())],
  });
}
