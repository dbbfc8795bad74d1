export {
  createPredictRequest,
  createSampleRequest,
  type PredictInput,
  type PredictRequestOptions,
  type SampleRequestOptions,
} from "./request.js";
export {
  fromRestRequest,
  fromRestResponse,
  type RestOptions,
  toRestRequest,
  toRestResponse,
} from "./rest.js";
export type { Signature } from "./signature.js";
