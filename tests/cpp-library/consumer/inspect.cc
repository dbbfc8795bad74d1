// Runs the library on the input of library.test.js. Each line of stdin is a command with
// tab-separated arguments, and gives one line of JSON. Bytes are hexadecimal in both directions.

#include <tensorproto/tensorproto.h>

#include <iostream>
#include <sstream>

using namespace tensorproto;

namespace {

std::string parseHex(const std::string& hex) {
  std::string bytes;
  for (size_t i = 0; i < hex.size(); i += 2)
    bytes += static_cast<char>(std::stoi(hex.substr(i, 2), nullptr, 16));
  return bytes;
}

template <typename Bytes>
std::string formatHex(const Bytes& bytes) {
  std::string text = "\"";
  for (const auto byte : bytes) {
    for (const int shift : {4, 0})
      text += "0123456789abcdef"[(static_cast<uint8_t>(byte) >> shift) & 15];
  }
  return text + '"';
}

template <typename Items, typename Format>
std::string formatArray(Items&& items, Format format) {
  std::string text;
  for (const auto& item : items) text += (text.empty() ? "" : ",") + format(item);
  return "[" + text + "]";
}

std::string formatFailure(const Error& error) {
  return R"({"error":")" + std::string(getName(error.code)) + R"(","message":)" +
         formatHex(formatError(error)) + "}";
}

// As in tests/data, floats of under 32 bits are widened.
std::string formatValues(const Tensor& tensor) {
  if (const auto strings = tensor.strings())
    return formatArray(*strings, formatHex<std::string_view>);
  if (const auto messages = tensor.messages()) {
    return formatArray(*messages,
                       [](const Message& message) { return formatHex(message.encode()); });
  }
  const bool isSmallFloat =
      getName(tensor.dtype()).contains("float") && tensor.dtype() != DataType::kFloat64;
  return formatHex(
      (isSmallFloat ? tensor.convert(DataType::kFloat32).value() : tensor).bytes().value());
}

std::string formatTensor(const Tensor& tensor) {
  return R"({"dtype":")" + std::string(getName(tensor.dtype())) + R"(","shape":)" +
         formatArray(tensor.shape(), [](int64_t size) { return std::to_string(size); }) +
         R"(,"data":)" + formatValues(tensor) + "}";
}

Tensor recreateTensor(const Tensor& tensor) {
  if (const auto strings = tensor.strings()) return createTensor(tensor.shape(), *strings).value();
  if (const auto messages = tensor.messages())
    return createTensor(tensor.dtype(), tensor.shape(), *messages).value();
  return createTensorFromBytes(tensor.dtype(), tensor.shape(), tensor.bytes().value()).value();
}

// Lists the tensor as it is decoded, and after each way of writing it.
std::string inspectTensor(std::span<const std::byte> bytes) {
  const Tensor decoded = decodeTensor(bytes).value();
  const Tensor created = recreateTensor(decoded);
  const std::vector tensors = {
      decoded,
      decodeTensor(decodeMessage("TensorProto", bytes).value()).value(),
      decodeTensor(encodeTensor(created).value()).value(),
      decodeTensor(encodeTensor(created, {.typedFields = true}).value()).value(),
      decodeTensor(toTensorProto(created).value()).value(),
      created};
  return formatArray(tensors, formatTensor);
}

std::string inspectMessage(const std::string& type, const std::string& encoding,
                           const std::string& input) {
  const Message message =
      (encoding == "text"   ? parseText(type, input)
       : encoding == "json" ? parseJson(type, input)
                            : decodeMessage(type, std::as_bytes(std::span(input))))
          .value();
  return R"({"binary":)" + formatHex(message.encode()) + R"(,"text":)" +
         formatHex(message.toText().value()) + R"(,"json":)" + formatHex(message.toJson().value()) +
         "}";
}

std::string inspectRecords(const std::string& path, const std::string& type) {
  return formatArray(readRecords(path), [&](const auto& record) {
    return std::to_string(decodeMessage(type, record.value()).value().encode().size());
  });
}

std::string inspectCheckpoint(const std::string& path) {
  const CheckpointReader reader = CheckpointReader::open(path).value();
  return formatArray(reader.variables(), [&](const VariableInfo& variable) {
    return "[\"" + variable.name + "\"," +
           formatTensor(reader.readVariable(variable.name).value()) + "]";
  });
}

std::string runCommand(const std::string& line) {
  std::istringstream stream(line);
  std::vector<std::string> words(4);
  for (std::string& word : words) std::getline(stream, word, '\t');
  if (words[0] == "message") return inspectMessage(words[1], words[2], parseHex(words[3]));
  if (words[0] == "records") return inspectRecords(words[1], words[2]);
  if (words[0] == "checkpoint") return inspectCheckpoint(words[1]);
  const std::string input = parseHex(words[1]);
  return inspectTensor(std::as_bytes(std::span(input)));
}

}  // namespace

int main() {
  for (std::string line; std::getline(std::cin, line);) {
    try {
      std::cout << runCommand(line) << '\n';
    } catch (const std::bad_expected_access<Error>& failure) {
      std::cout << formatFailure(failure.error()) << '\n';
    }
  }
}
