#include "json/string_forms.h"

#include <chrono>
#include <cstdlib>

#include "base/characters.h"

namespace tensorproto {
namespace {

constexpr int64_t kSecondsPerDay = 86'400;
constexpr int64_t kNanosPerSecond = 1'000'000'000;
// The years 1 to 9999.
constexpr int64_t kMinTimestampSeconds = -62'135'596'800;
constexpr int64_t kMaxTimestampSeconds = 253'402'300'799;
// 10,000 years.
constexpr int64_t kMaxDurationSeconds = 315'576'000'000;

struct Time {
  int64_t seconds = 0;
  int64_t nanos = 0;
};

bool isInRange(WellKnown kind, Time time) {
  const auto [seconds, nanos] = time;
  TRY(std::abs(nanos) < kNanosPerSecond);
  if (kind == WellKnown::kTimestamp) {
    return seconds >= kMinTimestampSeconds && seconds <= kMaxTimestampSeconds && nanos >= 0;
  }
  return seconds >= -kMaxDurationSeconds && seconds <= kMaxDurationSeconds &&
         (seconds == 0 || nanos == 0 || (seconds < 0) == (nanos < 0));
}

// Reads the components of a time. An invalid component clears `isValid_`, and reading continues.
class Scanner {
 public:
  explicit Scanner(std::string_view text) : rest_(text) {}

  [[nodiscard]] bool isDone() const { return isValid_ && rest_.empty(); }
  void require(bool condition) { isValid_ &= condition; }

  [[gnu::noinline]] bool accept(char c) {
    TRY(rest_.starts_with(c));
    rest_.remove_prefix(1);
    return true;
  }

  [[gnu::noinline]] int64_t readDigits(size_t minCount, size_t maxCount) {
    int64_t value = 0;
    size_t count = 0;
    for (; count < maxCount && count < rest_.size() && isDigit(rest_[count]); ++count) {
      value = (value * 10) + (rest_[count] - '0');
    }
    require(count >= minCount);
    rest_.remove_prefix(count);
    return value;
  }

  // Reads two digits with a value below `limit`, after `separator` if there is one.
  [[gnu::noinline]] uint32_t readComponent(char separator, uint32_t limit) {
    require(separator == 0 || accept(separator));
    const auto value = static_cast<uint32_t>(readDigits(2, 2));
    require(value < limit);
    return value;
  }

  [[gnu::noinline]] int64_t readNanos() {
    if (!accept('.')) return 0;
    const size_t before = rest_.size();
    int64_t value = readDigits(1, 9);
    for (size_t count = before - rest_.size(); count < 9; ++count) value *= 10;
    return value;
  }

