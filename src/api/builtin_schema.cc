#include "api/builtin_schema.h"

#include <stdexcept>

namespace tensorproto::api {
namespace {

// Some ccache releases do not track embedded files, so this marker opts out: ccache:disable
constexpr uint8_t kDescriptorSet[] = {
#embed "builtin.binpb"
};

std::shared_ptr<const Schema> loadBuiltinSchema() {
  Context context;
  auto schema = std::make_shared<Schema>();
  if (!schema->add(context, kDescriptorSet)) throw std::logic_error(context.error.reason);
  return schema;
}

}  // namespace

const std::shared_ptr<const Schema>& getBuiltinSchema() {
  // It is never destroyed, so static destructors and detached threads can use the library.
  static const auto& schema = *new std::shared_ptr(loadBuiltinSchema());
  return schema;
}

}  // namespace tensorproto::api
