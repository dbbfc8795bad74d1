import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const dataDirectory = fileURLToPath(new URL("../data/", import.meta.url));

/** The directory of public TensorFlow files, which is not part of the project. */
export const corpusDirectory = process.env.TENSORPROTO_CORPUS;

export function readJsonLines(path) {
  const lines = readFileSync(path, "utf8").split("\n");
  return lines.filter((line) => line !== "").map((line) => JSON.parse(line));
}

export const fromBase64 = (text) => new Uint8Array(Buffer.from(text, "base64"));
export const fromHex = (text) => new Uint8Array(Buffer.from(text.replaceAll(" ", ""), "hex"));
export const viewBytes = (view) => Buffer.from(view.buffer, view.byteOffset, view.byteLength);
export const toHex = (view) => viewBytes(view).toString("hex");

/** Returns the path of a fixture that TensorFlow wrote. */
export const getWrittenPath = (path) => join(dataDirectory, "written", path);
export const getFaultPath = (path) => join(dataDirectory, "faults", path);
