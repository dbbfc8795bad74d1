#include "dataset/feature_lines.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <utility>
#include <vector>

#include "base/base64.h"
#include "base/numbers.h"
#include "base/utf8.h"
#include "dataset/encode_examples.h"
#include "json/lexer.h"
#include "json/number.h"

namespace tensorproto::dataset {
namespace {

struct Scalar {
  enum class Type : uint8_t { kInteger, kFloat, kNonFinite, kString, kBase64 };
  Type type = Type::kInteger;
  std::string_view text = {};
};

std::optional<float> parseNonFiniteName(std::string_view text) {
  if (text == "NaN") return std::numeric_limits<float>::quiet_NaN();
  if (text == "Infinity") return std::numeric_limits<float>::infinity();
  if (text == "-Infinity") return -std::numeric_limits<float>::infinity();
  return std::nullopt;
}

// The first pass. Like RecordBuilder, it receives the values that LineParser finds.
class TypeSurvey {
 public:
  static void beginFeature(LineFeature& /*feature*/) {}
  static bool beginStep(LineFeature& feature) { return feature.isFeatureList = true; }
  static void endStep() {}
  static void endFeature(LineFeature& /*feature*/) {}
  static bool endRecord() { return true; }

  static bool addValue(LineFeature& feature, Scalar value, bool /*isInStep*/) {
    using enum Scalar::Type;
    if (value.type == kString && parseNonFiniteName(value.text)) {
      feature.hasNonFiniteName = true;
    } else if (value.type == kFloat || value.type == kNonFinite) {
      if (feature.kind != FeatureKind::kBytes) feature.kind = FeatureKind::kFloat;
    } else if (feature.kind == FeatureKind::kNone) {
      feature.kind = value.type == kInteger ? FeatureKind::kInt64 : FeatureKind::kBytes;
    }
    return true;
  }
};

// The second pass. It collects the values of one line, and encodes them as columns of one row.
class RecordBuilder {
 public:
  RecordBuilder(Context& context, Buffer& frames)
      : context_(context), encoder_(context), frames_(frames) {}

  void beginFeature(LineFeature& feature) {
    kind_ = feature.kind;
    firstStep_ = stepSplits_.size();
    stepSplits_.push_back(countValues());
  }

  bool beginStep(LineFeature& feature) {
    return feature.isFeatureList ||
           context_.fail(kWrongType, {"expected a value, as in other lines, but found a list"});
  }
  void endStep() { stepSplits_.push_back(countValues()); }

  void endFeature(LineFeature& feature) {
    const bool isFeatureList = feature.isFeatureList;
    rowSplits_.push_back(isFeatureList ? firstStep_ : stepSplits_.back());
    rowSplits_.push_back(isFeatureList ? stepSplits_.size() - 1 : countValues());
    columns_.push_back({.name = feature.name, .kind = kind_, .isFeatureList = isFeatureList});
  }

  bool addValue(LineFeature& feature, Scalar value, bool isInStep) {
    using enum Scalar::Type;
    if (feature.isFeatureList && !isInStep) {
      return context_.fail(kWrongType, {"expected a list of lists, but found a single value"});
    }
    const bool isDeclared = feature.narrower.isDeclared;
    const bool isText = value.type == kString || value.type == kBase64;
    if (kind_ == FeatureKind::kBytes && (isText || isDeclared)) return addString(value);
    const bool isNumber = isText ? value.type == kString && isDeclared && isJsonNumber(value.text)
                                 : value.type != kNonFinite;
    if (kind_ == FeatureKind::kInt64 && isNumber) return addInteger(value.text);
    if (kind_ == FeatureKind::kFloat && isNumber) return addFloat(feature.narrower, value.text);
    if (const auto number = parseNonFiniteName(value.text);
        number && kind_ == FeatureKind::kFloat) {
      floats_.push_back(*number);
      return true;
    }
    context_.fail(kWrongType,
                  {"expected ", getDtypeName(kind_), ", but found the ",
                   isText ? "string \"" : "number ", sanitizeText(value.text), isText ? "\"" : ""});
    return context_.setHint(ErrorHint::kDeclareDtype);
  }

