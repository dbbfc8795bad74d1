#include "message/required.h"

#include "message/maps.h"
#include "message/path.h"

namespace tensorproto {
namespace {

bool checkRequiredFields(Context& context, const Path& path) {
  const MessageRef message = path.message;
  for (const Field& field : message.type().fields) {
    if (field.isRequired && !message.has(field)) {
      context.fail(kMissingField, {"required field is not set"});
      context.error.path = path.text(field.name);
      return false;
    }
    if (field.message == nullptr || !field.message->reachesRequired || !message.has(field))
      continue;
    if (!field.isRepeated) {
      TRY(checkRequiredFields(context, {path, &field, message.child(field)}));
      continue;
    }
    // A map entry that is overwritten by a later entry is not checked.
    const List list = field.isMap ? getSortedEntries(message, field) : message.list(field);
    for (uint32_t i = 0; i < list.size(); ++i) {
      TRY(checkRequiredFields(context, {path, &field, {*field.message, list[i].slots}, i}));
    }
  }
  return true;
}

}  // namespace

bool checkRequiredRecursively(Context& context, MessageRef message) {
  return checkRequiredFields(context, Path(message));
}

}  // namespace tensorproto
