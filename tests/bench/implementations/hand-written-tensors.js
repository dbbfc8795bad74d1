// The fastest known conversions between a peer's TensorProto and a typed array.
// Each is specialized for the dtype of one benchmark, and performs no validation.

const DTYPES = {
  float32: { number: 1, array: Float32Array, field: "floatVal" },
  int32: { number: 3, array: Int32Array, field: "intVal" },
  uint8: { number: 4, array: Uint8Array, field: "intVal" },
  int8: { number: 6, array: Int8Array, field: "intVal" },
  string: { number: 7, field: "stringVal" },
  int64: { number: 9, array: BigInt64Array, field: "int64Val" },
  float16: { number: 19, field: "halfVal" },
};

function createFloat16Table() {
  return Float32Array.from({ length: 0x1_0000 }, (_, bits) => {
    const exponent = (bits >> 10) & 31;
    const fraction = (bits & 1023) / 1024;
    const magnitude = exponent === 0 ? fraction * 2 ** -14 : (1 + fraction) * 2 ** (exponent - 15);
    return bits >> 15 ? -magnitude : magnitude;
  });
}

function createValueReader({ dtype, typedFields }, { writeLong }) {
  const { array } = DTYPES[dtype];
  if (dtype === "string") {
    const decoder = new TextDecoder();
    return (values) => values.map((bytes) => decoder.decode(bytes));
  }
  if (!typedFields) return (content) => new array(new Uint8Array(content).buffer);
  if (dtype === "float16") {
    const table = createFloat16Table();
    return (values) => {
      const data = new Float32Array(values.length);
      for (let i = 0; i < values.length; i++) data[i] = table[values[i]];
      return data;
    };
  }
  if (dtype !== "int64" || !writeLong) return (values) => new array(values);
  return (values) => {
    const words = new Int32Array(2 * values.length);
    for (let i = 0; i < values.length; i++) writeLong(words, 2 * i, values[i]);
    return new BigInt64Array(words.buffer);
  };
}

function createValueWriter({ dtype, typedFields }, { fromLongs, needsArrays }) {
  if (dtype === "string") {
    const encoder = new TextEncoder();
    return (strings) => strings.map((text) => encoder.encode(text));
  }
  if (!typedFields) return (data) => new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  if (dtype === "int64") return fromLongs;
  const adaptArray = needsArrays ? (data) => Array.from(data) : (data) => data;
  if (dtype !== "float16") return adaptArray;
  return (data) => adaptArray(new Uint16Array(new Float16Array(data).buffer));
}

export function createTensorOperations(benchmark, { decode, encode }, dialect) {
  const { dtype, typedFields } = benchmark;
  const { number, field } = DTYPES[dtype];
  const values = dialect.getPropertyName(typedFields ? field : "tensorContent");
  const tensorShape = dialect.getPropertyName("tensorShape");
  const readValues = createValueReader(benchmark, dialect);
  const writeValues = createValueWriter(benchmark, dialect);
  function createTensorProto({ shape, data }) {
    const dim = dialect.fromLongs(shape).map((size) => ({ size }));
    return { dtype: number, [tensorShape]: { dim }, [values]: writeValues(data) };
  }
  return {
    encode,
    decodeTensor(bytes) {
      const proto = decode(bytes);
      const shape = proto[tensorShape].dim.map(({ size }) => dialect.toNumber(size));
      return { dtype, shape, data: readValues(proto[values]) };
    },
    encodeTensor: (tensor) => encode(createTensorProto(tensor)),
    // The data is copied, because tensorproto's result does not alias the tensor.
    toTensorProto: ({ shape, data }) =>
      createTensorProto({ shape, data: new data.constructor(data) }),
  };
}