  bool endRecord() {
    for (size_t i = 0; i < columns_.size(); ++i) {
      ColumnView& column = columns_[i];
      column.values = strings_.text().data();
      if (column.kind == FeatureKind::kFloat) column.values = floats_.data();
      if (column.kind == FeatureKind::kInt64) column.values = integers_.data();
      column.stringOffsets = stringOffsets_.data();
      column.rowSplits = &rowSplits_[2 * i];
      column.stepSplits = stepSplits_.data();
    }
    TRY(encoder_.appendRecords(columns_, 1, frames_) == 1);
    columns_.clear();
    rowSplits_.clear();
    stepSplits_.clear();
    floats_.clear();
    integers_.clear();
    strings_.truncate(0);
    stringOffsets_.resize(1);
    return true;
  }

 private:
  [[nodiscard]] uint32_t countValues() const {
    if (kind_ == FeatureKind::kFloat) return floats_.size();
    return kind_ == FeatureKind::kInt64 ? integers_.size() : stringOffsets_.size() - 1;
  }

  bool addString(Scalar value) {
    if (value.type == Scalar::Type::kBase64) {
      char* start = strings_.reserve(getBase64DecodeCapacity(value.text.size()));
      const Base64Result result = decodeBase64(value.text, reinterpret_cast<uint8_t*>(start));
      if (result.invalidCharacter != nullptr) {
        return context_.fail(kInvalidValue, {"invalid base64 \"", sanitizeText(value.text), "\""});
      }
      strings_.advanceTo(start + result.size);
    } else {
      strings_.append(value.text);
    }
    stringOffsets_.push_back(strings_.size());
    return true;
  }

  bool addInteger(std::string_view number) {
    const bool isNegative = number[0] == '-';
    const Magnitude magnitude = parseMagnitude(number);
    const uint64_t maxMagnitude = uint64_t{INT64_MAX} + (isNegative ? 1 : 0);
    if (!magnitude.isInteger || magnitude.overflows || magnitude.value > maxMagnitude) {
      context_.fail(kInvalidValue, {"int64 cannot hold ", sanitizeText(number)});
      return context_.setHint(ErrorHint::kDeclareDtype);
    }
    integers_.push_back(isNegative ? 0 - magnitude.value : magnitude.value);
    return true;
  }

  bool addFloat(FloatNarrower& narrower, std::string_view number) {
    return narrower.narrowText(context_, number, floats_.emplace_back());
  }

  Context& context_;
  ExampleEncoder encoder_;
  Buffer& frames_;
  FeatureKind kind_ = FeatureKind::kNone;
  uint32_t firstStep_ = 0;
  std::vector<ColumnView> columns_;
  std::vector<uint32_t> rowSplits_;
  std::vector<uint32_t> stepSplits_;
  std::vector<float> floats_;
  std::vector<uint64_t> integers_;
  Buffer strings_;
  std::vector<uint32_t> stringOffsets_{0};
};

template <typename Consumer>
class LineParser {
 public:
  LineParser(Context& context, std::string_view text, LineFeatures& features, Consumer& consumer)
      : context_(context), source_(context, text), features_(features), consumer_(consumer) {}

  bool parseLines() {
    while (!lexer_.atEnd()) {
      const std::string_view rest(lexer_.position(), source_.end());
      line_ = rest.substr(0, rest.find('\n'));
      ++recordCount_;
      if (lexer_.peek() != '{') return lexer_.failExpected({"an object on each line"});
      TRY(parseObject([&](std::string_view key) { return parseTopLevelEntry(key); }));
      if (objectEnd_ > line_.data() + line_.size()) {
        return source_.fail(line_.data(), kInvalidJson, {"expected the object on a single line"});
      }
      TRY(consumer_.endRecord() || source_.setErrorLocation(line_.data()));
    }
    return true;
  }

