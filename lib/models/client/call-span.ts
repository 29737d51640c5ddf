/** A request to a model as a span, by OpenTelemetry's conventions for generative AI. */
import { type Attributes, traced } from '../../tracing/spans.ts';
import type { ChatRequest, ChatResponse, Message } from '../chat.ts';
import { costOf, toUsd } from '../cost.ts';
import type { Model, Role } from '../model.ts';

/** The providers that the conventions call by another name. */
const PROVIDER_NAMES: Record<string, string> = {
  bedrock: 'aws.bedrock',
  azure: 'azure.ai.openai',
  gemini: 'gcp.gemini',
  xai: 'x_ai',
};

const withText = () =>
  /^(?:true|span)/i.test(process.env.OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT ?? '');
const partsOf = ({ role, content }: Message) => ({ role, parts: [{ type: 'text', content }] });

function requestAttributes({ id, endpoint, profile }: Model, role: Role, request: ChatRequest): Attributes {
  const { provider = 'openai', baseUrl } = endpoint;
  const url = URL.canParse(baseUrl) ? new URL(baseUrl) : undefined;
  return {
    'gen_ai.operation.name': profile.embeds ? 'embeddings' : 'chat',
    'gen_ai.provider.name': PROVIDER_NAMES[provider] ?? provider,
    'gen_ai.request.model': id,
    'server.address': url?.hostname,
    'server.port': url && Number(url.port || (url.protocol === 'http:' ? 80 : 443)),
    'thinksteps.role': role,
    ...(!profile.embeds && {
      'gen_ai.request.max_tokens': request.maxOutputTokens,
      'gen_ai.request.temperature': profile.takesTemperature ? request.temperature : undefined,
      'gen_ai.output.type': request.schema ? 'json' : 'text',
      'gen_ai.input.messages': withText() ? JSON.stringify(request.messages.map(partsOf)) : undefined,
    }),
  };
}

function responseAttributes({ price, profile }: Model, { text, cutOff, usage }: ChatResponse): Attributes {
  const finish = cutOff ? 'length' : 'stop';
  const output = { ...partsOf({ role: 'assistant', content: text }), finish_reason: finish };
  return {
    'gen_ai.usage.input_tokens': usage?.input,
    'thinksteps.cost_usd': usage && toUsd(costOf(price, usage)),
    ...(!profile.embeds && {
      'gen_ai.response.finish_reasons': [finish],
      'gen_ai.usage.output_tokens': usage?.output,
      'gen_ai.usage.cache_read.input_tokens': usage?.cachedInput,
      'gen_ai.usage.cache_write.input_tokens': usage?.cacheWrite,
      'gen_ai.usage.reasoning.output_tokens': usage?.reasoning,
      'gen_ai.output.messages': withText() ? JSON.stringify([output]) : undefined,
    }),
  };
}

export function inCallSpan(
  { model, role, request }: { model: Model; role: Role; request: ChatRequest },
  send: () => Promise<ChatResponse>,
): Promise<ChatResponse> {
  return traced(
    () => {
      const attributes = requestAttributes(model, role, request);
      return [`${attributes['gen_ai.operation.name']} ${model.id}`, { attributes, isClient: true }];
    },
    async (span) => {
      const response = await send();
      span?.setAttributes(responseAttributes(model, response));
      return response;
    },
  );
}
