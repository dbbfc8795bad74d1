#include "dataset/columns.h"

#include <algorithm>

#include "dataset/example_parser.h"
#include "dataset/sparse_fetch.h"
#include "records/frame_cursor.h"
#include "wire/varint_kernels.h"

namespace tensorproto::dataset {
namespace {

using enum FeatureKind;

// From this size, a call to the host costs less than a second copy of the string.
constexpr size_t kMinLongStringSize = 2048;
static_assert(kMinLongStringSize <= kMinSkippedStringSize);
constexpr uint32_t kInvalidCount = UINT32_MAX;

struct LongString {
  // The size of `values` when the string was added.
  uint32_t valuesSize;
  Range range;
};

enum class Layout : uint8_t { kFixed, kRagged, kFixedSteps, kRaggedSteps };

struct ColumnState {
  ColumnData* data;
  const ColumnSpec* spec;
  uint32_t key;
  // The product of the fixed dimensions.
  uint32_t stride;
  // The last elements of `stringOffsets`, `rowSplits` and `innerRowSplits`.
  uint32_t stringEnd;
  uint32_t rowEnd;
  uint32_t stepEnd;
  FeatureKind kind;
  Layout layout;
};

size_t getVariableRank(std::span<const int64_t> shape) {
  return std::ranges::find_if(shape, [](int64_t size) { return size != -1; }) - shape.begin();
}

// Returns kInvalidCount if a dimension is negative or the product is too large.
uint32_t getStride(std::span<const int64_t> shape) {
  uint64_t stride = 1;
  for (const int64_t size : shape.subspan(getVariableRank(shape))) {
    if (size < 0 || size > INT32_MAX) return kInvalidCount;
    stride *= size;
    if (stride > INT32_MAX) return kInvalidCount;
  }
  return stride;
}

Layout getLayout(const ColumnSpec& spec) {
  return static_cast<Layout>(getVariableRank(spec.shape) + (spec.isFeatureList ? 1 : 0));
}

COLD std::string formatShape(std::span<const int64_t> shape) {
  std::string text;
  for (const int64_t size : shape) text += concat({text.empty() ? "" : ", ", size});
  return concat({"[", text, "]"});
}

uint32_t countDefaultValues(const ColumnSpec& spec) {
  Feature feature;
  if (!readFeature(spec.defaultValue, feature) || feature.kind != spec.kind) return kInvalidCount;
  return countValues(feature).value_or(kInvalidCount);
}

// Returns how often the default value is appended for one row.
uint32_t getDefaultRepeatCount(const ColumnSpec& spec) {
  const bool isRepeated = getLayout(spec) == Layout::kFixed && countDefaultValues(spec) == 1;
  return isRepeated ? getStride(spec.shape) : 1;
}

COLD bool validateSpec(Context& context, const ColumnSpec& spec) {
  if (spec.kind == kNone) {
    return context.fail(kInvalidArgument, {"expected the dtype float32, int64 or string"});
  }
  const size_t variableRank = getVariableRank(spec.shape);
  const uint32_t stride = getStride(spec.shape);
  const bool hasValidRank = variableRank - (spec.isFeatureList ? 1 : 0) <= 1;
  const bool isRagged = variableRank == (spec.isFeatureList ? 2 : 1);
  if (!hasValidRank || stride == kInvalidCount || (isRagged && stride == 0)) {
    return context.fail(
        kInvalidArgument,
        {"invalid shape ", formatShape(spec.shape), ": expected ",
         spec.isFeatureList ? "-1 for the steps, an optional second -1" : "an optional -1",
         ", and then sizes whose product is below 2^31", isRagged ? " and above 0" : ""});
  }
  if (spec.defaultValue.empty()) return true;
  if (spec.isFeatureList) {
    return context.fail(kInvalidArgument, {"a feature list cannot have a default value"});
  }
  const uint32_t count = countDefaultValues(spec);
  if (count == kInvalidCount) {
    return context.fail(kInvalidArgument, {"expected a default of type ", getDtypeName(spec.kind)});
  }
  if (isRagged ? count % stride == 0 : count == stride || count == 1) return true;
  return context.fail(kInvalidArgument, {"the default has ", formatCount(count, "value"),
                                         ", which does not match shape ", formatShape(spec.shape)});
}

COLD bool checkBatchSize(Context& context, uint64_t size) {
  const uint64_t limit = std::min<uint64_t>(context.limits.maxTensorBytes, kMaxMessageBytes);
  if (size <= limit) return true;
  context.fail(kLimitExceeded, {"the batch needs ", size, " bytes, over the limit of ", limit});
  context.setMismatch(limit, size);
  return context.setHint(ErrorHint::kRaiseMaxTensorBytes);
}

class ColumnParser {
 public:
  ColumnParser(Context& context, uint32_t rowCount, bool marksMissing)
      : context_(context),
        parser_(context, ExampleParser::Mode::kSelect),
        cursor_(context),
        rowCount_(rowCount),
        marksMissing_(marksMissing) {}

