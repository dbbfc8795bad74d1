// The writer's thresholds. The bundler inlines constants only from a file that has no imports.

export const BLOCK_WORDS = 4096;
/** The maximum length of joined strings, chosen so that their slots are still cached when encoded. */
export const MAX_JOINED_LENGTH = 0x4000;
/** For a smaller array, a copy is cheaper than a call back to JavaScript. */
export const MIN_EXTERNAL_BYTES = 4096;
/** Up to this length, a loop copies a string or an array faster than a built-in function. */
export const MAX_LOOP_LENGTH = 24;
