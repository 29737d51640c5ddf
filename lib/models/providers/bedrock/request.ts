import type { ConverseCommandInput } from '@aws-sdk/client-bedrock-runtime';
import type { ChatRequest, Message } from '../../chat.ts';
import { sizeOf } from '../../cost.ts';
import type { Model } from '../../model.ts';
import { effortFields } from './profile.ts';

/** The parts that a request can do without, and how Bedrock names each when a model refuses it. */
const OPTIONAL = {
  'cache points': /prompt caching|cachePoint/i,
  'structured output':
    /output_?config\.(text)?format|outputConfig|textFormat|response_format|json_?schema|structured output/i,
  'a system message': /system (message|prompt)/i,
  'the flex tier': /service[_ ]?tier/i,
  'a temperature': /temperature/i,
  'a reasoning effort': /reasoning|thinking|effort/i,
};
type Optional = keyof typeof OPTIONAL;

/** What a model has turned out not to take. */
export interface Refused {
  parts: Set<Optional>;
  /** Its own limit on the output cap. */
  mostTokens?: number;
}

/** Bedrock refuses a schema that has these. Whoever reads the reply checks them. */
const BOUNDS = /^((exclusiveM|m)(in|ax)imum|multipleOf|(min|max)(Length|Items))$/;
const withoutBounds = (key: string, value: unknown) =>
  typeof value === 'number' && BOUNDS.test(key) ? undefined : value;

type Block = { text: string } | { cachePoint: { type: 'default' } };

/** Converse takes the system's text apart, refuses blank text, and wants the two roles to alternate. */
function conversation(messages: Message[], cachesFirst: boolean, takesSystem: boolean) {
  const system: Block[] = [];
  const turns: { role: 'user' | 'assistant'; content: Block[] }[] = [];
  for (const [i, message] of messages.entries()) {
    const blocks: Block[] = [{ text: message.content.trim() ? message.content : '…' }];
    if (i === 0 && cachesFirst) blocks.push({ cachePoint: { type: 'default' } });
    const role = message.role === 'assistant' ? 'assistant' : 'user';
    const last = turns.at(-1);
    if (message.role === 'system' && takesSystem && !last) system.push(...blocks);
    else if (last?.role === role) last.content.push(...blocks);
    else turns.push({ role, content: blocks });
  }
  return { system: system.length > 0 ? system : undefined, messages: turns };
}

/** The input of Converse, and the optional parts that it has. */
export function converseInput({ id, profile, flex }: Model, request: ChatRequest, refused: Refused) {
  const { messages, schema, maxOutputTokens, temperature } = request;
  const { takesTemperature, reasoningEffort: effort = '', cachesFrom = Infinity } = profile;
  // Only the system message is the same for every row. A point after too few tokens is ignored, and costs nothing.
  const isCached = (sizeOf(messages).fixedBytes ?? 0) >= 2 * cachesFrom;
  const parts: Optional[] = [];
  const has = (part: Optional, wanted: unknown) =>
    Boolean(wanted && !refused.parts.has(part) && parts.push(part));
  const jsonSchema = { name: 'reply', schema: JSON.stringify(schema, withoutBounds) };
  const input: ConverseCommandInput = {
    modelId: id,
    ...conversation(
      messages,
      has('cache points', isCached),
      has('a system message', messages[0]?.role === 'system'),
    ),
    inferenceConfig: {
      maxTokens: Math.min(maxOutputTokens, refused.mostTokens ?? Infinity),
      ...(has('a temperature', takesTemperature) && { temperature }),
    },
    ...(has('the flex tier', flex) && { serviceTier: { type: 'flex' } }),
    ...(has('structured output', schema) && {
      outputConfig: { textFormat: { type: 'json_schema', structure: { jsonSchema } } },
    }),
    ...(has('a reasoning effort', effort) && {
      additionalModelRequestFields: effortFields(id, effort),
    }),
  };
  return { input, parts };
}

/** If an error says that the model refuses something that can be changed, notes it and says what will change. */
export function learn(refused: Refused, sent: ReturnType<typeof converseInput>, said: string) {
  const most = Number(/tokens you requested exceeds? the model limit of (\d+)/i.exec(said)?.[1]);
  if (most < (sent.input.inferenceConfig?.maxTokens ?? 0)) {
    refused.mostTokens = most;
    return `writes at most ${most} tokens, so its requests go with that cap.`;
  }
  const part = sent.parts.find((name) => OPTIONAL[name].test(said));
  if (part) refused.parts.add(part);
  return part && `does not take ${part}, so its requests go without.`;
}
