#include "diff/diff.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/utf8.h"
#include "diff/format.h"
#include "diff/name_index.h"
#include "diff/tensor_type.h"
#include "diff/unknown.h"
#include "diff/values.h"
#include "message/any.h"
#include "message/maps.h"

namespace tensorproto::diff {
namespace {

constexpr size_t kMaxNameLength = 400;

// Like Path, but shared by two messages, and able to identify a list element by name.
struct Location {
  const Location* parent = nullptr;
  const Field* field = nullptr;
  uint32_t depth = 0;
  // For a list or map element, one of the following members is set.
  std::optional<uint32_t> index = std::nullopt;
  std::optional<std::string_view> name = std::nullopt;
  MessageRef entry = {};
};

std::string formatLocation(Context& context, const Location& location) {
  if (location.parent == nullptr) return {};
  std::string out = formatLocation(context, *location.parent);
  out += concat({out.empty() ? "" : ".", sanitizeText(location.field->name, kMaxNameLength)});
  std::string key;
  if (location.index) key = concat({*location.index});
  if (location.name) key = formatText(*location.name, 0, kMaxNameLength);
  if (location.entry) {
    const Field& field = location.entry.type().key();
    key = field.isScalar() ? formatValue(context, field, location.entry.get(field))
                           : formatText(location.entry.slice(field).text(), 0, kMaxNameLength);
  }
  return key.empty() ? out : concat({out, "[", key, "]"});
}

bool isNan(const Field& field, Value value) {
  return (field.kind == Kind::kFloat && std::isnan(load<float>(&value.bits))) ||
         (field.kind == Kind::kDouble && std::isnan(load<double>(&value.bits)));
}

// The values of an Example's float feature are data, as those of a tensor are.
bool isFloatFeature(const Location& location) {
  const Field* owner = location.parent->field;
  return location.field->kind == Kind::kFloat && owner != nullptr && owner->message != nullptr &&
         owner->message->fullName == "tensorflow.FloatList";
}

// Each function returns false to end the traversal: when a limit is exceeded or, during an equality
// test, at the first difference.
class Differ {
 public:
  Differ(Context& context, Tolerance tolerance, std::vector<Difference>& differences)
      : context_(context), tolerance_(tolerance), differences_(&differences) {}

  bool compareMessages(const Location& location, MessageRef a, MessageRef b) {
    if (location.depth > context_.limits.maxDepth) {
      context_.failTooDeep();
      return stopAtLimit(location);
    }
    if (const auto header = tryReadTensorHeader(context_, a))
      return compareTensors(location, a, b, *header);
    return a.type().isAny ? compareAnys(location, a, b) : compareFields(location, a, b);
  }

 private:
  bool compareFields(const Location& location, MessageRef a, MessageRef b,
                     bool skipsTensorValue = false) {
    for (const Field& field : a.type().fields) {
      if (!a.isSet(field) && !b.isSet(field)) continue;
      if (skipsTensorValue && isTensorValueField(field)) continue;
      TRY(compareField({.parent = &location, .field = &field, .depth = location.depth + 1}, a, b));
    }
    return compareUnknownFields(location, a, b);
  }

  bool compareField(const Location& location, MessageRef a, MessageRef b) {
    const Field& field = *location.field;
    if (field.isMap)
      return compareMaps(location, getSortedEntries(a, field), getSortedEntries(b, field));
    if (field.isRepeated) return compareLists(location, a, b);
    const auto getValue = [&field](MessageRef message) -> std::optional<Value> {
      if (message.has(field)) return message.get(field);
      if (field.hasPresence) return std::nullopt;
      return field.isScalar() ? Value{.bits = 0} : Value{.slice = Slice(Bytes())};
    };
    return compareValue(location, field, getValue(a), getValue(b));
  }

  bool compareValue(const Location& location, const Field& field, std::optional<Value> a,
                    std::optional<Value> b) {
    if (a && b && field.message != nullptr) {
      return compareMessages(location, {*field.message, a->slots}, {*field.message, b->slots});
    }
    if (a && b && field.isScalar()) {
      if (a->bits == b->bits || (isNan(field, *a) && isNan(field, *b))) return true;
      if (isFloatFeature(location) && allowsFloats(*a, *b)) return true;
    } else if (a && b) {
      return compareTexts(location, a->slice.text(), b->slice.text());
    }
    return differences_ != nullptr &&
           reportDifference(location, a ? formatValue(context_, field, *a) : "",
                            b ? formatValue(context_, field, *b) : "");
  }

