#pragma once

#include <string_view>
#include <vector>

#include "message/message.h"
#include "wire/writer.h"

namespace tensorproto {

inline const Field& getTypeUrlField(MessageRef any) { return any.type().fields[0]; }
inline const Field& getPayloadField(MessageRef any) { return any.type().fields[1]; }

// Packs the Any messages of one input. A nested Any is encoded once and then only referenced, so
// the time is linear in the input size, regardless of nesting depth.
class AnyPacker {
 public:
  explicit AnyPacker(Context& context) : context_(context) {}

  // Must be called before an Any's content is parsed.
  void open() { ++openCount_; }
  // Packs `content` into `any`, which becomes resident when the outermost Any is closed.
  bool close(MessageRef any, std::string_view typeUrl, MessageRef content);

 private:
  Context& context_;
  uint32_t openCount_ = 0;
  // The slice of a nested Any is a Range whose `position` is an index into this vector.
  std::vector<Writer*> inner_;
};

// Decodes the payload of a resident Any at nesting depth `depth`. Fails if the Any's schema does
// not define the type, or the payload is invalid.
MessageRef unpackAny(Context& context, MessageRef any, uint32_t depth);

}  // namespace tensorproto
