import { isUtf8 } from "node:buffer";
import {
  ResourceHandleProto,
  type Tensor,
  type TensorEntry,
  VariantTensorDataProto,
} from "tensorproto";
import { toJson } from "../io/stdout.js";
import { toEntryJson, computeStatistics } from "./tensor.js";

const VALUES_PER_LINE = 1024;

/** Yields the lines of one JSON object, because its values may not fit in one string. */
export function* formatTensorJson(entry: TensorEntry, tensor: Tensor): Generator<string> {
  const properties = toJson({ ...toEntryJson(entry), ...computeStatistics(tensor) });
  yield `${properties.slice(0, -1)},"values":[`;
  let line: string[] = [];
  for (const value of formatJsonValues(tensor)) {
    if (line.length === VALUES_PER_LINE) {
      yield `${line.join()},`;
      line = [];
    }
    line.push(value);
  }
  yield `${line.join()}]}`;
}

function* formatJsonValues({ dtype, data }: Tensor): Generator<string> {
  if (dtype === "string") {
    for (const bytes of data) {
      yield toJson(isUtf8(bytes) ? Buffer.from(bytes).toString() : { b64: bytes });
    }
  } else if (dtype === "resource") {
    for (const handle of data) yield ResourceHandleProto.toJson(handle);
  } else if (dtype === "variant") {
    for (const variant of data) yield VariantTensorDataProto.toJson(variant);
  } else {
    for (const value of data) {
      if (dtype === "bool") yield String(value !== 0);
      else if (Object.is(value, -0)) yield "-0.0";
      else yield Number.isFinite(value) ? String(value) : `"${String(value)}"`;
    }
  }
}