  // Without a tolerance, the floats of fields are compared by their bits.
  [[nodiscard]] bool allowsFloats(Value a, Value b) const {
    const double second = load<float>(&b.bits);
    return (tolerance_.absolute > 0 || tolerance_.relative > 0) &&
           tolerance_.allows(getDistance(load<float>(&a.bits), second), std::abs(second));
  }

  bool compareTexts(const Location& location, std::string_view a, std::string_view b) {
    if (isEqualText(a, b)) return true;
    const size_t from = findExcerptStart(a, b);
    return reportDifference(location, formatText(a, from), formatText(b, from));
  }

  bool compareMaps(Location location, List a, List b) {
    const MessageType& type = *location.field->message;
    for (uint32_t i = 0, j = 0; i < a.size() || j < b.size();) {
      const MessageRef left = i < a.size() ? MessageRef(type, a[i].slots) : MessageRef();
      const MessageRef right = j < b.size() ? MessageRef(type, b[j].slots) : MessageRef();
      const int order = !left ? 1 : !right ? -1 : compareKeys(left, right);
      location.entry = order <= 0 ? left : right;
      const Field& value = type.value();
      TRY(compareValue(location, value, order <= 0 ? std::optional(left.get(value)) : std::nullopt,
                       order >= 0 ? std::optional(right.get(value)) : std::nullopt));
      if (order <= 0) ++i;
      if (order >= 0) ++j;
    }
    return true;
  }

  bool compareLists(const Location& location, MessageRef a, MessageRef b) {
    const List left = a.list(*location.field);
    const List right = b.list(*location.field);
    if (differences_ == nullptr) {
      return left.size() == right.size() && compareByPosition(location, left, right);
    }
    const auto leftNames = NameIndex::create(a, *location.field);
    const auto rightNames = leftNames ? NameIndex::create(b, *location.field) : std::nullopt;
    return leftNames && rightNames ? compareByName(location, left, right, *leftNames, *rightNames)
                                   : compareByPosition(location, left, right);
  }

  // If the sizes differ, the common suffix is skipped, so that one insertion is one difference.
  bool compareByPosition(Location location, List a, List b) {
    const Field& field = *location.field;
    uint32_t endA = a.size();
    uint32_t endB = b.size();
    const auto areElementsEqual = [&](uint32_t i, uint32_t j) {
      return areEqual([&] { return compareValue(location, field, a[i], b[j]); });
    };
    uint32_t start = 0;
    if (endA != endB) {
      while (start < std::min(endA, endB) && areElementsEqual(start, start)) ++start;
      while (start < std::min(endA, endB) && areElementsEqual(endA - 1, endB - 1)) --endA, --endB;
      TRY(!isAtLimit_);
    }
    for (uint32_t i = start; i < std::max(endA, endB); ++i) {
      location.index = i;
      TRY(compareValue(location, field, i < endA ? std::optional(a[i]) : std::nullopt,
                       i < endB ? std::optional(b[i]) : std::nullopt));
    }
    return true;
  }

  bool compareByName(const Location& list, List a, List b, const NameIndex& namesA,
                     const NameIndex& namesB) {
    Location location = list;
    std::optional<uint32_t> previous;
    bool isInOrder = true;
    for (uint32_t i = 0; i < a.size(); ++i) {
      location.name = namesA[i];
      const auto j = namesB.find(namesA[i]);
      TRY(compareValue(location, *list.field, a[i], j ? std::optional(b[*j]) : std::nullopt));
      if (!j) continue;
      if (isInOrder && previous && *j < *previous) {
        isInOrder = false;
        const std::string first = formatText(namesB[*previous]);
        const std::string second = formatText(namesB[*j]);
        TRY(reportDifference(list, concat({first, " before ", second}),
                             concat({second, " before ", first})));
      }
      previous = j;
    }
    for (uint32_t j = 0; j < b.size(); ++j) {
      location.name = namesB[j];
      if (!namesA.find(namesB[j])) TRY(compareValue(location, *list.field, std::nullopt, b[j]));
    }
    return true;
  }

