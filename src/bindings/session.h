#pragma once

#include <emscripten/em_macros.h>

#include <cstdint>
#include <optional>
#include <vector>

#include "base/buffer.h"
#include "base/context.h"
#include "message/message.h"
#include "syntax/source.h"

// Exports a function without embind's invoker, which would take a fifth of a small call's time.
// createBindings() in js/src/wasm/bindings.ts converts the parameters and the result.
#define DIRECT_EXPORT extern "C" EMSCRIPTEN_KEEPALIVE

// Bound functions take and return only numbers, which keeps a call cheap. A function that fails
// returns 0 or false, and JavaScript then calls takeError().
namespace tensorproto::bindings {

using Address = uintptr_t;

static_assert(sizeof(Value) == 8 && sizeof(Slice) == 8, "js/src/marshal/ relies on this layout");

// The state that lives from the start of a public call to its end.
struct Session {
  Context context;
  std::optional<Buffer> text;
  std::vector<Ignored> ignored;
};

extern Session session;

// `mergesDuplicates` is 0, 1, or -1 for the type's default.
inline ParseOptions createParseOptions(bool ignoresUnknown, int32_t mergesDuplicates = -1) {
  session.ignored.clear();
  ParseOptions options{.ignored = ignoresUnknown ? &session.ignored : nullptr};
  if (mergesDuplicates >= 0) options.mergesDuplicates = mergesDuplicates != 0;
  return options;
}

// Returns the output that writes to the result array in JavaScript.
Output& getHostOutput();

// Returns a slice of the entire input buffer that JavaScript has set.
Slice getHostInput();

template <typename T>
T& at(Address address) {
  return *reinterpret_cast<T*>(address);
}

inline Address toAddress(const void* pointer) { return reinterpret_cast<Address>(pointer); }
inline Address toAddress(MessageRef message) { return toAddress(message.asValue().slots); }

inline MessageRef viewMessage(Address type, Address slots) {
  return {at<const MessageType>(type), &at<Value>(slots)};
}

inline std::string_view viewText(Address address, uint32_t size) {
  return {&at<const char>(address), size};
}

// Returns an empty buffer, which is valid until the call ends or creates another buffer.
inline Buffer& createByteBuffer() { return session.text.emplace(); }

// Like createByteBuffer(), but the call fails when the text exceeds the maximum string length.
Buffer& createTextBuffer();

// Returns the address of a Slice of `text`, for JavaScript to read.
inline Address createTextResult(std::string_view text) {
  return toAddress(&(session.context.arena.make<Slice>() = Slice(text)));
}

}  // namespace tensorproto::bindings
