/** ggml stores weights in blocks of 32 small integers that share one float16 scale. */
const BLOCK = 32;

export interface Encoding {
  ggmlType: number;
  bytesPerValue: number;
  encode(values: Float32Array): Uint8Array;
}

export const ENCODINGS = {
  F32: {
    ggmlType: 0,
    bytesPerValue: 4,
    encode: (values) => new Uint8Array(values.buffer, values.byteOffset, values.byteLength),
  },
  Q4_0: blocks(2, 18, writeQ4),
  Q8_0: blocks(8, 34, writeQ8),
} satisfies Record<string, Encoding>;

/** Writes the integers of the block at `from` to `out` at `to`, and returns their scale. */
type BlockWriter = (values: Float32Array, from: number, out: Uint8Array, to: number) => number;

function blocks(ggmlType: number, blockBytes: number, write: BlockWriter): Encoding {
  return {
    ggmlType,
    bytesPerValue: blockBytes / BLOCK,
    encode(values) {
      const out = Buffer.alloc((values.length / BLOCK) * blockBytes);
      for (let from = 0, to = 0; from < values.length; from += BLOCK, to += blockBytes) {
        out.writeUInt16LE(float16Bits(write(values, from, out, to + 2)), to);
      }
      return out;
    },
  };
}

function writeQ8(values: Float32Array, from: number, out: Uint8Array, to: number): number {
  const scale = Math.abs(peak(values, from)) / 127;
  const inverse = scale === 0 ? 0 : 1 / scale;
  // Truncating a positive number rounds several times faster than Math.round.
  for (let i = 0; i < BLOCK; i++) out[to + i] = (((values[from + i] ?? 0) * inverse + 128.5) | 0) - 128;
  return scale;
}

/** Levels run from -8 to 7, so the peak takes -8. Byte i holds value i and, above it, value i + 16. */
function writeQ4(values: Float32Array, from: number, out: Uint8Array, to: number): number {
  const scale = peak(values, from) / -8;
  const inverse = scale === 0 ? 0 : 1 / scale;
  for (let i = 0; i < BLOCK / 2; i++) {
    const low = ((values[from + i] ?? 0) * inverse + 8.5) | 0;
    const high = ((values[from + i + BLOCK / 2] ?? 0) * inverse + 8.5) | 0;
    out[to + i] = Math.min(low, 15) | (Math.min(high, 15) << 4);
  }
  return scale;
}

/** The value furthest from zero, with its sign. */
function peak(values: Float32Array, from: number): number {
  let furthest = 0;
  for (let i = from; i < from + BLOCK; i++) {
    const value = values[i] ?? 0;
    if (Math.abs(value) > Math.abs(furthest)) furthest = value;
  }
  return furthest;
}

/** Node 20 has no Float16Array. A mantissa that rounds up to 1024 carries into the exponent, as it should. */
function float16Bits(value: number): number {
  const steps = Math.abs(value) * 2 ** 24;
  const exponent = 32 - Math.clz32(steps / 2048);
  return (value < 0 ? 0x8000 : 0) | ((exponent << 10) + Math.round(steps / (1 << exponent)));
}