 private:
  // Calls `parseValue` with each key, which is valid until the next string is read.
  template <typename Function>
  bool parseObject(Function parseValue) {
    if (++depth_ > context_.limits.maxDepth) return failTooDeep();
    if (!lexer_.accept('{')) return lexer_.failExpected({"'{'"});
    for (bool hasMore = lexer_.peek() != '}'; hasMore; hasMore = lexer_.accept(',')) {
      std::string_view key;
      TRY(readString(key));
      if (!lexer_.accept(':')) return lexer_.failExpected({"':'"});
      TRY(parseValue(key));
    }
    --depth_;
    objectEnd_ = lexer_.position();
    return lexer_.accept('}') || lexer_.failExpected({"',' or '}'"});
  }

  template <typename Function>
  bool parseList(Function parseElement) {
    if (++depth_ > context_.limits.maxDepth) return failTooDeep();
    lexer_.accept('[');
    for (bool hasMore = lexer_.peek() != ']'; hasMore; hasMore = lexer_.accept(',')) {
      TRY(parseElement());
    }
    --depth_;
    return lexer_.accept(']') || lexer_.failExpected({"',' or ']'"});
  }

  bool parseTopLevelEntry(std::string_view key) {
    if (lexer_.peek() != '{') return parseFeature(key, false);
    if (key == "$dtypes") return parseStatedTypes(false);
    const bool isFeatureLists = key == "featureLists";
    if (isFeatureLists || (key == "context" && line_.contains(R"("featureLists")"))) {
      return parseObject([&](std::string_view name) { return parseEntry(name, isFeatureLists); });
    }
    return parseEntry(key, false);
  }

  bool parseStatedTypes(bool isInFeatureLists) {
    return parseObject([&](std::string_view key) {
      if (key == "featureLists" && lexer_.peek() == '{') return parseStatedTypes(true);
      LineFeature& feature = features_.get(key, isInFeatureLists);
      const char* position = lexer_.position();
      std::string_view dtype;
      TRY(readString(dtype));
      for (const auto kind : {FeatureKind::kBytes, FeatureKind::kFloat, FeatureKind::kInt64}) {
        if (dtype != getDtypeName(kind)) continue;
        feature.statedKind = kind;
        return true;
      }
      return source_.fail(position, kInvalidValue, {"expected float32, int64 or string"});
    });
  }

  // The entries of a nested object become features named "outer/inner".
  bool parseEntry(std::string_view name, bool isInFeatureLists) {
    if (lexer_.peek() != '{' || atBase64()) return parseFeature(name, isInFeatureLists);
    const std::string prefix = concat({name, "/"});
    return parseObject(
        [&](std::string_view key) { return parseEntry(concat({prefix, key}), isInFeatureLists); });
  }

  bool parseFeature(std::string_view name, bool isInFeatureLists) {
    LineFeature& feature = features_.get(name, isInFeatureLists);
    if (feature.isExcluded) return skipValue();
    if (std::exchange(feature.lastRecord, recordCount_) == recordCount_) {
      context_.fail(kInvalidJson, {"the line has this name twice"});
      return addErrorContext(feature, lexer_.position());
    }
    if (lexer_.acceptNull()) return true;
    consumer_.beginFeature(feature);
    TRY(lexer_.peek() == '[' ? parseList([&] { return parseElement(feature); })
                             : parseValue(feature, false));
    consumer_.endFeature(feature);
    return true;
  }

  bool parseElement(LineFeature& feature) {
    if (lexer_.peek() != '[') return parseValue(feature, false);
    TRY(consumer_.beginStep(feature) || addErrorContext(feature, lexer_.position()));
    TRY(parseList([&] { return parseValue(feature, true); }));
    consumer_.endStep();
    return true;
  }

