// A strict program that uses the published types. It is compiled, never run.
import {
  ConfigProto,
  DataType,
  decodeTensor,
  diff,
  encodeTensor,
  type ErrorCode,
  formatBytes,
  GPUOptions,
  loadSchema,
  type MessageInit,
  messageType,
  type MessageType,
  open,
  PredictRequest,
  type ResourceHandleProto,
  RewriterConfig,
  type StringList,
  type Tensor,
  TensorProto,
  TensorProtoError,
  toTensorProto,
} from "tensorproto";
import { describe } from "tensorproto/descriptions";

/** Compiles only where the value is a `T`, and not `any`. */
declare function is<T>(): <V extends T>(
  value: V,
  ...notAny: 0 extends 1 & V ? [never] : []
) => void;
declare const bytes: Uint8Array;

// Tensors narrow by dtype, also when destructured.
const { dtype, shape, data } = decodeTensor(bytes);
is<number[]>()(shape);
if (dtype === "float32" || dtype === "bfloat16") is<Float32Array>()(data);
if (dtype === "int64") is<BigInt64Array>()(data);
if (dtype === "bool") is<Uint8Array>()(data);
if (dtype === "string") is<StringList>()(data);
if (dtype === "resource") is<ResourceHandleProto[]>()(data);
// @ts-expect-error -- not narrowed
is<Float32Array>()(data);
const raw = decodeTensor(bytes, { bits: true });
if ("bits" in raw) is<Uint16Array | Uint8Array>()(raw.bits);
is<Tensor>()(decodeTensor(TensorProto.decode(bytes), { copy: false }));
is<Tensor[]>()([bytes].map((one) => decodeTensor(one)));

// What is read can be written, and what is written can be sent.
new Blob([encodeTensor(decodeTensor(bytes)), encodeTensor(raw), ConfigProto.encode({})]);
encodeTensor({ dtype: "int64", shape: [2], data: [1n, 2] });
encodeTensor({ data: new Float32Array(2) });
encodeTensor({ data: ["cat", bytes] });
// @ts-expect-error -- a plain array implies no dtype
encodeTensor({ data: [1, 2] });
// @ts-expect-error -- no such dtype
encodeTensor({ dtype: "float", data: [1] });
// @ts-expect-error -- only small floats have bits
encodeTensor({ dtype: "float32", bits: [1] });

// Messages.
const config: ConfigProto = ConfigProto.fromText("");
config.allowSoftPlacement = true;
config.gpuOptions = GPUOptions.create({ allowGrowth: true });
config.deviceCount.GPU = 0;
is<bigint>()(config.operationTimeoutInMs);
is<GPUOptions.Experimental | undefined>()(config.gpuOptions.experimental);
is<MessageType<GPUOptions.Experimental.VirtualDevices>>()(GPUOptions.Experimental.VirtualDevices);
is<Float32Array>()(TensorProto.create().floatVal);
is<string>()(formatBytes(ConfigProto.encode(config), "go"));
const { decode, merge } = ConfigProto;
is<ConfigProto>()(merge(decode(bytes.buffer), { logDevicePlacement: true }));

const toggle: RewriterConfig.Toggle = "OFF";
is<1>()(DataType.DT_FLOAT);
is<string | undefined>()(DataType[1]);
RewriterConfig.create({ remapping: toggle, layoutOptimizer: RewriterConfig.Toggle.ON });

const partial: MessageInit<ConfigProto> = {
  operationTimeoutInMs: 5,
  deviceCount: { GPU: 0 },
  rpcOptions: null,
  gpuOptions: { experimental: { virtualDevices: [{ memoryLimitMb: [1024] }] } },
};
PredictRequest.encode({ inputs: { x: toTensorProto({ data: ["a"] }), y: { int64Val: [1, 2n] } } });
// @ts-expect-error -- a misspelled property
ConfigProto.encode({ gpuOptions: { allowGrowht: true } });
// @ts-expect-error -- a wrong type
ConfigProto.encode({ allowSoftPlacement: 1 });
// @ts-expect-error -- no such enum value
TensorProto.encode({ dtype: "float32" });
// @ts-expect-error -- an entry of a map cannot be absent
ConfigProto.encode({ deviceCount: { GPU: undefined } });
// @ts-expect-error -- bytes are not a message
ConfigProto.toText(bytes);

// Types that are known only at run time.
const found = messageType("ConfigProto");
is<string>()(found.toText(found.decode(bytes)));
found.encode({ anything: { nested: [1] } });
const Train = loadSchema(bytes).messageType<{ batchSize?: number }>("Train");
is<number | undefined>()(Train.decode(bytes).batchSize);

for (const difference of diff(ConfigProto, partial, bytes)) {
  if (difference.kind === "values") is<number>()(difference.count);
}
void open("model").then(async (model) => {
  for await (const entry of model.tensors()) is<Tensor>()(await entry.read());
});
is<string | undefined>()(describe(ConfigProto.typeName, ConfigProto.fields[0]?.name));

declare const error: unknown;
if (error instanceof TensorProtoError)
  is<[ErrorCode, number | undefined]>()([error.code, error.line]);
