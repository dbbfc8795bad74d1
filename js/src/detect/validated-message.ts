import type { Limits, ParseOptions } from "../base/options.js";
import { decodeInput, type MessageEncoding } from "../convert/convert-message.js";
import { encodeFlatForm, encodeMessage } from "../message/binary.js";
import { readResult } from "../marshal/read.js";
import type { AnyMessage } from "../message/message-type.js";
import type { TypeModel } from "../schema/model.js";
import { parseSourceWith } from "../syntax/parse-source.js";
import type { Address } from "../wasm/bindings.js";
import { setInputBuffer } from "../wasm/host.js";
import { claimArena, retainArena, runCall } from "../wasm/instance.js";

/** The limits apply to the input, which may be smaller than its binary form. */
const NO_LIMITS: Limits = { maxDepth: Infinity, maxMessageBytes: Infinity };

/**
 * A valid message whose objects and binary form are created on first access. If no other call has
 * run since validation, they come from its flat form. Otherwise the content is parsed again.
 */
export class ValidatedMessage {
  readonly #type: TypeModel;
  readonly #encoding: MessageEncoding;
  readonly #content: Uint8Array;
  readonly #options: ParseOptions;
  readonly #address: Address;
  readonly #arena: object | undefined;
  #bytes: Uint8Array | undefined;
  #message: object | undefined;

  /** Must be created in the call that has parsed `content` into the flat form at `address`. */
  constructor(
    type: TypeModel,
    encoding: MessageEncoding,
    content: Uint8Array,
    { ignoreUnknown, mergeDuplicates }: ParseOptions,
    address: Address,
  ) {
    this.#type = type;
    this.#encoding = encoding;
    this.#content = content;
    this.#options = { ...NO_LIMITS, ignoreUnknown, mergeDuplicates };
    this.#address = address;
    this.#arena = retainArena();
    if (encoding === "binary") this.#bytes = content;
    // Encoding now costs less than parsing a very large text again.
    else if (!this.#arena) this.#bytes = runCall(NO_LIMITS, () => encodeFlatForm(type, address));
  }

  getBytes(): Uint8Array {
    // Once the objects exist, the caller may have overwritten the content.
    return (this.#bytes ??= this.#message
      ? encodeMessage(this.#type, this.#message, NO_LIMITS)
      : this.#runWithFlatForm((address) => encodeFlatForm(this.#type, address)));
  }

  getMessage(): AnyMessage {
    const mode = { viewsInput: true, dropsUnknown: this.#options.ignoreUnknown };
    this.#message ??= this.#runWithFlatForm((address) =>
      readResult(this.#type.read, address, mode),
    );
    return this.#message as AnyMessage;
  }

  #runWithFlatForm<T>(consume: (address: Address) => T): T {
    const isRetained = this.#arena !== undefined && claimArena(this.#arena);
    if (!isRetained && !this.#bytes && this.#encoding !== "binary") {
      return parseSourceWith(this.#encoding, this.#type, this.#content, this.#options, consume);
    }
    return runCall(NO_LIMITS, () => {
      if (!isRetained) return consume(decodeInput(this.#type, this.getBytes()));
      setInputBuffer(this.#content);
      return consume(this.#address);
    });
  }
}
