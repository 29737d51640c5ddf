import { availableParallelism } from 'node:os';
import type { Llama } from 'node-llama-cpp';
import { InputError, messageOf, ThinkstepsError } from '../../../errors.ts';
import type { ChatRequest, ChatResponse } from '../../chat.ts';
import { modelFile, type OnProgress } from './cache.ts';
import { EMBEDDED_MODELS, type EmbeddedModelSpec, isEmbeddedModel } from './catalog.ts';
import { type Decoder, generate } from './generate.ts';
import { PIECE_TOKENS } from './reader.ts';
import { freeCoreGauge } from './threads.ts';

export interface EmbeddedModel {
  /** Calls take turns. One that is aborted rejects with the signal's reason. */
  chat(request: ChatRequest, signal?: AbortSignal): Promise<ChatResponse>;
  /** Rejects the calls that are left, and frees the model's memory. */
  close(): Promise<void>;
}

/** Loads a model into this process. `onProgress` is called only if it has to be downloaded first. */
export async function openEmbeddedModel(
  name: string,
  options: { onProgress?: OnProgress } = {},
): Promise<EmbeddedModel> {
  if (!isEmbeddedModel(name)) {
    const known = Object.keys(EMBEDDED_MODELS).join(' or ');
    throw new InputError('unknown_model', `There is no embedded model "${name}". Use ${known}.`);
  }
  const spec = EMBEDDED_MODELS[name];
  // First, so that nobody downloads a model that cannot run.
  const llama = await startLlama();
  try {
    return serve(llama, await load(llama, await modelFile(spec, options.onProgress), spec));
  } catch (error) {
    await llama.dispose();
    throw error;
  }
}

async function startLlama(): Promise<Llama> {
  try {
    const { getLlama, LlamaLogLevel } = await import('node-llama-cpp');
    return await getLlama({
      // The only build for Apple silicon is the Metal one. Elsewhere, looking for a GPU slows every start.
      gpu: process.platform === 'darwin' ? 'auto' : false,
      build: 'never',
      skipDownload: true,
      progressLogs: false,
      logLevel: LlamaLogLevel.error,
      logger: (_level, message) => console.error(message.trimEnd()),
    });
  } catch (cause) {
    throw new ThinkstepsError(
      'embedded_model_unavailable',
      `The embedded model needs node-llama-cpp, which did not load: ${messageOf(cause)}. ` +
        'Run `npm install --include=optional`, or set OPENAI_API_KEY to use a hosted model.',
      { cause },
    );
  }
}

async function load(llama: Llama, modelPath: string, spec: EmbeddedModelSpec): Promise<Decoder> {
  llama.maxThreads = Math.min(availableParallelism(), llama.cpuMathCores);
  try {
    // llama.cpp rearranges 4-bit weights for the CPU, and a mapped file would stay in memory beside its copy.
    const model = await llama.loadModel({ modelPath, useMmap: false });
    const context = await model.createContext({
      contextSize: spec.contextTokens,
      sequences: spec.sequences,
      batchSize: PIECE_TOKENS,
      // On a CPU it slows the writing of a reply, which is where the time goes.
      flashAttention: llama.gpu ? 'auto' : false,
    });
    const sequences = Array.from({ length: spec.sequences }, () => context.getSequence());
    return { model, sequences, contextTokens: context.contextSize, thinks: spec.thinks };
  } catch (cause) {
    throw new ThinkstepsError(
      'model_not_loaded',
      `Could not load ${modelPath}: ${messageOf(cause)}. ` +
        'If memory is short, free some; if the file is damaged, delete it and it is downloaded again.',
      { cause },
    );
  }
}

/** All models of a process take turns: each would take every core, and llama.cpp's threads spin when crowded. */
let queue: Promise<unknown> = Promise.resolve();

function serve(llama: Llama, decoder: Decoder): EmbeddedModel {
  const freeCores = freeCoreGauge(llama.maxThreads);
  let closing: Promise<void> | undefined;
  return {
    chat(request, signal) {
      const reply = queue.then(() =>
        generate(decoder, request, () => {
          signal?.throwIfAborted();
          if (closing)
            throw new ThinkstepsError('model_closed', 'The embedded model was closed. Open it again.');
          llama.maxThreads = freeCores();
        }),
      );
      queue = reply.catch(() => {});
      return reply;
    },
    close() {
      closing ??= queue.then(() => llama.dispose());
      return closing;
    },
  };
}
