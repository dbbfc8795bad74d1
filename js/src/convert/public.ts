export { convertMessage, type ConvertOptions, type MessageEncoding } from "./convert-message.js";
