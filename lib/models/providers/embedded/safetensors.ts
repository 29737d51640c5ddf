import { z } from 'zod';

const MAX_HEADER_BYTES = 1 << 24;

const tensorSchema = z.object({
  dtype: z.literal('BF16'),
  shape: z.array(z.int().positive()),
  data_offsets: z.tuple([z.int(), z.int()]),
});

export interface SourceTensor {
  name: string;
  shape: number[];
}

/** Reads a bfloat16 safetensors file front to back, holding only the values last asked for. */
export class SafetensorsReader {
  readonly #chunks: AsyncIterator<Uint8Array>;
  #rest: Uint8Array = new Uint8Array();

  constructor(chunks: AsyncIterator<Uint8Array>) {
    this.#chunks = chunks;
  }

  /** The tensors, in the order in which their values follow. */
  async header(): Promise<SourceTensor[]> {
    const length = (await this.#bytes(8)).readBigUInt64LE();
    if (length > MAX_HEADER_BYTES) throw new Error('the weights are not a safetensors file');
    const { __metadata__, ...tensors } = JSON.parse((await this.#bytes(Number(length))).toString());
    return Object.entries(z.record(z.string(), tensorSchema).parse(tensors))
      .sort(([, a], [, b]) => a.data_offsets[0] - b.data_offsets[0])
      .map(([name, { shape }]) => ({ name, shape }));
  }

  async values(count: number): Promise<Float32Array> {
    const halves = new Uint16Array((await this.#bytes(count * 2)).buffer);
    const bits = new Uint32Array(count);
    // A bfloat16 is the upper half of a float32.
    for (let i = 0; i < count; i++) bits[i] = (halves[i] ?? 0) << 16;
    return new Float32Array(bits.buffer);
  }

  /** Runs the source to its end, where it checks its checksum. */
  async finish(): Promise<void> {
    if (this.#rest.length > 0 || !(await this.#chunks.next()).done) {
      throw new Error('the weights go on after their last tensor');
    }
  }

  async #bytes(length: number): Promise<Buffer> {
    const bytes = Buffer.allocUnsafeSlow(length);
    for (let filled = 0; filled < length; ) {
      if (this.#rest.length === 0) {
        const next = await this.#chunks.next();
        if (next.done) throw new Error('the weights end early');
        this.#rest = next.value;
      }
      const part = this.#rest.subarray(0, length - filled);
      bytes.set(part, filled);
      filled += part.length;
      this.#rest = this.#rest.subarray(part.length);
    }
    return bytes;
  }
}
