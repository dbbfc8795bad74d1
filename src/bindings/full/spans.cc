#include <emscripten/bind.h>

#include <array>
#include <vector>

#include "bindings/columns.h"
#include "bindings/session.h"
#include "wire/reader.h"

namespace tensorproto::bindings {
namespace {

constexpr uint32_t kMaxSpansPerBatch = 1024;

// Returns the position of the end tag of a validated group.
uint32_t findEndTag(Reader& reader, uint32_t firstField, uint32_t end) {
  WireField inner{.end = firstField};
  while (reader.read(inner.end, end, inner) && inner.type != WireType::kEndGroup) {
    reader.skipGroup(inner, end, 0);
  }
  return inner.start;
}

Range getPayloadRange(Reader& reader, const WireField& field) {
  if (field.type == WireType::kLength) return field.payload();
  const uint8_t* const tag = reader.peek(field.start);
  uint64_t ignored = 0;
  const uint32_t start = field.start + static_cast<uint32_t>(readVarint(tag, ignored) - tag);
  const bool isGroup = field.type == WireType::kStartGroup;
  const uint32_t end = isGroup ? findEndTag(reader, start, field.end) : field.end;
  return {.position = start, .size = end - start};
}

// Returns a batch of the input's fields from `position`. A corrupt field ends the batch, and is an
// error only if it is the first field. Columns: five words for each field, and its value.
Address readSpans(uint32_t position) {
  Reader reader(session.context, getHostInput());
  std::vector<uint32_t> words;
  std::vector<uint64_t> values;
  WireField field{.end = position};
  for (uint32_t count = 0; count < kMaxSpansPerBatch && field.end < reader.size(); ++count) {
    field.value = 0;
    if (!reader.read(field.end, reader.size(), field) ||
        !reader.skipGroup(field, reader.size(), 0)) {
      if (count == 0) return 0;
      break;
    }
    const Range payload = getPayloadRange(reader, field);
    words.append_range(std::array{field.number, static_cast<uint32_t>(field.type), payload.position,
                                  payload.end(), field.end});
    values.push_back(field.value);
  }
  return createColumnsResult(words, values);
}

}  // namespace

EMSCRIPTEN_BINDINGS(spans) { emscripten::function("readSpans", readSpans); }

}  // namespace tensorproto::bindings
