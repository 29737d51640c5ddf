import { createHash } from 'node:crypto';
import type { EmbeddedModelSpec, PinnedFile } from './catalog.ts';

const MAX_RESUMES = 5;

/** Streams one file of a model. The checksum is known only at the end, so trust nothing until then. */
export async function* download(
  model: EmbeddedModelSpec,
  file: PinnedFile,
  onBytes: (count: number) => void,
): AsyncGenerator<Uint8Array> {
  const endpoint = (process.env.HF_ENDPOINT || 'https://huggingface.co').replace(/\/+$/, '');
  const url = `${endpoint}/${model.repository}/resolve/${model.revision}/${file.name}`;
  const hash = createHash('sha256');
  let received = 0;
  for await (const chunk of resuming(url)) {
    received += chunk.length;
    if (received > file.bytes) throw new Error(`${file.name} is longer than its ${file.bytes} bytes`);
    hash.update(chunk);
    onBytes(chunk.length);
    yield chunk;
  }
  if (hash.digest('hex') !== file.sha256) throw new Error(`${file.name} does not match its SHA-256 checksum`);
}

/** Gigabytes take long enough for a connection to drop, so one that made progress is picked up again. */
async function* resuming(url: string): AsyncGenerator<Uint8Array> {
  let offset = 0;
  for (let resumes = 0; ; resumes++) {
    const start = offset;
    const response = await fetch(url, { headers: start > 0 ? { range: `bytes=${start}-` } : {} });
    if (response.status !== (start > 0 ? 206 : 200) || !response.body) {
      await response.body?.cancel();
      throw new Error(`${new URL(url).host} answered HTTP ${response.status}`);
    }
    try {
      for await (const chunk of response.body) {
        offset += chunk.length;
        yield chunk;
      }
      return;
    } catch (error) {
      if (offset === start || resumes === MAX_RESUMES) throw error;
    }
  }
}
