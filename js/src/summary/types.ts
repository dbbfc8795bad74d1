import type { NumberDtype } from "../tensor/dtypes.js";
import type { Tensor } from "../tensor/types.js";

export interface Bucket {
  left: number;
  right: number;
  count: number;
}

export type LoggedContent =
  | { kind: "scalar"; value: number; dtype: NumberDtype }
  | { kind: "image"; width: number; height: number; images: Uint8Array[] }
  | { kind: "histogram"; buckets: Bucket[] }
  | { kind: "text"; text: string[]; shape: number[] }
  | { kind: "audio"; clips: Uint8Array[] }
  | { kind: "tensor"; plugin: string; tensor: Tensor };

export type LoggedValue = LoggedContent & {
  tag: string;
  step: bigint;
  /** In seconds since 1970. */
  wallTime: number;
};

export type LoggedScalar = Extract<LoggedValue, { kind: "scalar" }>;