  bool parseValue(LineFeature& feature, bool isInStep) {
    const char* position = lexer_.position();
    const char first = lexer_.peek();
    Scalar value;
    if (first == '{' && atBase64()) {
      value.type = Scalar::Type::kBase64;
      TRY(parseObject([&](std::string_view /*key*/) {
        return value.text.data() == nullptr ? readString(value.text)
                                            : lexer_.failExpected({R"(only the key "b64")"});
      }));
    } else if (first == '{' || first == '[' || lexer_.acceptNull()) {
      const char* found = first == '{' ? "an object" : "a third level of lists";
      context_.fail(kInvalidValue,
                    {"a feature cannot hold ", first == 'n' ? "null" : found, " in a list"});
      context_.setHint(ErrorHint::kSelectColumns);
      return addErrorContext(feature, position);
    } else {
      TRY(readScalar(value));
    }
    return consumer_.addValue(feature, value, isInStep) || addErrorContext(feature, position);
  }

  bool readScalar(Scalar& value) {
    using enum Scalar::Type;
    const char* position = lexer_.position();
    if (lexer_.peek() == '"') {
      value.type = kString;
      return lexer_.readString(value.text);
    }
    const std::string_view token = lexer_.readNumber();
    if (!token.empty() && isJsonNumber(token)) {
      const bool isInteger = std::ranges::all_of(token.substr(1), isDigit);
      value = {.type = isInteger ? kInteger : kFloat, .text = token};
    } else if (token == "true" || token == "false") {
      value = {.type = kInteger, .text = token == "true" ? "1" : "0"};
    } else if (parseNonFiniteName(token)) {
      // Python's json module writes these without quotes.
      value = {.type = kNonFinite, .text = token};
    } else {
      lexer_.moveTo(position);
      return lexer_.failExpected({"a value"});
    }
    return true;
  }

  bool skipValue() {
    if (lexer_.peek() == '{') return parseObject([&](std::string_view) { return skipValue(); });
    if (lexer_.peek() == '[') return parseList([&] { return skipValue(); });
    Scalar value;
    return lexer_.acceptNull() || readScalar(value);
  }

  bool readString(std::string_view& text) {
    return lexer_.peek() == '"' ? lexer_.readString(text) : lexer_.failExpected({"a string"});
  }

  // Requires the lexer to be at '{'.
  bool atBase64() {
    const char* position = lexer_.position();
    lexer_.accept('{');
    const bool isBase64 = std::string_view(lexer_.position(), 5) == R"("b64")";
    lexer_.moveTo(position);
    return isBase64;
  }

  COLD bool failTooDeep() {
    context_.failTooDeep();
    return source_.setErrorLocation(lexer_.position());
  }

  COLD bool addErrorContext(const LineFeature& feature, const char* position) {
    Error& error = context_.error;
    error.reason = concat({"feature \"", sanitizeText(feature.name), "\": ", error.reason});
    return source_.setErrorLocation(position);
  }

  Context& context_;
  Source source_;
  JsonLexer lexer_{source_};
  LineFeatures& features_;
  Consumer& consumer_;
  std::string_view line_;
  // The closing brace of the most recent object.
  const char* objectEnd_ = nullptr;
  uint32_t recordCount_ = 0;
  uint32_t depth_ = 0;
};

}  // namespace

LineFeature& LineFeatures::get(std::string_view name, bool isInFeatureLists) {
  auto& index = indexes_[isInFeatureLists ? 1 : 0];
  if (const auto entry = index.find(name); entry != index.end()) return *entry->second;
  LineFeature& feature = features_.emplace_back(LineFeature{.name = std::string(name),
                                                            .isInFeatureLists = isInFeatureLists,
                                                            .isFeatureList = isInFeatureLists,
                                                            .isExcluded = excludesNew});
  index.emplace(feature.name, &feature);
  return feature;
}

bool surveyFeatureLines(Context& context, std::string_view text, LineFeatures& features) {
  TypeSurvey survey;
  return LineParser(context, text, features, survey).parseLines();
}

bool encodeFeatureLines(Context& context, std::string_view text, LineFeatures& features,
                        Buffer& frames) {
  RecordBuilder builder(context, frames);
  return LineParser(context, text, features, builder).parseLines();
}

}  // namespace tensorproto::dataset
