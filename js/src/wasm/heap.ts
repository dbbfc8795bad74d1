// Views of the WebAssembly memory. Growth detaches them, so call `refreshViews` after any call that
// may allocate, and never hold one across such a call.

/** The typed arrays of which the heap has a view. */
export type NumberArray =
  | Float64ArrayConstructor
  | Float32ArrayConstructor
  | Int32ArrayConstructor
  | Uint32ArrayConstructor
  | BigInt64ArrayConstructor
  | BigUint64ArrayConstructor;

export let U8: Uint8Array<ArrayBuffer>;
export let I32: Int32Array<ArrayBuffer>;
export let U32: Uint32Array<ArrayBuffer>;
export let F32: Float32Array<ArrayBuffer>;
export let F64: Float64Array<ArrayBuffer>;
export let I64: BigInt64Array<ArrayBuffer>;
export let U64: BigUint64Array<ArrayBuffer>;
let heapBuffer: ArrayBuffer;

type Memory = Pick<WebAssembly.Memory, "buffer">;

let memory: Memory;

export function viewMemory(next: Memory): void {
  memory = next;
  heapBuffer = memory.buffer;
  U8 = new Uint8Array(heapBuffer);
  I32 = new Int32Array(heapBuffer);
  U32 = new Uint32Array(heapBuffer);
  F32 = new Float32Array(heapBuffer);
  F64 = new Float64Array(heapBuffer);
  I64 = new BigInt64Array(heapBuffer);
  U64 = new BigUint64Array(heapBuffer);
}

export function refreshViews(): void {
  if (U8.length === 0) viewMemory(memory);
}

export function viewHeap(address: number, size: number): Uint8Array<ArrayBuffer> {
  return new Uint8Array(heapBuffer, address, size);
}

export function copyHeap(address: number, size: number): Uint8Array<ArrayBuffer> {
  return U8.slice(address, address + size);
}

export function getHeapView(type: NumberArray): InstanceType<NumberArray> {
  if (type === Float32Array) return F32;
  if (type === BigInt64Array) return I64;
  if (type === Int32Array) return I32;
  if (type === Float64Array) return F64;
  return type === Uint32Array ? U32 : U64;
}
