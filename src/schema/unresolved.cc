#include "schema/unresolved.h"

#include "base/utf8.h"

namespace tensorproto {

bool failInvalidSchema(Context& context, std::string_view name, std::string_view reason) {
  return context.fail(kInvalidSchema, {"the descriptor set is invalid: \"", sanitizeText(name, 200),
                                       "\" ", reason});
}

bool failIncompleteSchema(Context& context, std::string_view referrer, std::string_view missing) {
  return context.fail(kInvalidSchema,
                      {"the descriptor set is incomplete: ", sanitizeText(referrer, 200), " needs ",
                       sanitizeText(missing, 200), "; run protoc with --include_imports"});
}

}  // namespace tensorproto
