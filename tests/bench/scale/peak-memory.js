// The peak resident set size of a process on Linux. getrusage would include the parent's peak.
import { readFileSync, writeFileSync } from "node:fs";

export const resetPeakMemory = (pid) => writeFileSync(`/proc/${pid}/clear_refs`, "5");

export const getPeakMemory = (pid) =>
  1024 * /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1];
