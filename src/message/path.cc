#include "message/path.h"

#include "base/utf8.h"

namespace tensorproto {
namespace {

std::string formatKey(MessageRef entry) {
  const Field& key = entry.type().key();
  if (key.kind == Kind::kString) return concat({"\"", sanitizeText(entry.slice(key).text()), "\""});
  const uint64_t bits = entry.get(key).bits;
  return key.isSignedInteger ? concat({static_cast<int64_t>(bits)}) : concat({bits});
}

}  // namespace

std::string Path::text(std::string_view leaf) const {
  std::string out;
  if (parent != nullptr) out = parent->text(field != nullptr ? field->name : "");
  if (field != nullptr && field->isMap && message.has(message.type().key())) {
    out += concat({"[", formatKey(message), "]"});
    if (leaf == message.type().value().name) return out;
  } else if (field != nullptr && field->isRepeated) {
    out += concat({"[", index == kLast ? parent->message.list(*field).size() - 1 : index, "]"});
  }
  return concat({out, out.empty() || leaf.empty() ? "" : ".", leaf});
}

}  // namespace tensorproto