  COLD void addColumns(std::span<const ColumnSpec> specs, std::span<ColumnData> columns) {
    states_ = context_.arena.makeArray<ColumnState>(specs.size());
    for (size_t i = 0; i < specs.size(); ++i) {
      const ColumnSpec& spec = specs[i];
      ColumnState& state = states_[i];
      state.data = &columns[i];
      state.spec = &spec;
      state.key = parser_.addKey(spec.key, spec.isFeatureList);
      state.stride = getStride(spec.shape);
      state.kind = spec.kind;
      state.layout = getLayout(spec);
      if (state.kind == kBytes) append<uint32_t>(columns[i].stringOffsets, 0);
      if (state.layout != Layout::kFixed) append<uint32_t>(columns[i].rowSplits, 0);
      if (state.layout == Layout::kRaggedSteps) append<uint32_t>(columns[i].innerRowSplits, 0);
    }
  }

  bool parseRecords() {
    for (; cursor_.advance(kMinSkippedStringSize); ++row_) {
      if (cursor_.isDeferred()) fetchWithoutLongStrings(cursor_);
      if (!parseRecord()) return cursor_.setErrorOffset();
    }
    return true;
  }

 private:
  bool parseRecord() {
    TRY(parser_.parse(cursor_.getPayload()));
    for (ColumnState& state : states_) {
      if (state.layout >= Layout::kFixedSteps) {
        TRY(appendSteps(state));
        continue;
      }
      const bool isFixed = state.layout == Layout::kFixed;
      const Bytes value =
          isFixed ? parser_.getLastNonEmptyValue(state.key) : parser_.getValue(state.key);
      if (marksMissing_) append<uint8_t>(state.data->missing, value.empty() ? 1 : 0);
      const uint32_t count = value.empty() ? appendDefault(state) : appendFeature(state, value);
      TRY(count != kInvalidCount);
      if (!isFixed) {
        TRY(appendSplit(state, count, state.rowEnd, state.data->rowSplits));
      } else if (count != state.stride) [[unlikely]] {
        return failCount(state, count);
      }
    }
    return true;
  }

  [[gnu::noinline]] bool appendSteps(ColumnState& state) {
    if (marksMissing_) append<uint8_t>(state.data->missing, parser_.hasEntry(state.key) ? 0 : 1);
    bool isStepAppended = true;
    step_ = 0;
    const bool isAppended = forEachElement(parser_.getValue(state.key), [&](Bytes step) {
      const uint32_t count = step.empty() ? 0 : appendFeature(state, step);
      isStepAppended = count != kInvalidCount &&
                       (state.layout == Layout::kRaggedSteps
                            ? appendSplit(state, count, state.stepEnd, state.data->innerRowSplits)
                            : count == state.stride || failCount(state, count));
      if (isStepAppended) ++step_;
      return isStepAppended;
    });
    if (!isAppended) return isStepAppended ? parser_.failMalformed(state.key) : addStepContext();
    append(state.data->rowSplits, state.rowEnd += step_);
    return true;
  }

  [[gnu::always_inline]] bool appendSplit(const ColumnState& state, uint32_t count, uint32_t& end,
                                          ColumnBuffer& splits) {
    if (state.stride != 1) {
      if (count % state.stride != 0) return failCount(state, count);
      count /= state.stride;
    }
    append(splits, end += count);
    return true;
  }

  // These functions return the number of values that they appended, or kInvalidCount.

