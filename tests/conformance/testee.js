// The program that Google's runner starts. It handles each ConformanceRequest with the built package
// and the descriptor set whose path is its argument.
import { readFileSync, readSync, writeFileSync } from "node:fs";
import { loadSchema, TensorProtoError } from "tensorproto";

const { messageType } = loadSchema(readFileSync(process.argv[2]));
const Request = messageType("conformance.ConformanceRequest");
const Response = messageType("conformance.ConformanceResponse");

function parsePayload(type, { protobufPayload, jsonPayload, textPayload, testCategory }) {
  if (protobufPayload !== undefined) return type.decode(protobufPayload);
  if (textPayload !== undefined) return type.fromText(textPayload);
  const ignoreUnknown = testCategory === "JSON_IGNORE_UNKNOWN_PARSING_TEST";
  return type.fromJson(jsonPayload, { ignoreUnknown });
}

function serializePayload(type, message, { requestedOutputFormat, printUnknownFields }) {
  if (requestedOutputFormat === "PROTOBUF") return { protobufPayload: type.encode(message) };
  if (requestedOutputFormat === "JSON") return { jsonPayload: type.toJson(message) };
  return { textPayload: type.toText(message, { ignoreUnknown: !printUnknownFields }) };
}

function handleRequest(request) {
  const type = messageType(request.messageType);
  let errorField = "parseError";
  try {
    const message = parsePayload(type, request);
    errorField = "serializeError";
    return serializePayload(type, message, request);
  } catch (error) {
    return { [error instanceof TensorProtoError ? errorField : "runtimeError"]: String(error) };
  }
}

/** Returns undefined at the end of the input. */
function readExactly(size) {
  const bytes = Buffer.alloc(size);
  for (let filled = 0; filled < size;) {
    const count = readSync(0, bytes, filled, size - filled);
    if (count === 0) return undefined;
    filled += count;
  }
  return bytes;
}

for (let header; (header = readExactly(4));) {
  const response = Response.encode(
    handleRequest(Request.decode(readExactly(header.readUInt32LE()))),
  );
  header.writeUInt32LE(response.length);
  writeFileSync(1, Buffer.concat([header, response]));
}
