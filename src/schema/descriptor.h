#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "wire/reader.h"

namespace tensorproto {

// A descriptor.proto message that is read by field number, since no schema is loaded yet. A corrupt
// field reads as absent, and sets `Source::isCorrupt`.
class Descriptor {
 public:
  struct Source {
    Source(Context& context, Bytes bytes) : reader(context, Slice(bytes)) {}
    Reader reader;
    bool isCorrupt = false;
    // The loader reads many fields of one descriptor consecutively, so one pass indexes them all.
    Range indexed;
    std::array<WireField, 18> lastByNumber{};
  };

  Descriptor(Source& source, Range range) : source_(&source), range_(range) {}

  [[nodiscard]] bool has(uint32_t number) const { return findLastField(number).number != 0; }
  [[nodiscard]] uint64_t getInteger(uint32_t number, uint64_t defaultValue = 0) const;
  [[nodiscard]] Descriptor child(uint32_t number) const;
  [[nodiscard]] std::vector<Descriptor> children(uint32_t number) const;
  [[nodiscard]] std::string_view text(uint32_t number) const { return child(number).asText(); }
  [[nodiscard]] std::string_view asText() const { return source_->reader.slice(range_).text(); }

 private:
  bool readNextField(WireField& field) const;
  [[nodiscard]] WireField findLastField(uint32_t number) const;

  Source* source_;
  Range range_;
};

// Field numbers in descriptor.proto.
namespace descriptor {
inline constexpr uint32_t kName = 1;
namespace set {
inline constexpr uint32_t kFile = 1;
}
namespace file {
inline constexpr uint32_t kPackage = 2, kMessage = 4, kEnum = 5, kExtension = 7, kOptions = 8,
                          kSyntax = 12, kEdition = 14, kFeatures = 50;
}
namespace message {
inline constexpr uint32_t kField = 2, kNested = 3, kEnum = 4, kExtension = 6, kOptions = 7,
                          kOneof = 8, kReservedName = 10, kMessageSet = 1, kMapEntry = 7,
                          kFeatures = 12;
}
namespace field {
inline constexpr uint32_t kExtendee = 2, kNumber = 3, kLabel = 4, kType = 5, kTypeName = 6,
                          kDefault = 7, kOptions = 8, kOneofIndex = 9, kJsonName = 10,
                          kProto3Optional = 17, kPacked = 2, kFeatures = 21;
}
namespace enumeration {
inline constexpr uint32_t kValue = 2, kOptions = 3, kValueNumber = 2, kFeatures = 7;
}
namespace features {
inline constexpr uint32_t kPresence = 1, kEnumType = 2, kRepeatedEncoding = 3, kMessageEncoding = 5;
}
}  // namespace descriptor

}  // namespace tensorproto
