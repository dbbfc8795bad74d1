import { formatBytes } from "tensorproto";
import { toCommandError } from "../errors.js";
import { escapeControlCharacters } from "../view/text.js";
import { isTerminal, STDOUT } from "./file-identity.js";
import { postponeProgress } from "./stderr.js";
import { type AnyIterable, type Chunk, splitForWriting, writeFully } from "./write.js";

const CHUNK_LENGTH = 0x1_0000;
const MAX_LINE_WIDTH = 120;

/** The reader closed the output pipe, as `head` does. The command ends without an error. */
export class ClosedPipeError extends Error {}

/** Resolves when the system has accepted all of `chunk`, so that a slow reader slows the writer. */
export async function writeStdout(chunk: Chunk): Promise<void> {
  try {
    if (isTerminal(STDOUT)) {
      postponeProgress();
      for (const bytes of splitForWriting(chunk)) await writeStream(bytes);
    } else {
      // `process.stdout` takes 3 ms to load for a pipe, and ignores short writes to a file.
      await writeFully(STDOUT, chunk, writeStream);
    }
  } catch (error) {
    throw toWriteError(error, "standard output");
  }
}

function writeStream(bytes: Uint8Array): Promise<void> {
  const { stdout } = process;
  // The write callback also receives each error.
  if (stdout.listenerCount("error") === 0) stdout.on("error", () => undefined);
  return new Promise((resolve, reject) => {
    stdout.write(bytes, (error) => {
      if (error) reject(error);
      else resolve();
    });
  });
}

export function toWriteError(error: unknown, file: string): Error {
  const { code } = error as NodeJS.ErrnoException;
  return code === "EPIPE" || code === "ECONNRESET"
    ? new ClosedPipeError()
    : toCommandError(error, file);
}

/** Prints `lines` with control characters escaped. If `lines` throws, earlier lines are printed. */
export async function printLines(lines: AnyIterable<string>): Promise<void> {
  let text = "";
  const flushText = () => {
    const chunk = escapeControlCharacters(text);
    text = "";
    return writeStdout(chunk);
  };
  try {
    for await (const line of lines) {
      text += `${line}\n`;
      if (text.length >= CHUNK_LENGTH) await flushText();
    }
  } finally {
    if (text !== "") await flushText();
  }
}

export function printJson(value: unknown): Promise<void> {
  return printLines([toJson(value, 2)]);
}

/** As in ProtoJSON, 64-bit integers, NaN and the infinities are strings, and bytes are base64. */
export function toJson(value: unknown, indent = 0): string {
  // JSON.stringify drops the sign of zero, so a random placeholder string replaces it.
  let negativeZero = "";
  const replaceValue = (_: string, item: unknown) => {
    if (Object.is(item, -0)) return (negativeZero ||= crypto.randomUUID());
    if (item instanceof Uint8Array) return formatBytes(item, "base64");
    const isText = typeof item === "bigint" || (typeof item === "number" && !Number.isFinite(item));
    return isText ? String(item) : item;
  };
  const json = JSON.stringify(value, replaceValue, indent);
  return negativeZero === "" ? json : json.replaceAll(`"${negativeZero}"`, "-0.0");
}

/** Returns the column at which to wrap text. */
export function getLineWidth(): number {
  return Math.min((isTerminal(STDOUT) && process.stdout.columns) || 100, MAX_LINE_WIDTH);
}
