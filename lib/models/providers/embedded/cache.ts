import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { json } from 'node:stream/consumers';
import { messageOf, ThinkstepsError } from '../../../errors.ts';
import { removeAbandoned, writeWhole } from '../../../write-whole.ts';
import type { EmbeddedModelSpec } from './catalog.ts';
import { convert } from './convert.ts';
import { download } from './download.ts';
import { configSchema, tokenizerSchema } from './metadata.ts';

export type OnProgress = (doneBytes: number, totalBytes: number) => void;

/** The path of the model's GGUF file, which is downloaded and converted on first use. */
export async function modelFile(model: EmbeddedModelSpec, onProgress?: OnProgress): Promise<string> {
  const name = `${basename(model.repository)}-${model.revision.slice(0, 8)}-${model.quantisation}.gguf`;
  const path = join(modelsFolder(), name);
  if (existsSync(path)) return path;
  try {
    await mkdir(dirname(path), { recursive: true });
    await removeAbandoned(dirname(path));
    await writeWhole(path, fetchAsGguf(model, onProgress));
  } catch (cause) {
    if (cause instanceof ThinkstepsError) throw cause;
    throw new ThinkstepsError(
      'model_not_saved',
      `Could not save ${path}: ${messageOf(cause)}. Set THINKSTEPS_MODELS to a writable folder with room for it.`,
      { cause },
    );
  }
  return path;
}

function modelsFolder(): string {
  const { THINKSTEPS_MODELS, XDG_CACHE_HOME } = process.env;
  return resolve(
    THINKSTEPS_MODELS || join(XDG_CACHE_HOME || join(homedir(), '.cache'), 'thinksteps', 'models'),
  );
}

async function* fetchAsGguf(model: EmbeddedModelSpec, onProgress?: OnProgress): AsyncGenerator<Uint8Array> {
  const total = Object.values(model.files)
    .flat()
    .reduce((sum, file) => sum + file.bytes, 0);
  let done = 0;
  const count = (bytes: number) => {
    done += bytes;
    onProgress?.(done, total);
  };
  const shards = model.files.weights.map((file) => download(model, file, count));
  try {
    const config = configSchema.parse(await json(download(model, model.files.config, count)));
    const tokenizer = tokenizerSchema.parse(await json(download(model, model.files.tokenizer, count)));
    yield* convert({ config, tokenizer, shards }, model.quantisation);
  } catch (cause) {
    // fetch() says only "fetch failed", and keeps the reason one level down.
    const reason = messageOf(cause instanceof TypeError ? (cause.cause ?? cause) : cause);
    throw new ThinkstepsError(
      'model_download_failed',
      `Could not download ${model.repository}: ${reason}. Try again, set HF_ENDPOINT to a Hugging Face ` +
        'mirror that you can reach, or set OPENAI_API_KEY to use a hosted model.',
      { cause },
    );
  } finally {
    for (const shard of shards) await shard.return(undefined);
  }
}
