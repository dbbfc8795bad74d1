#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace tensorproto::bindings {

// A list of strings as two columns of createColumnsResult(). js/src/wasm/text-column.ts reads it.
struct TextColumn {
  std::string bytes;
  std::vector<uint32_t> ends;

  [[gnu::noinline]] void add(std::string_view text) {
    bytes += text;
    ends.push_back(bytes.size());
  }
};

}  // namespace tensorproto::bindings