  [[gnu::noinline]] bool compareAnys(const Location& location, MessageRef a, MessageRef b) {
    Location nested = location;
    ++nested.depth;
    const bool isSameType =
        a.slice(getTypeUrlField(a)).text() == b.slice(getTypeUrlField(b)).text();
    const MessageRef left = isSameType ? unpackAny(context_, a, nested.depth) : MessageRef();
    const MessageRef right = left ? unpackAny(context_, b, nested.depth) : MessageRef();
    if (right) return compareMessages(nested, left, right) && compareUnknownFields(location, a, b);
    return isSameType && isLimitError() ? stopAtLimit(location) : compareFields(location, a, b);
  }

  [[gnu::noinline]] bool compareTensors(const Location& location, MessageRef a, MessageRef b,
                                        const TensorHeader& headerA) {
    const auto headerB = tryReadTensorHeader(context_, b);
    if (!headerB) return compareFields(location, a, b);
    if (headerA.dtype != headerB->dtype || !std::ranges::equal(headerA.shape, headerB->shape)) {
      return reportDifference(location, headerA.text(), headerB->text()) &&
             compareFields(location, a, b, true);
    }
    Elements left(context_, a, headerA);
    Elements right(context_, b, *headerB);
    if (!Elements::decode(left, right)) {
      return isLimitError() ? stopAtLimit(location) : compareFields(location, a, b);
    }
    Location nested = location;
    ++nested.depth;
    const auto difference = compareValues(left, right, tolerance_, [&](MessageRef x, MessageRef y) {
      return areEqual([&] { return compareMessages(nested, x, y); });
    });
    TRY(!isAtLimit_ && (!difference || reportDifference(location, *difference)));
    if (difference && difference->values && headerA.dtype->family == Dtype::Family::kMessage) {
      // A one-line summary cannot show how two resources or variants differ.
      const auto index = static_cast<uint32_t>(difference->values->index);
      const Location element{.parent = &location,
                             .field = &getField(a, headerA.dtype->typedField),
                             .depth = nested.depth,
                             .index = index};
      TRY(compareMessages(element, left.message(index), right.message(index)));
    }
    // The dimension sizes are equal, but a shape may also have dimension names and unknown fields.
    const Field& shape = getField(a, TensorField::kShape);
    const auto getShape = [&](MessageRef tensor) {
      return tensor.has(shape) ? tensor.child(shape)
                               : MessageRef::create(context_.arena, *shape.message);
    };
    return compareFields({.parent = &location, .field = &shape, .depth = location.depth},
                         getShape(a), getShape(b)) &&
           compareFields(location, a, b, true);
  }

  [[gnu::noinline]] bool compareUnknownFields(const Location& location, MessageRef a,
                                              MessageRef b) {
    if (isEqualText(asText(a.unknown()), asText(b.unknown()))) return true;
    std::vector<Difference> found;
    TRY(compareUnknown(context_, a.unknown(), b.unknown(), found) || stopAtLimit(location));
    for (Difference& difference : found) TRY(reportDifference(location, std::move(difference)));
    return true;
  }

  template <typename Step>
  bool areEqual(Step step) {
    auto* const differences = std::exchange(differences_, nullptr);
    const bool result = !isAtLimit_ && step();
    differences_ = differences;
    return result;
  }

  bool reportDifference(const Location& location, std::string a, std::string b) {
    return reportDifference(location,
                            {.path = {}, .a = std::move(a), .b = std::move(b), .values = {}});
  }

  // Prepends `location` to `difference.path`.
  bool reportDifference(const Location& location, Difference difference) {
    TRY(differences_ != nullptr);
    const std::string path = formatLocation(context_, location);
    const bool needsSeparator = !path.empty() && !difference.path.empty();
    difference.path = concat({path, needsSeparator ? "." : "", difference.path});
    differences_->push_back(std::move(difference));
    return true;
  }

  [[nodiscard]] bool isLimitError() const { return context_.error.code == kLimitExceeded; }

  bool stopAtLimit(const Location& location) {
    context_.error.path = formatLocation(context_, location);
    context_.error.offset.reset();
    isAtLimit_ = true;
    return false;
  }

  Context& context_;
  Tolerance tolerance_;
  // Null during an equality test.
  std::vector<Difference>* differences_;
  bool isAtLimit_ = false;
};

}  // namespace

bool compare(Context& context, MessageRef a, MessageRef b, Tolerance tolerance,
             std::vector<Difference>& differences) {
  return Differ(context, tolerance, differences).compareMessages({}, a, b);
}

}  // namespace tensorproto::diff
