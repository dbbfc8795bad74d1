import { PRESENCE_BITS_PER_SLOT, SLOT_WORDS } from "../constants.js";

/** Returns the number of 32-bit words before a message's first field. See src/message/message.h. */
export function getHeaderWords(fieldCount: number): number {
  return SLOT_WORDS * (Math.floor(fieldCount / PRESENCE_BITS_PER_SLOT) + 1);
}
