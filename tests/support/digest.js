import { createHash } from "node:crypto";
import { viewBytes } from "./data.js";

/** Returns the digest that tests/data/README.md defines. */
export function computeDigest({ dtype, shape, data }) {
  const heading = `${dtype}[${shape.join(",")}]`;
  if (dtype === "resource" || dtype === "variant") return heading;
  const hash = createHash("sha256");
  if (dtype === "string") {
    for (const element of data) hash.update(Uint32Array.of(element.length)).update(element);
  } else {
    hash.update(viewBytes(data));
  }
  return `${heading} ${hash.digest("hex").slice(0, 12)}`;
}

export function countDigests(tensors) {
  const counts = {};
  for (const digest of tensors.map(computeDigest)) counts[digest] = (counts[digest] ?? 0) + 1;
  return counts;
}

/** Returns the digest of each tensor of an opened file, by name. */
export async function computeFileDigests(file) {
  const digests = {};
  for await (const entry of file.tensors()) digests[entry.name] = computeDigest(await entry.read());
  return digests;
}
