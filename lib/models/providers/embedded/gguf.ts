import type { Encoding } from './quantise.ts';

/** GGUF version 3: https://github.com/ggml-org/ggml/blob/master/docs/gguf.md */
const VERSION = 3;
const ALIGNMENT = 32;
const TYPE = { uint32: 4, int32: 5, float32: 6, bool: 7, string: 8, array: 9 };

/** A bare number is a uint32. */
type Value = string | boolean | number | { float32: number } | string[] | Int32Array;
export type Metadata = Record<string, Value>;

export interface Tensor {
  name: string;
  /** Outermost dimension first, as in PyTorch. */
  shape: number[];
  encoding: Encoding;
}

export function valueCount(tensor: Tensor): number {
  return tensor.shape.reduce((count, size) => count * size, 1);
}

/** Everything before the first tensor's data. The tensors follow in order, each with its padding. */
export function ggufHeader(metadata: Metadata, tensors: Tensor[]): Buffer {
  const entries = Object.entries(metadata);
  const parts = [Buffer.from('GGUF'), uint32(VERSION), uint64(tensors.length), uint64(entries.length)];
  for (const [key, value] of entries) parts.push(text(key), Buffer.concat(typed(value)));
  let offset = 0;
  for (const tensor of tensors) {
    parts.push(text(tensor.name), uint32(tensor.shape.length), ...tensor.shape.toReversed().map(uint64));
    parts.push(uint32(tensor.encoding.ggmlType), uint64(offset));
    offset += byteCount(tensor) + paddingAfter(tensor).length;
  }
  const header = Buffer.concat(parts);
  return Buffer.concat([header, padding(header.length)]);
}

export function paddingAfter(tensor: Tensor): Buffer {
  return padding(byteCount(tensor));
}

function byteCount(tensor: Tensor): number {
  return valueCount(tensor) * tensor.encoding.bytesPerValue;
}

function padding(length: number): Buffer {
  return Buffer.alloc((ALIGNMENT - (length % ALIGNMENT)) % ALIGNMENT);
}

function typed(value: Value): Uint8Array[] {
  if (typeof value === 'string') return [uint32(TYPE.string), text(value)];
  if (typeof value === 'boolean') return [uint32(TYPE.bool), Uint8Array.of(Number(value))];
  if (typeof value === 'number') return [uint32(TYPE.uint32), uint32(value)];
  if ('float32' in value) return [uint32(TYPE.float32), Buffer.from(Float32Array.of(value.float32).buffer)];
  const [type, items] = Array.isArray(value)
    ? [TYPE.string, Buffer.concat(value.map(text))]
    : [TYPE.int32, Buffer.from(value.buffer, value.byteOffset, value.byteLength)];
  return [uint32(TYPE.array), uint32(type), uint64(value.length), items];
}

function text(value: string): Buffer {
  return Buffer.concat([uint64(Buffer.byteLength(value)), Buffer.from(value)]);
}

function uint32(value: number): Buffer {
  const bytes = Buffer.allocUnsafe(4);
  bytes.writeUInt32LE(value);
  return bytes;
}

function uint64(value: number): Buffer {
  const bytes = Buffer.allocUnsafe(8);
  bytes.writeBigUInt64LE(BigInt(value));
  return bytes;
}
