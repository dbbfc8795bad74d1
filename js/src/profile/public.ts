export { type OpTiming, type Profile, summarizeOps, toChromeTrace } from "./timeline.js";
