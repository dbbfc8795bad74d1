export type {
  AnyMessage,
  AnyMessageType,
  Message,
  MessageInit,
  MessageType,
} from "./message-type.js";
