import { TensorProtoError } from "tensorproto";
import { expect } from "vitest";
import { collectInto } from "./chunks.js";

/** Returns the TensorProtoError that `call` throws. Any other result fails the test. */
export function captureError(call) {
  let thrown;
  try {
    call();
  } catch (error) {
    thrown = error;
  }
  expect(thrown).toBeInstanceOf(TensorProtoError);
  return thrown;
}

/** Returns the TensorProtoError that `promise` rejects with. Any other result fails the test. */
export async function captureRejection(promise) {
  const error = await promise.then(
    () => undefined,
    (thrown) => thrown,
  );
  expect(error).toBeInstanceOf(TensorProtoError);
  return error;
}

export async function expectRejection(promise, code, messagePattern) {
  const error = await captureRejection(promise);
  expect(error.message).toMatch(messagePattern);
  expect(error.code).toBe(code);
  return error;
}

/** Returns the TensorProtoError that ends `chunks`, and the text that preceded it. */
export async function captureStreamError(chunks) {
  const received = [];
  const error = await captureRejection(collectInto(chunks, received));
  const before = Buffer.concat(received.filter((chunk) => chunk instanceof Uint8Array)).toString();
  return { error, before };
}
