import type { BytesLike } from "../base/bytes.js";
import type { Limits } from "../base/options.js";
import { byteLanguages } from "../literals/literals.js";
import { putSource } from "../syntax/parse-source.js";
import { checkOptions } from "../wasm/check-options.js";
import { readColumns } from "../wasm/columns.js";
import { getFullCore, runFullCall } from "../wasm/full.js";
import { readTextResult } from "../wasm/transfer.js";

/** A field of a message whose schema is not known. It has either a `value` or `fields`. */
export interface UnknownField {
  /** In binary input, the field's number. */
  readonly name: string;
  /** As text format writes it: a number, a word, or a quoted string. It is printable ASCII. */
  readonly value?: string;
  readonly fields?: UnknownField[];
}

export interface UnknownMessage {
  readonly encoding: "binary" | "text";
  /** If the input was a byte literal, its language, such as `"hex"`. */
  readonly literal: string | undefined;
  /** In the order of the input, with an entry for each value of a repeated field. */
  readonly fields: UnknownField[];
  /** The fields in text format. */
  readonly text: string;
}

/**
 * Reads a message without a schema: text format as a tree, and binary or a byte literal by
 * field number, as `protoc --decode_raw` does.
 */
export function showUnknown(input: string | BytesLike, options?: Limits): UnknownMessage {
  return runFullCall(checkOptions(options), () => {
    const address = getFullCore().readUnknownMessage(
      ...putSource(input),
      typeof input !== "string",
    );
    const [[textAddress, isText, language], nodes] = readColumns(address, [
      Uint32Array,
      Uint32Array,
    ]);
    const text = readTextResult(textAddress);
    const literal = language < byteLanguages.length ? byteLanguages[language] : undefined;
    return {
      encoding: isText ? "text" : "binary",
      literal,
      fields: createFields(nodes, text),
      text,
    };
  });
}

/** `nodes` has the four words of each FieldTreeNode. `text` is ASCII, so offsets are indexes. */
function createFields(nodes: Uint32Array, text: string): UnknownField[] {
  // An array that grew by `push` would have several times the capacity that most messages need.
  const childCounts = new Uint32Array(nodes.length / 4 + 1);
  const parents = [0];
  for (let i = 0; i < nodes.length; i += 4) {
    childCounts[parents[nodes[i]]]++;
    parents[nodes[i] + 1] = i / 4 + 1;
  }
  const fieldsByDepth = [new Array<UnknownField>(childCounts[0])];
  const lengths = [0];
  for (let i = 0; i < nodes.length; i += 4) {
    const depth = nodes[i];
    const nameEnd = nodes[i + 2];
    const valueEnd = nodes[i + 3];
    const name = text.slice(nodes[i + 1], nameEnd);
    lengths[depth + 1] = 0;
    fieldsByDepth[depth][lengths[depth]++] =
      valueEnd === 0
        ? {
            name,
            fields: (fieldsByDepth[depth + 1] = new Array<UnknownField>(childCounts[i / 4 + 1])),
          }
        : { name, value: text.slice(nameEnd + ": ".length, valueEnd) };
  }
  return fieldsByDepth[0];
}
