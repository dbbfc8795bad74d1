// Builds files of weights and archives for tests.
import { createRequire } from "node:module";
import { readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { gzipSync } from "node:zlib";
import { packTar } from "modern-tar";
import { SavedModel } from "tensorproto";
import { viewBytes } from "./data.js";

/** Returns `{ name: tensor }` for every variable of an opened file. */
export async function readVariables(file, options) {
  const entries = await Array.fromAsync(file.tensors({ kind: "variable" }));
  return Object.fromEntries(
    await Array.fromAsync(entries, async (entry) => [entry.name, await entry.read(options)]),
  );
}

/** Returns the files below `directory` as `{ path, file }`, with `prefix` before each path. */
export function readTree(directory, prefix = "") {
  return readdirSync(directory, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => ({
      path: prefix + relative(directory, join(parentPath, name)),
      file: readFileSync(join(parentPath, name)),
    }));
}

/** Returns a model.json with one group, and its shards of `shardSize` bytes. */
export function createTfjsFiles(weights, data, shardSize = 1024) {
  const bytes = viewBytes(data);
  const shardCount = Math.ceil(bytes.length / shardSize);
  const shards = Array.from({ length: shardCount }, (_, index) => ({
    path: `shard${index + 1}.bin`,
    file: bytes.subarray(index * shardSize, (index + 1) * shardSize),
  }));
  const weightsManifest = [{ paths: shards.map(({ path }) => path), weights }];
  const model = { format: "layers-model", modelTopology: {}, weightsManifest };
  return [{ path: "model.json", file: Buffer.from(JSON.stringify(model)) }, ...shards];
}

/** A file with `link` is a symbolic link to that path. */
export async function createZip(files, level = 6) {
  const zip = createRequire(import.meta.url)("@zip.js/zip.js");
  const writer = new zip.ZipWriter(new zip.Uint8ArrayWriter(), { useWebWorkers: false, level });
  for (const { path, file, link } of files) {
    const reader = new zip.Uint8ArrayReader(new Uint8Array(Buffer.from(link ?? file)));
    await writer.add(path, reader, link ? { unixMode: 0o120777 } : {});
  }
  return Buffer.from(await writer.close());
}

export function createTar(files) {
  return packTar(
    files.map(({ path: name, file, link, type = "symlink" }) =>
      link
        ? { header: { name, size: 0, type, linkname: link } }
        : { header: { name, size: file.length }, body: file },
    ),
  );
}

export const createTarGz = async (files) => gzipSync(await createTar(files));

/** Returns a saved_model.pb that has only a signature, with the input `x` of shape [-1, 2]. */
export function encodeSignatureModel() {
  const x = { dtype: "DT_FLOAT", tensorShape: { dim: [{ size: -1 }, { size: 2 }] } };
  const signatureDef = { serving_default: { inputs: { x } }, __saved_model_init_op: {} };
  return SavedModel.encode({ metaGraphs: [{ graphDef: {}, signatureDef }] });
}
