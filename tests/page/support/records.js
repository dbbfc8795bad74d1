import { writeRecords } from "tensorproto";

export async function encodeRecords(records, type) {
  return new Uint8Array(await new Response(writeRecords(records, { type })).arrayBuffer());
}
