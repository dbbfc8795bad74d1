// A safetensors file is the size of a JSON header, the header, and the concatenated tensor values.
import { encodeText } from "../base/utf8.js";
import { throwOptionError } from "../base/arguments.js";
import { formatValue, getTypeTag, TensorProtoError } from "../base/errors.js";
import { type Dtype, DTYPE_TRAITS, type NumberDtype } from "../tensor/dtypes.js";
import { getElementCount } from "../tensor/facts.js";
import { isNumberDtype } from "../tensor/normalize.js";
import { getElementSize } from "../tensor/read-chunks.js";
import { ChunkJoiner } from "./chunk-joiner.js";
import { type Chunk, splitIntoChunks } from "./chunks.js";
import {
  type ArchiveFormat,
  type ArchiveMember,
  type ArchiveOptions,
  listMemberBatches,
  type NamedTensors,
} from "./named-tensors.js";
import type { PreparedTensor } from "./prepared-tensor.js";

export interface SafetensorsOptions extends ArchiveOptions {
  /** Strings to store in the header. */
  metadata?: Readonly<Record<string, string>>;
}

interface HeaderEntry {
  readonly member: ArchiveMember;
  readonly dtypeCode: string;
  readonly elementSize: number;
  /** A copy of the values, if their source may have overwritten them since. */
  readonly snapshot: Chunk[] | undefined;
}

const METADATA_KEY = "__metadata__";
/** The reference implementation rejects a larger header. */
const MAX_HEADER_BYTES = 100_000_000;

/** The small floats that all readers support. The others are saved as float32. */
const SMALL_FLOAT_CODES: Partial<Record<Dtype, string>> = {
  float16: "F16",
  bfloat16: "BF16",
  float8_e5m2: "F8_E5M2",
  float8_e4m3fn: "F8_E4M3",
};

const SAFETENSORS: ArchiveFormat = {
  name: "safetensors",
  supportsDtype: (dtype) => isNumberDtype(dtype) && dtype !== "complex128",
  sanitizeName: (name) => (name === METADATA_KEY ? `${name}_2` : name.toWellFormed()),
};

/**
 * Yields a safetensors file. Lazy tensors are read one at a time. The header lists every tensor and
 * comes first, so the values that a generator yields are copied and held until it ends.
 */
export async function* toSafetensors(
  tensors: NamedTensors,
  userOptions?: SafetensorsOptions,
): AsyncGenerator<Chunk> {
  const options = userOptions ?? {};
  const entries: HeaderEntry[] = [];
  for await (const members of listMemberBatches(tensors, SAFETENSORS, options)) {
    for (const member of members) {
      const { dtypeCode, elementSize } = describeDtype(member.dtype as NumberDtype);
      const needsSnapshot = member.isTransient && !member.isLazy;
      const snapshot = needsSnapshot ? await copyValues(member) : undefined;
      entries.push({ member, dtypeCode, elementSize, snapshot });
    }
  }
  // With the widest elements first, each tensor is aligned for a reader that maps the file.
  entries.sort((a, b) => b.elementSize - a.elementSize);
  yield encodeHeader(entries, options.metadata);
  const joiner = new ChunkJoiner();
  for (const { member, snapshot } of entries) {
    const segments =
      snapshot?.splice(0) ?? encodeValues(member, await member.prepare(keepsBits(member.dtype)));
    for (const segment of segments) {
      if (!joiner.tryAppend(segment))
        yield* joiner.append(segment, member.mayBeReused && !snapshot);
    }
  }
  yield* joiner.flush();
}

const keepsBits = (dtype: Dtype) => SMALL_FLOAT_CODES[dtype] !== undefined;

async function copyValues(member: ArchiveMember): Promise<Chunk[]> {
  const tensor = await member.prepare(keepsBits(member.dtype));
  return [...splitIntoChunks(encodeValues(member, tensor), true)];
}

function describeDtype(dtype: NumberDtype): Pick<HeaderEntry, "dtypeCode" | "elementSize"> {
  const elementSize = getElementSize(dtype, keepsBits(dtype));
  const { family, componentCount } = DTYPE_TRAITS[dtype];
  const letter =
    componentCount > 1 ? "C" : family === "signed" ? "I" : family === "unsigned" ? "U" : "F";
  const standardCode = dtype === "bool" ? "BOOL" : `${letter}${8 * elementSize}`;
  return { dtypeCode: SMALL_FLOAT_CODES[dtype] ?? standardCode, elementSize };
}

function encodeHeader(entries: HeaderEntry[], metadata: SafetensorsOptions["metadata"]): Chunk {
  if (getTypeTag(metadata ?? {}) !== "Object") {
    throwOptionError("metadata must be an object", metadata);
  }
  for (const [key, value] of Object.entries<unknown>(metadata ?? {})) {
    if (typeof value === "string") continue;
    throwOptionError(`metadata[${formatValue(key)}] must be a string`, value);
  }
  let offset = 0;
  // An object with a key for each tensor would take several times as long to build and print.
  const members = entries.map(({ member: { key, shape }, dtypeCode, elementSize }) => {
    const offsets = `${offset},${(offset += elementSize * getElementCount(shape))}`;
    const properties = `"dtype":"${dtypeCode}","shape":[${shape.join()}],"data_offsets":[${offsets}]`;
    return `${JSON.stringify(key)}:{${properties}}`;
  });
  if (metadata) members.unshift(`"${METADATA_KEY}":${JSON.stringify(metadata)}`);
  const json = encodeText(`{${members.join()}}`);
  const size = Math.ceil(json.length / 8) * 8;
  if (size > MAX_HEADER_BYTES) {
    const reason = `safetensors header size (${size} bytes) exceeds the limit of ${MAX_HEADER_BYTES}`;
    const details = { expected: String(MAX_HEADER_BYTES), actual: String(size) };
    throw new TensorProtoError("LIMIT_EXCEEDED", reason, details);
  }
  const header = new Uint8Array(8 + size).fill(" ".charCodeAt(0));
  new DataView(header.buffer).setBigUint64(0, BigInt(size), true);
  header.set(json, 8);
  return header;
}

function encodeValues(member: ArchiveMember, tensor: PreparedTensor): Iterable<Chunk> {
  const isSameSize = getElementCount(tensor.shape) === getElementCount(member.shape);
  if ("encodeValues" in tensor && tensor.dtype === member.dtype && isSameSize) {
    return tensor.encodeValues(keepsBits(member.dtype));
  }
  const [expected, actual] = [member, tensor].map(
    ({ dtype, shape }) => `${dtype}[${shape.join()}]`,
  );
  const reason = `tensor ${formatValue(member.name)}: read() returned ${actual}; expected ${expected}`;
  throw new TensorProtoError("INVALID_ARGUMENT", reason, { expected, actual });
}
