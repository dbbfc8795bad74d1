#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <initializer_list>
#include <string_view>

#include "base/concat.h"

// The files of this directory form a program that prints js/src/constants.ts. It is compiled to
// WebAssembly, so sizes and offsets are those of the modules. Each file defines its Sections.
namespace tensorproto::constants {

// Runs `printSection` during static initialization, so sections appear in link order.
struct Section {
  explicit Section(void (*printSection)()) { printSection(); }
};

inline void printLine(Fragments line) { std::puts(concat(line).c_str()); }

inline void printNumber(std::string_view name, Fragment value) {
  printLine({"export const ", name, " = ", value, ";"});
}

// Prints a byte offset or size in 32-bit words, the unit of the heap views I32 and U32.
inline void printWords(std::string_view name, size_t byteCount) {
  printNumber(name, byteCount / sizeof(uint32_t));
}

inline void printStringUnion(std::string_view name, std::initializer_list<const char*> members) {
  printLine({"export type ", name, " ="});
  for (const char* member : members) printLine({"  | \"", member, "\""});
  printLine({";"});
}

}  // namespace tensorproto::constants
