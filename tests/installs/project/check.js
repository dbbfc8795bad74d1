// The operations that run in every runtime. The tests write inputs.js.
import inputs from "./inputs.js";

const bytes = (name) => Uint8Array.from(inputs[name]);

export function readMessages({ ConfigProto, decodeTensor }) {
  const { dtype, shape, data } = decodeTensor(bytes("tensor"));
  return {
    tensor: { dtype, shape, data: [...data] },
    config: ConfigProto.toText(ConfigProto.decode(bytes("config"))),
  };
}

/** These need the full module, and each library that is loaded on demand. */
async function readFiles({ open, toNpz }) {
  const ids = [];
  for await (const { features } of (await open(bytes("gzippedRecords"))).records()) {
    ids.push(Number(features.feature.id.int64List.value[0]));
  }
  const checkpoint = await open([
    { path: "ckpt.index", file: bytes("snappyIndex") },
    { path: "ckpt.data-00000-of-00001", file: bytes("shard") },
  ]);
  let npz = "";
  for await (const chunk of toNpz(checkpoint.tensors())) npz += new TextDecoder().decode(chunk);
  return { ids, npzMember: /^PK.*?(weights\.npy)/s.exec(npz)?.[1] };
}

export async function check(library) {
  return { ...readMessages(library), ...(await readFiles(library)) };
}
