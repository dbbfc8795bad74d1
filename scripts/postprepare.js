// Builds the package in the temporary clone of `npm install git+URL`.
//
// npm lists a `prepare` script as an install script of the tarball, with a warning. It does not list
// `postprepare`, which runs after every `npm install` in a checkout. npm sets this variable only in
// the temporary clone.
if (process.env._PACOTE_NO_PREPARE_) await import("./build-package.js");
