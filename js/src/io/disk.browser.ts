import { TensorProtoError } from "../base/errors.js";

function throwPathError(): never {
  throw new TensorProtoError(
    "INVALID_ARGUMENT",
    "a string is a path, and this runtime has no file system; pass a File, a stream or bytes " +
      "(for text, new TextEncoder().encode(text))",
  );
}

export {
  throwPathError as createAppendFile,
  throwPathError as createDiskFileSystem,
  throwPathError as expandGlob,
  throwPathError as openDiskDirectory,
  throwPathError as toFilePath,
};
