// The system calls that reading a directory tree needs, in the callback style of "node:fs".
import type { BigIntStats } from "node:fs";

type Callback<T> = (error: NodeJS.ErrnoException | null, result: T) => void;

export interface DiskCalls {
  stat(path: string, options: { bigint: true }, callback: Callback<BigIntStats>): void;
  readdir(path: string, callback: Callback<string[]>): void;
  open(path: string, flags: string, callback: Callback<number>): void;
  read(
    descriptor: number,
    target: Uint8Array,
    offset: number,
    length: number,
    position: number,
    callback: Callback<number>,
  ): void;
}

/** How long a sequence of blocking calls may keep the event loop waiting. */
const TIME_SLICE_MS = 10;

/** For a cached file, a round trip to the thread pool costs several times as much as the call. */
export function createBlockingCalls(): DiskCalls {
  const fs = process.getBuiltinModule("node:fs");
  let sliceStart = Date.now();

  function runCall<T>(call: () => T, callback: Callback<T>): void {
    if (Math.abs(Date.now() - sliceStart) > TIME_SLICE_MS) {
      setImmediate(() => {
        sliceStart = Date.now();
        runCall(call, callback);
      });
      return;
    }
    try {
      callback(null, call());
    } catch (error) {
      callback(error as Error, undefined as never);
    }
  }

  return {
    stat(path, options, callback) {
      runCall(() => fs.statSync(path, options), callback);
    },
    readdir(path, callback) {
      runCall(() => fs.readdirSync(path), callback);
    },
    open(path, flags, callback) {
      runCall(() => fs.openSync(path, flags), callback);
    },
    read(descriptor, target, offset, length, position, callback) {
      runCall(() => fs.readSync(descriptor, target, offset, length, position), callback);
    },
  };
}
