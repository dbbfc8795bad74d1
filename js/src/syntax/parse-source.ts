// The steps that the text format and JSON parsers share.
import { requireBytes } from "../base/bytes.js";
import { TensorProtoError } from "../base/errors.js";
import { checkMessageSize, type IgnoredField, type ParseOptions } from "../base/options.js";
import { readResult } from "../marshal/read.js";
import type { TypeModel } from "../schema/model.js";
import type { Address } from "../wasm/bindings.js";
import { core, limits, runCall } from "../wasm/instance.js";
import { checkResult, copyBytesToWasm, copyTextToWasm, readJsonResult } from "../wasm/transfer.js";

/** Copies a string or its bytes into WebAssembly memory for a parser. Call it inside `runCall`. */
export function putSource(source: unknown): [address: Address, size: number] {
  if (typeof source !== "string") {
    const bytes = requireBytes(source, "a string or bytes");
    checkMessageSize(bytes.length, limits);
    return [copyBytesToWasm(bytes), bytes.length];
  }
  checkMessageSize(source.length, limits);
  if (!source.isWellFormed()) {
    const lines = source.slice(0, source.search(/\p{Surrogate}/u)).split("\n");
    const location = { line: lines.length, column: Array.from(lines[lines.length - 1]).length + 1 };
    const reason = "unpaired UTF-16 surrogate, which UTF-8 cannot encode";
    throw new TensorProtoError("INVALID_UTF8", reason, location);
  }
  return copyTextToWasm(source);
}

/** Returns the `mergesDuplicates` argument of a binding: -1 selects the type's default. */
export function encodeMergeOption(options: ParseOptions | undefined): number {
  return Number(options?.mergeDuplicates ?? -1);
}

export function parseSource(
  parser: "fromText" | "fromJson",
  type: TypeModel,
  source: unknown,
  options?: ParseOptions,
): object {
  return parseSourceWith(
    parser === "fromText" ? "text" : "json",
    type,
    source,
    options,
    (address) => readResult(type.read, address, {}),
  );
}

/** Parses `source` into the flat form, and returns the result of `consume` for its address. */
export function parseSourceWith<T>(
  encoding: "text" | "json",
  type: TypeModel,
  source: unknown,
  options: ParseOptions | undefined,
  consume: (address: Address) => T,
): T {
  const ignoresUnknown = options?.ignoreUnknown === true;
  const onIgnored = ignoresUnknown ? options.onIgnored : undefined;
  let ignoredFields: IgnoredField[] = [];
  const result = runCall(options, () => {
    const [text, size] = putSource(source);
    const typeAddress = type.getAddressWithAny();
    const address = checkResult(
      encoding === "text"
        ? core.fromText(typeAddress, text, size, ignoresUnknown, encodeMergeOption(options))
        : core.fromJson(typeAddress, text, size, ignoresUnknown),
    );
    if (onIgnored) ignoredFields = readJsonResult(core.takeIgnored()) as IgnoredField[];
    return consume(address);
  });
  for (const field of ignoredFields) onIgnored?.(field);
  return result;
}
