export { showUnknown, type UnknownField, type UnknownMessage } from "./show-unknown.js";
