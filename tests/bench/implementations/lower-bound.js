// The lower bound: the minimum work that produces tensorproto's result, without parsing or validation.
import { decodeTensor, encodeTensor, messageType, toNpy } from "tensorproto";
import { decodeLastRecord } from "./hand-written-records.js";
import {
  createStringDecoder,
  compileBuilder,
  compileReader,
  createTextEncoder,
} from "./lower-bound-code.js";

/** Returns a function that performs one allocation and one copy. */
function createCopier({ buffer, byteOffset, byteLength }) {
  const source = new Uint8Array(buffer, byteOffset, byteLength);
  return () => new Uint8Array(source);
}

function createWriter(type, bytes) {
  const [read, copy, encodeText] = [
    compileReader(type),
    createCopier(bytes),
    createTextEncoder(bytes.length),
  ];
  return (message) => {
    encodeText(read(message));
    return copy();
  };
}

export function createCodec({ operation, type: name, bytes, argument }) {
  const type = messageType(name);
  const { decode, encode } = type;
  switch (operation) {
    case "decode":
      return { encode, decode: compileBuilder(type, decode(bytes)) };
    case "encode":
      return { decode, encode: createWriter(type, bytes) };
    case "records": {
      // Each record is constructed as a copy of the last one, with cached strings.
      const buildMessage = compileBuilder(type, decodeLastRecord(argument, decode), {
        keepsStrings: true,
      });
      return { encode, records: (file) => decodeLastRecord(file, buildMessage) };
    }
    default:
      return {};
  }
}

export function createTensorCodec({ operation, dtype, bytes, typedFields }) {
  const tensor = decodeTensor(bytes);
  const copyOut = createCopier(encodeTensor(tensor, { typedFields }));
  if (dtype === "string") {
    const [decodeStrings, encodeText] = [
      createStringDecoder(tensor.data.toStrings()),
      createTextEncoder(bytes.length),
    ];
    return {
      decodeTensor: () => ({ ...tensor, data: decodeStrings() }),
      encodeTensor({ data }) {
        encodeText(data.join(""));
        return copyOut();
      },
    };
  }
  const copy = createCopier(tensor.data);
  const copyIn = () => ({ ...tensor, data: new tensor.data.constructor(copy().buffer) });
  const copyNpyFile = operation === "toNpy" && createCopier(toNpy(tensor));
  return { decodeTensor: copyIn, encodeTensor: copyOut, fromNpy: copyIn, toNpy: copyNpyFile };
}
