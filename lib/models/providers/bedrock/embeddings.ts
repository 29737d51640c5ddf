import { type BedrockRuntimeClient, InvokeModelCommand } from '@aws-sdk/client-bedrock-runtime';
import { z } from 'zod';
import type { ChatRequest, ChatResponse } from '../../chat.ts';
import type { Model } from '../../model.ts';
import { vectorsReply } from '../../vectors.ts';
import { isTitan } from './profile.ts';

const Vector = z.array(z.number());
const Vectors = z.array(Vector);

/** Titan's reply, and the two forms of Cohere's. */
const Embeddings = z.union([
  z.object({ embedding: Vector }).transform(({ embedding }) => [embedding]),
  z.object({ embeddings: Vectors }).transform(({ embeddings }) => embeddings),
  z.object({ embeddings: z.object({ float: Vectors }) }).transform(({ embeddings }) => embeddings.float),
]);

/** Converse has no embeddings, so each family gets its own body through InvokeModel. */
export async function embed(
  client: BedrockRuntimeClient,
  model: Model,
  request: ChatRequest,
  abortSignal: AbortSignal,
): Promise<ChatResponse> {
  const texts = request.messages.map(({ content }) => content);
  const body = isTitan(model.id)
    ? { inputText: texts[0] }
    : { texts, input_type: 'clustering', truncate: 'END' };
  const command = new InvokeModelCommand({
    modelId: model.id,
    contentType: 'application/json',
    body: JSON.stringify(body),
  });
  // Cohere's count is only in a header, which the SDK's output leaves out.
  let counted: string | undefined;
  command.middlewareStack.add(
    (next) => async (args) => {
      const result = await next(args);
      counted = (result.response as { headers: Record<string, string> }).headers[
        'x-amzn-bedrock-input-token-count'
      ];
      return result;
    },
    { step: 'deserialize' },
  );
  const reply = JSON.parse((await client.send(command, { abortSignal })).body.transformToString());
  const tokens = Number(counted ?? reply?.inputTextTokenCount);
  return vectorsReply(Embeddings.catch([]).parse(reply), tokens, model, request);
}
