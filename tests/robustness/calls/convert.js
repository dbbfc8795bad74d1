import { ConfigProto } from "tensorproto";

export const calls = {
  convertMessage: [
    [ConfigProto, Uint8Array.of(0x38, 1), { from: "binary", to: "json", indent: 1, maxDepth: 9 }],
    [ConfigProto, "allow_soft_placement: true", { to: "binary", ignoreUnknown: true }],
  ],
};
