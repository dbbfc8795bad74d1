// Functions on the two operands of `diffFiles`.
import { formatName, TensorProtoError } from "../base/errors.js";
import type { OpenedFile } from "./types.js";

export type Pair<T> = readonly [T, T];

export async function mapPair<From, To>(
  [a, b]: Pair<From>,
  convert: (item: From) => To | Promise<To>,
): Promise<Pair<To>> {
  return [await convert(a), await convert(b)];
}

export function findSharedType([a, b]: Pair<OpenedFile>): string | undefined {
  const typesOfB = [b.type, ...b.alternatives];
  return [a.type, ...a.alternatives].find((type) => typesOfB.includes(type));
}

export function throwIncomparableError(files: Pair<OpenedFile>): never {
  const [expected, actual] = files.map(({ kind, type }) =>
    kind === "records" ? `${type ?? "raw"} records` : (type ?? kind),
  );
  const [first, second] = files.map(({ path }, index) =>
    path === undefined ? `file ${index + 1}` : formatName(path),
  );
  const reason = `cannot compare ${first} (${expected}) with ${second} (${actual}): expected two messages or record files of one type, or two files with weights`;
  throw new TensorProtoError("WRONG_TYPE", reason, { expected, actual });
}