  [[gnu::always_inline]] uint32_t appendFeature(ColumnState& state, Bytes feature) {
    Bytes value;
    if (!readSingleValue(feature, state.kind, value)) return appendList(state, feature, true);
    if (state.kind == kFloat) {
      append(state.data->values, load<uint32_t>(value.data()));
    } else if (state.kind == kBytes) {
      appendShortString(state, value);
    } else {
      append(state.data->values, joinVarint(value.data(), value.size()));
    }
    return 1;
  }

  [[gnu::noinline]] uint32_t appendList(ColumnState& state, Bytes serialized, bool isInInput) {
    Feature feature;
    std::optional<uint32_t> count;
    ColumnBuffer& values = state.data->values;
    if (!readFeature(serialized, feature)) {
      count = std::nullopt;
    } else if (feature.kind != state.kind) {
      failKind(state, feature.kind);
      return kInvalidCount;
    } else if (feature.kind == kFloat) {
      uint8_t* out = reserve(values, uint64_t{getFloatCapacity(feature.list)} * sizeof(float));
      count = decodeFloats(feature.list, reinterpret_cast<float*>(out));
      values.end += count.value_or(0) * sizeof(float);
    } else if (feature.kind == kInt64) {
      uint8_t* out = reserve(values, uint64_t{getInt64Capacity(feature.list)} * sizeof(int64_t));
      count = decodeInt64s(feature.list, reinterpret_cast<int64_t*>(out));
      values.end += count.value_or(0) * sizeof(int64_t);
    } else {
      count = appendStrings(state, feature.list, isInInput);
    }
    if (!count) parser_.failMalformed(state.key);
    return count.value_or(kInvalidCount);
  }

  [[gnu::noinline]] uint32_t appendDefault(ColumnState& state) {
    const ColumnSpec& spec = *state.spec;
    if (spec.defaultValue.empty()) {
      if (state.layout == Layout::kRagged) return 0;
      parser_.fail(state.key, kMissingField,
                   {"the feature is missing; it has no default value, and its shape ",
                    formatShape(spec.shape), " does not start with -1"});
      return kInvalidCount;
    }
    uint32_t count = 0;
    for (uint32_t i = state.stride == 1 ? 1 : getDefaultRepeatCount(spec); i > 0; --i) {
      count += appendList(state, spec.defaultValue, false);
    }
    return count;
  }

  std::optional<uint32_t> appendStrings(ColumnState& state, Bytes list, bool isInInput) {
    ColumnData& data = *state.data;
    uint32_t count = 0;
    const bool isValid = forEachElement(list, [&](Bytes value) {
      const auto size = static_cast<uint32_t>(value.size());
      if (size <= kPadding) {
        appendShortString(state, value);
      } else {
        if (isInInput && size >= kMinLongStringSize) {
          append(data.longStrings,
                 LongString{.valuesSize = static_cast<uint32_t>(data.values.size()),
                            .range = {cursor_.getInputPosition(value.data()), size}});
        } else {
          copyBytes(reserve(data.values, size), value);
          data.values.end += size;
        }
        append(data.stringOffsets, state.stringEnd += size);
      }
      ++count;
      return true;
    });
    return isValid ? std::optional(count) : std::nullopt;
  }

  // Copies whole vectors, which the padding of the input and of the arena allows.
  [[gnu::always_inline]] void appendShortString(ColumnState& state, Bytes value) {
    ColumnData& data = *state.data;
    uint8_t* out = reserve(data.values, value.size() + sizeof(Chars));
    size_t i = 0;
#pragma clang loop unroll(disable) vectorize(disable)
    do {
      store(out + i, load<Chars>(value.data() + i));
      i += sizeof(Chars);
    } while (i < value.size());
    data.values.end = out + value.size();
    append<uint32_t>(data.stringOffsets, state.stringEnd += value.size());
  }

  template <typename T>
  [[gnu::always_inline]] void append(ColumnBuffer& buffer, T value) {
    uint8_t* out = reserve(buffer, sizeof(T));
    store(out, value);
    buffer.end = out + sizeof(T);
  }

  [[gnu::always_inline]] uint8_t* reserve(ColumnBuffer& buffer, uint64_t size) {
    if (size > static_cast<size_t>(buffer.limit - buffer.end)) [[unlikely]] {
      grow(buffer, size);
    }
    return buffer.end;
  }

