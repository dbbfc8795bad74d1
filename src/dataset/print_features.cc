#include "dataset/print_features.h"

#include <algorithm>
#include <cmath>

#include "base/base64.h"
#include "base/numbers.h"
#include "base/utf8.h"
#include "json/quote.h"
#include "message/maps.h"
#include "message/path.h"

namespace tensorproto::dataset {
namespace {

void appendFloat(Buffer& out, float value) {
  if (!std::isfinite(value)) {
    const std::string_view infinity = value < 0 ? R"("-Infinity")" : R"("Infinity")";
    out.append(std::isnan(value) ? R"("NaN")" : infinity);
    return;
  }
  char* start = out.reserve(kMaxNumberText);
  char* end = printShortest(start, value);
  // A reader that infers types must see a float in every record.
  const bool hasFloatSyntax = std::any_of(start, end, [](char c) { return c == '.' || c == 'e'; });
  out.advanceTo(hasFloatSyntax ? end : put(end, ".0"));
}

void appendByteString(Buffer& out, Slice bytes) {
  if (getUtf16Length(bytes.text())) {
    appendJsonString(out, bytes.text());
    return;
  }
  out.append(R"({"b64":")");
  appendBase64(out, bytes.bytes());
  out.append(R"("})");
}

// TensorFlow reads such a map entry as missing, and not as an empty list.
bool isFeatureWithoutKind(MessageRef entry) {
  const Field& value = entry.type().value();
  const auto* kind = value.message->fields[0].oneof;
  if (kind == nullptr) return false;
  if (!entry.has(value)) return true;
  const MessageRef feature = entry.child(value);
  return feature.findActiveMember(*kind) == nullptr && feature.unknown().empty();
}

// Every message below an Example wraps one list or map, or is a Feature, which wraps one of three.
class FeaturePrinter {
 public:
  FeaturePrinter(Context& context, Buffer& out) : context_(context), out_(out) {}

  bool printRecord(const Path& path) {
    TRY(checkUnknownFields(path));
    const auto fields = path.message.type().fields;
    if (fields.size() == 1) return printChild(path, fields[0]);
    out_.append(R"({"context":)");
    TRY(printChild(path, fields[0]));
    out_.append(R"(,"featureLists":)");
    TRY(printChild(path, fields[1]));
    out_.append('}');
    return true;
  }

 private:
  bool printChild(const Path& path, const Field& field) {
    const MessageRef child = path.message.has(field)
                                 ? path.message.child(field)
                                 : MessageRef::create(context_.arena, *field.message);
    return printWrapper(Path(path, &field, child));
  }

  bool printWrapper(const Path& path) {
    TRY(checkUnknownFields(path));
    const Field& field = path.message.type().fields[0];
    if (field.oneof == nullptr) return field.isMap ? printMap(path, field) : printList(path, field);
    if (const Field* member = path.message.findActiveMember(*field.oneof)) {
      return printChild(path, *member);
    }
    out_.append("[]");
    return true;
  }

  bool printMap(const Path& path, const Field& field) {
    const List entries = getSortedEntries(path.message, field);
    out_.append('{');
    const size_t startSize = out_.size();
    for (uint32_t i = 0; i < entries.size(); ++i) {
      const MessageRef entry(*field.message, entries[i].slots);
      if (isFeatureWithoutKind(entry)) continue;
      if (out_.size() > startSize) out_.append(',');
      appendJsonString(out_, entry.slice(entry.type().key()).text());
      out_.append(':');
      TRY(printChild(Path(path, &field, entry, i), entry.type().value()));
    }
    out_.append('}');
    return true;
  }

  bool printList(const Path& path, const Field& field) {
    const List list = path.message.list(field);
    out_.append('[');
    for (uint32_t i = 0; i < list.size(); ++i) {
      const Value value = list[i];
      if (i > 0) out_.append(',');
      if (field.message != nullptr) {
        TRY(printWrapper(Path(path, &field, {*field.message, value.slots}, i)));
      } else if (field.kind == Kind::kBytes) {
        appendByteString(out_, value.slice);
      } else if (field.kind == Kind::kFloat) {
        appendFloat(out_, std::bit_cast<float>(static_cast<uint32_t>(value.bits)));
      } else {
        out_.advanceTo(printInteger(out_.reserve(kMaxNumberText), value.bits, true));
      }
    }
    out_.append(']');
    return true;
  }

  bool checkUnknownFields(const Path& path) {
    if (path.message.unknown().empty()) return true;
    context_.fail(kUnknownField, {"this ", path.message.type().fullName,
                                  " has unknown fields, which JSON cannot hold"});
    context_.error.path = path.text();
    return context_.setHint(ErrorHint::kIgnoreUnknown);
  }

  Context& context_;
  Buffer& out_;
};

void appendValues(Buffer& out, const ColumnView& column, IndexRange range) {
  out.append('[');
  for (uint32_t i = range.begin; i < range.end; ++i) {
    if (i > range.begin) out.append(',');
    if (column.kind == FeatureKind::kBytes) {
      appendByteString(out, Slice(column.getString(i)));
    } else if (column.kind == FeatureKind::kFloat) {
      appendFloat(out, static_cast<const float*>(column.values)[i]);
    } else {
      const uint64_t bits = static_cast<const uint64_t*>(column.values)[i];
      out.advanceTo(printInteger(out.reserve(kMaxNumberText), bits, true));
    }
  }
  out.append(']');
}

void appendColumns(Buffer& out, std::span<const ColumnView> columns, uint32_t row,
                   bool isFeatureList) {
  out.append('{');
  const size_t startSize = out.size();
  for (const ColumnView& column : columns) {
    if (column.isFeatureList != isFeatureList || column.isMissing(row)) continue;
    if (out.size() > startSize) out.append(',');
    appendJsonString(out, column.name);
    out.append(':');
    if (!isFeatureList) {
      appendValues(out, column, column.getRowValues(row));
      continue;
    }
    const IndexRange steps = column.getSteps(row);
    out.append('[');
    for (uint32_t step = steps.begin; step < steps.end; ++step) {
      if (step > steps.begin) out.append(',');
      appendValues(out, column, column.getStepValues(step));
    }
    out.append(']');
  }
  out.append('}');
}

}  // namespace

void printFeatureLine(std::span<const ColumnView> columns, uint32_t row, Buffer& out) {
  if (std::ranges::any_of(columns, &ColumnView::isFeatureList)) {
    out.append(R"({"context":)");
    appendColumns(out, columns, row, false);
    out.append(R"(,"featureLists":)");
    appendColumns(out, columns, row, true);
    out.append('}');
  } else {
    appendColumns(out, columns, row, false);
  }
  out.append('\n');
}

bool printFeatures(Context& context, MessageRef example, Buffer& out) {
  return FeaturePrinter(context, out).printRecord(Path(example));
}

}  // namespace tensorproto::dataset
