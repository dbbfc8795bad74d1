// Reads a .npz file, which is a zip archive with one .npy file for each array.
import { addErrorContext } from "../base/error-context.js";
import { formatName } from "../base/errors.js";
import type { Limits } from "../base/options.js";
import { extendDefaultLimits, fromNpy } from "../interchange/npy.js";
import { ProgressTracker } from "../io/stored-file.js";
import type { TaskOptions } from "../io/types.js";
import type { ZipMember } from "../io/zip.js";
import { decodeTensor } from "../tensor/decode.js";
import { toTensorProto } from "../tensor/encode.js";
import type { ReadTensorOptions } from "../tensor/entry.js";
import { getFullCore, runFullCall } from "../wasm/full.js";
import { setInputBuffer } from "../wasm/host.js";
import { checkDecodedSize, createWeightEntry, type WeightSet } from "./entry.js";
import { readWeightIndex, type Weight } from "./read-index.js";

const SUFFIX = ".npy";
/** Nearly every header fits the first size. The second is the limit of a header. */
const HEADER_SIZES = [0x200, 0x1_0100];

export function isNpz(members: readonly ZipMember[]): boolean {
  return members.every(({ path, isLink }) => path.endsWith(SUFFIX) && !isLink);
}

export async function openNpz(
  members: readonly ZipMember[],
  size: number,
  settings: Limits & TaskOptions,
): Promise<WeightSet> {
  // As in NumPy, the last of several members with one name is the array.
  const uniqueMembers = [...new Map(members.map((member) => [member.path, member])).values()];
  const weights: Weight[] = [];
  for (const member of uniqueMembers) {
    settings.signal?.throwIfAborted();
    weights.push(await readHeader(member));
  }
  const createEntry = (weight: Weight, index: number) => {
    const read = (options: ReadTensorOptions) => readArray(uniqueMembers[index], options);
    const validate = async (options: ReadTensorOptions) => {
      await read(options);
    };
    return createWeightEntry(weight, [], { read, validate }, settings);
  };
  return {
    encoding: "npz",
    size,
    metadata: {},
    missingFiles: [],
    shardErrors: [],
    listEntries: () => weights.map(createEntry),
  };
}

/** An array that cannot be read, such as a pickle, is listed without a dtype. */
async function readHeader(member: ZipMember): Promise<Weight> {
  const name = member.path.slice(0, -SUFFIX.length);
  for (const size of HEADER_SIZES) {
    const head = await member.readPrefix(size).catch((error: unknown) => {
      throw addErrorContext(`tensor ${formatName(name)}`, error);
    });
    const weight = runFullCall(undefined, () => {
      setInputBuffer(head);
      const result = getFullCore().parseNpyHeader();
      return result ? readWeightIndex(result).weights[0] : undefined;
    });
    if (weight) return { ...weight, name };
  }
  const range = { groupIndex: 0, offset: 0, size: 0, quantization: 0, scale: 1, minimum: 0 };
  return { ...range, name, dtype: undefined, unsupportedDtype: undefined, shape: [] };
}

async function readArray(member: ZipMember, options: ReadTensorOptions): Promise<object> {
  const maxHeaderSize = HEADER_SIZES[HEADER_SIZES.length - 1];
  checkDecodedSize(member.size - maxHeaderSize, member.storedSize, options);
  const tensor = fromNpy(await member.readAll(new ProgressTracker(options, member.size)), options);
  if (options.bits !== true || tensor.dtype !== "float16") return tensor;
  const limits = extendDefaultLimits(undefined, member.size);
  return decodeTensor(toTensorProto(tensor, limits), { ...limits, bits: true, copy: false });
}
