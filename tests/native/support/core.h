#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "message/message.h"
#include "schema/schema.h"
#include "support/test_call_context.h"

// Wraps the core in the same string-based interface as reference.h, with the same message types.
namespace tensorproto::test::core {

struct Result {
  // Empty if the input was rejected.
  std::optional<std::string> value;
  Error error;

  bool failedWith(ErrorCode code) const { return !value && code == error.code; }
};

enum class InputMode {
  kResident,
  // Reads through an Input, as for bytes from JavaScript.
  kWindow,
  // Like kWindow, with `defersVarints`, as for a tensor.
  kWindowDeferring,
};

const Schema& getSchema();
const MessageType& getType(std::string_view name);

// `message` may be the null handle that signals failure.
Result encodeMessage(TestCallContext& call, MessageRef message);

Result reencode(const std::string& type, std::string_view bytes,
                InputMode mode = InputMode::kResident);
Result binaryToText(const std::string& type, std::string_view bytes);
Result textToBinary(const std::string& type, std::string_view text);
Result jsonToBinary(const std::string& type, std::string_view json);

}  // namespace tensorproto::test::core
