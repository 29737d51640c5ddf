function float16(bits: number) {
  const exponent = (bits >> 10) & 31;
  const fraction = (bits & 1023) / 1024;
  const size = exponent === 0 ? fraction * 2 ** -14 : (1 + fraction) * 2 ** (exponent - 15);
  return bits & 0x8000 ? -size : size;
}

/** The 32 values of the block that starts `bytes`, as ggml reads them. */
export function dequantise(bytes: Uint8Array, type: 'Q8_0' | 'Q4_0') {
  const block = Buffer.from(bytes.subarray(0, 34));
  const level = (i: number) =>
    type === 'Q8_0' ? block.readInt8(2 + i) : ((block.readUInt8(2 + (i % 16)) >> (i < 16 ? 0 : 4)) & 15) - 8;
  return Array.from({ length: 32 }, (_, i) => level(i) * float16(block.readUInt16LE()));
}
