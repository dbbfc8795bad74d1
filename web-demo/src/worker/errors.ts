// Errors cross from the worker to the page as data, which ui/ErrorNotice.tsx renders.
import { type TransferHandler, transferHandlers } from "comlink";
import type { TensorProtoError } from "tensorproto";

type Details = Omit<TensorProtoError, keyof Error | "reason">;

/** The properties of a library error. Any other error has only a `reason`. */
export interface ErrorData extends Partial<Details> {
  readonly reason: string;
}

export function toErrorData(error: unknown): ErrorData {
  if (!(error instanceof Error)) return { reason: String(error) };
  // The library's `message` is worded for JavaScript callers, so only its properties are copied.
  return "reason" in error ? (Object.assign({}, error) as ErrorData) : { reason: error.message };
}

/** Makes comlink preserve the properties of thrown errors. The page and the worker both call it. */
export function registerErrorTransfer(): void {
  type Handler = TransferHandler<{ value: unknown }, ErrorData>;
  const handler: Handler = {
    ...(transferHandlers.get("throw") as Handler),
    serialize: ({ value }) => [toErrorData(value), []],
    deserialize(data) {
      throw Object.assign(new Error(data.reason), data);
    },
  };
  transferHandlers.set("throw", handler);
}
