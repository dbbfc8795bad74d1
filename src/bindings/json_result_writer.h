#pragma once

#include <string_view>

#include "base/buffer.h"
#include "base/concat.h"
#include "bindings/session.h"
#include "json/quote.h"

namespace tensorproto::bindings {

// Writes a small or infrequent result as JSON, such as an error or the fields of a type.
class JsonResultWriter {
 public:
  // `bracket` is one of {}[]. `key` is required inside an object.
  [[gnu::noinline]] JsonResultWriter& open(char bracket, std::string_view key = {}) {
    startValue(key);
    out_.append(bracket);
    isFirst_ = true;
    return *this;
  }
  [[gnu::noinline]] JsonResultWriter& close(char bracket) {
    out_.append(bracket);
    isFirst_ = false;
    return *this;
  }

  [[gnu::noinline]] JsonResultWriter& text(std::string_view key, std::string_view value) {
    startValue(key);
    appendJsonString(out_, value);
    return *this;
  }
  [[gnu::noinline]] JsonResultWriter& number(std::string_view key, Fragment value) {
    startValue(key);
    out_.append(concat({value}));
    return *this;
  }

  [[nodiscard]] Address finish() const { return createTextResult(out_.text()); }

 private:
  [[gnu::noinline]] void startValue(std::string_view key) {
    if (!isFirst_) out_.append(',');
    isFirst_ = false;
    if (key.empty()) return;
    appendJsonString(out_, key);
    out_.append(':');
  }

  Buffer& out_ = createTextBuffer();
  bool isFirst_ = true;
};

}  // namespace tensorproto::bindings