 private:
  std::string_view rest_;
  bool isValid_ = true;
};

Time scanTimestamp(Scanner& text) {
  const std::chrono::year year(static_cast<int>(text.readDigits(4, 4)));
  const std::chrono::month month(text.readComponent('-', 13));
  const std::chrono::year_month_day date(year, month,
                                         std::chrono::day(text.readComponent('-', 32)));
  text.require(date.ok());
  int64_t minutes = int64_t{text.readComponent('T', 24)} * 60;
  minutes += text.readComponent(':', 60);
  const int64_t seconds = text.readComponent(':', 60);
  const int64_t nanos = text.readNanos();
  if (!text.accept('Z')) {
    const bool isWest = text.accept('-');
    int64_t offset = int64_t{text.readComponent(isWest ? '\0' : '+', 24)} * 60;
    offset += text.readComponent(':', 60);
    minutes += isWest ? offset : -offset;
  }
  const int64_t days = std::chrono::sys_days(date).time_since_epoch().count();
  return {.seconds = (days * kSecondsPerDay) + (minutes * 60) + seconds, .nanos = nanos};
}

Time scanDuration(Scanner& text) {
  const int64_t sign = text.accept('-') ? -1 : 1;
  const Time time{.seconds = sign * text.readDigits(1, 18), .nanos = sign * text.readNanos()};
  text.require(text.accept('s'));
  return time;
}

[[gnu::noinline]] void appendPadded(std::string& out, const char* before, int64_t value,
                                    size_t width) {
  const std::string digits = concat({value});
  out += before;
  out.append(width - digits.size(), '0');
  out += digits;
}

// Appends 0, 3, 6 or 9 digits.
void appendNanos(std::string& out, int64_t nanos) {
  if (nanos == 0) return;
  size_t width = 9;
  for (; nanos % 1000 == 0; nanos /= 1000) width -= 3;
  appendPadded(out, ".", nanos, width);
}

void printTimestamp(Time time, std::string& out) {
  const std::chrono::sys_seconds instant{std::chrono::seconds(time.seconds)};
  const auto midnight = std::chrono::floor<std::chrono::days>(instant);
  const std::chrono::year_month_day date(midnight);
  const int64_t seconds = (instant - midnight).count();
  appendPadded(out, "", static_cast<int>(date.year()), 4);
  appendPadded(out, "-", static_cast<unsigned>(date.month()), 2);
  appendPadded(out, "-", static_cast<unsigned>(date.day()), 2);
  appendPadded(out, "T", seconds / 3600, 2);
  appendPadded(out, ":", seconds / 60 % 60, 2);
  appendPadded(out, ":", seconds % 60, 2);
  appendNanos(out, time.nanos);
  out += 'Z';
}

void printDuration(Time time, std::string& out) {
  out += concat({time.seconds < 0 || time.nanos < 0 ? "-" : "", std::abs(time.seconds)});
  appendNanos(out, std::abs(time.nanos));
  out += 's';
}

bool isUpperCase(char c) { return c >= 'A' && c <= 'Z'; }

bool parseFieldMask(Context& context, std::string_view text, MessageRef mask) {
  std::string path;
  for (size_t i = 0; i <= text.size(); ++i) {
    if (i < text.size() && text[i] != ',') {
      TRY(text[i] != '_');
      if (isUpperCase(text[i])) path += '_';
      path += isUpperCase(text[i]) ? static_cast<char>(text[i] | 0x20) : text[i];
    } else if (!text.empty()) {
      Value value{};
      TRY(makeString(context, path, value));
      mask.add(context.arena, mask.type().fields[0], value);
      path.clear();
    }
  }
  return true;
}

bool printFieldMask(MessageRef mask, std::string& out) {
  const List paths = mask.list(mask.type().fields[0]);
  for (uint32_t i = 0; i < paths.size(); ++i) {
    if (i > 0) out += ',';
    bool startsWord = false;
    for (const char c : paths[i].slice.text()) {
      TRY(startsWord ? c >= 'a' && c <= 'z' : !isUpperCase(c) && c != ',');
      if (c != '_') out += startsWord ? static_cast<char>(c - 0x20) : c;
      startsWord = c == '_';
    }
    TRY(!startsWord);
  }
  // One empty path would read back as none.
  return paths.size() != 1 || !out.empty();
}

}  // namespace

bool parseStringForm(Context& context, std::string_view text, MessageRef message) {
  const MessageType& type = message.type();
  if (type.wellKnown == WellKnown::kFieldMask) return parseFieldMask(context, text, message);
  Scanner scanner(text);
  const Time time =
      type.wellKnown == WellKnown::kTimestamp ? scanTimestamp(scanner) : scanDuration(scanner);
  message.set(type.fields[0], {.bits = static_cast<uint64_t>(time.seconds)});
  message.set(type.fields[1], {.bits = static_cast<uint64_t>(time.nanos)});
  return scanner.isDone() && isInRange(type.wellKnown, time);
}

bool printStringForm(MessageRef message, std::string& out) {
  const MessageType& type = message.type();
  if (type.wellKnown == WellKnown::kFieldMask) return printFieldMask(message, out);
  const auto getNumber = [message](const Field& field) {
    return message.has(field) ? static_cast<int64_t>(message.get(field).bits) : 0;
  };
  const Time time{.seconds = getNumber(type.fields[0]), .nanos = getNumber(type.fields[1])};
  TRY(isInRange(type.wellKnown, time));
  (type.wellKnown == WellKnown::kTimestamp ? printTimestamp : printDuration)(time, out);
  return true;
}

std::string_view describeStringForm(const MessageType& type) {
  if (type.wellKnown == WellKnown::kTimestamp) {
    return R"(a time in the years 1 to 9999, such as "2024-05-31T12:00:00.5Z")";
  }
  if (type.wellKnown == WellKnown::kDuration) {
    return R"(a duration of at most 10,000 years and of one sign, such as "1.5s")";
  }
  return R"(a mask such as "a.fooBar,b", for the paths a.foo_bar and b)";
}

}  // namespace tensorproto
