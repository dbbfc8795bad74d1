// Each directory lists its public exports in public.ts.
export * from "./base/public.js";
export * from "./dataset/public.js";
export * from "./detect/public.js";
export * from "./diff/public.js";
export * from "./files/public.js";
export * from "./generated/messages.js";
export * from "./interchange/public.js";
export * from "./io/public.js";
export * from "./literals/public.js";
export * from "./message/public.js";
export * from "./model/public.js";
export * from "./records/public.js";
export * from "./schema/public.js";
export * from "./summary/public.js";
export * from "./syntax/public.js";
export * from "./tensor/public.js";
export * from "./wire/public.js";
