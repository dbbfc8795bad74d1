// The built-in schemas, loaded as a user's own, behave as the built-in types do.
import { deepStrictEqual } from "node:assert";
import { readFileSync } from "node:fs";
import { loadSchema, messageType, messageTypeNames, TensorProtoError } from "tensorproto";
import { expect, test } from "vitest";
import { dataDirectory, fromBase64, readJsonLines } from "../support/data.js";
import { corruptBytes } from "../support/random.js";
import { projectDirectory } from "../support/subprocess.js";

const loaded = loadSchema(readFileSync(`${projectDirectory}build/generated/builtin.binpb`));

function captureOutcome(call) {
  try {
    return call();
  } catch (error) {
    expect(error).toBeInstanceOf(TensorProtoError);
    return { ...error, message: error.message };
  }
}

function expectEqualOutcomes(name, use) {
  const [actual, expected] = [loaded.messageType(name), messageType(name)].map((type) =>
    captureOutcome(() => use(type)),
  );
  deepStrictEqual(actual, expected);
}

test("the same types, with the same fields and the same empty message", () => {
  expect(loaded.messageTypeNames().sort()).toEqual(messageTypeNames().sort());
  for (const name of messageTypeNames()) {
    expectEqualOutcomes(name, ({ typeName, fields, create }) => [
      typeName,
      fields,
      Object.entries(create()),
    ]);
  }
});

test.each(readJsonLines(`${dataDirectory}messages.jsonl`))(
  "%#: the same results and errors for $type",
  ({ type: name, binary, text, json }) => {
    const inputs = {
      decode: fromBase64(binary),
      fromText: Buffer.from(text),
      fromJson: Buffer.from(json),
    };
    for (const [read, input] of Object.entries(inputs)) {
      expectEqualOutcomes(name, (type) => type[read](input));
      expectEqualOutcomes(name, (type) => type[read](corruptBytes(input, binary)));
    }
    const message = messageType(name).decode(inputs.decode);
    for (const write of ["encode", "toText", "toJson", "clone"]) {
      deepStrictEqual(loaded.messageType(name)[write](message), messageType(name)[write](message));
      expectEqualOutcomes(name, (type) => type[write]({ ...message, misspelled: 1 }));
    }
  },
);