  // Extrapolates from the rows so far, by a bounded factor, since they may be the only large ones.
  COLD void grow(ColumnBuffer& buffer, uint64_t extraSize) {
    constexpr uint64_t kMaxFactor = 32;
    constexpr uint64_t kMinCapacity = 64;
    const uint64_t size = buffer.size();
    const uint64_t projected = size * rowCount_ / std::max(row_, 1U);
    const uint64_t capacity =
        extraSize + std::clamp(projected + (projected / 8), kMinCapacity + size + (size / 2),
                               kMinCapacity + (size * kMaxFactor));
    uint8_t* begin = context_.arena.allocate(capacity);
    copyBytes(begin, buffer.bytes());
    buffer = {.begin = begin, .end = begin + size, .limit = begin + capacity};
  }

  COLD bool failKind(const ColumnState& state, FeatureKind actual) {
    const std::string_view expected = getDtypeName(state.kind);
    parser_.fail(state.key, kWrongType,
                 {"expected ", expected, ", but got ", getDtypeName(actual)});
    return context_.setMismatch(expected, getDtypeName(actual));
  }

  COLD bool failCount(const ColumnState& state, uint32_t count) {
    const bool isExact = state.layout == Layout::kFixed || state.layout == Layout::kFixedSteps;
    parser_.fail(state.key, kInvalidValue,
                 {"expected ", isExact ? "" : "a multiple of ", formatCount(state.stride, "value"),
                  " for shape ", formatShape(state.spec->shape), ", but got ", count});
    return context_.setMismatch(state.stride, count);
  }

  COLD bool addStepContext() {
    context_.error.path += concat({".feature[", step_, "]"});
    return false;
  }

  Context& context_;
  ExampleParser parser_;
  FrameCursor cursor_;
  std::span<ColumnState> states_;
  uint32_t rowCount_;
  uint32_t row_ = 0;
  uint32_t step_ = 0;
  bool marksMissing_;
};

}  // namespace

COLD bool validateSpecs(Context& context, std::span<const ColumnSpec> specs) {
  for (const ColumnSpec& spec : specs) {
    if (validateSpec(context, spec)) continue;
    context.error.path = formatFeaturePath(spec.key, spec.isFeatureList);
    return false;
  }
  return true;
}

COLD std::optional<std::span<ColumnData>> parseColumns(Context& context,
                                                       std::span<const ColumnSpec> specs,
                                                       uint32_t rowCount, bool marksMissing) {
  // Row splits and defaults take memory even for empty records, so the input does not bound them.
  uint64_t rowSize = 0;
  for (const ColumnSpec& spec : specs) {
    rowSize += spec.defaultValue.empty()
                   ? sizeof(uint32_t)
                   : uint64_t{spec.defaultValue.size()} * getDefaultRepeatCount(spec);
    rowSize = std::min<uint64_t>(rowSize, UINT32_MAX);
  }
  if (!checkBatchSize(context, rowSize * rowCount)) return std::nullopt;

  const std::span columns = context.arena.makeArray<ColumnData>(specs.size());
  ColumnParser parser(context, rowCount, marksMissing);
  parser.addColumns(specs, columns);
  if (!parser.parseRecords()) return std::nullopt;
  for (const ColumnData& column : columns) {
    if (!checkBatchSize(context, getValuesSize(column))) return std::nullopt;
  }
  return columns;
}

uint64_t getValuesSize(const ColumnData& column) {
  uint64_t size = column.values.size();
  for (const uint8_t* from = column.longStrings.begin; from < column.longStrings.end;
       from += sizeof(LongString)) {
    size += load<LongString>(from).range.size;
  }
  return size;
}

void writeValues(const ColumnData& column, Output& output) {
  const Bytes values = column.values.bytes();
  size_t writtenSize = 0;
  const auto writeUpTo = [&](size_t end) {
    if (end > writtenSize) output.write(values.subspan(writtenSize, end - writtenSize));
    writtenSize = end;
  };
  for (const uint8_t* from = column.longStrings.begin; from < column.longStrings.end;
       from += sizeof(LongString)) {
    const auto string = load<LongString>(from);
    writeUpTo(string.valuesSize);
    output.copyInput(string.range);
  }
  writeUpTo(values.size());
}

}  // namespace tensorproto::dataset
