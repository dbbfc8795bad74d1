export {
  type ByteLanguage,
  type ByteLanguageName,
  byteLanguages,
  findByteLanguage,
  formatBytes,
  guessByteLanguage,
  parseBytes,
} from "./literals.js";
