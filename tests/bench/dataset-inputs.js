// The inputs of datasets.js: seeded records, and the spec that reads them.
import { Example, toExample, writeRecords } from "tensorproto";
import { concatChunks } from "../support/chunks.js";
import { createRandomBytes } from "../support/random.js";

let state = 1;
const getRandom = () => (state = (state * 48271) % 0x7fff_ffff) / 0x7fff_ffff;
/** Returns an integer below `limit` whose logarithm is uniform, as counts and token IDs have. */
const getSkewedInteger = (limit) => Math.floor(limit ** getRandom()) - 1;
const createList = (length, create) => Array.from({ length }, (_, index) => create(index));

/** The layout of the Criteo logs: a label, 13 counts and 26 hashed categories. */
function createClick() {
  const createCategory = () => Math.imul(getSkewedInteger(1e5) + 1, 0x9e3779b1) >>> 0;
  return Object.fromEntries([
    ["label", BigInt(getRandom() < 0.25)],
    ...createList(13, (i) => [`int_${i}`, Float32Array.of(getSkewedInteger(5000))]),
    ...createList(13, (i) => [`id_${i}`, BigInt(createCategory())]),
    ...createList(13, (i) => [`cat_${i}`, createCategory().toString(16).padStart(8, "0")]),
  ]);
}

/** The layout of BERT's inputs. */
function createTokens() {
  const length = 64 + Math.floor(65 * getRandom());
  const createIds = (getId) => createList(128, (i) => BigInt(i < length ? getId(i) : 0));
  return {
    input_ids: createIds(() => 100 + getSkewedInteger(30_000)),
    input_mask: createIds(() => 1),
    segment_ids: createIds((i) => i > length / 2),
  };
}

function createImage(index) {
  return { image: createRandomBytes(index + 1, 100_000), label: BigInt(index) };
}

/** Returns `count` distinct records in TFRecord frames. A shard repeats them. */
async function createBlock(create, count) {
  const records = createList(count, (index) => Example.encode(toExample(create(index))));
  return { bytes: await concatChunks(writeRecords(records)), recordCount: count };
}

export const createClickBlock = () => createBlock(createClick, 4000);
export const createTokenBlock = () => createBlock(createTokens, 4000);
export const createImageBlock = () => createBlock(createImage, 32);
