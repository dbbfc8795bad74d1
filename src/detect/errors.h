#pragma once

#include <cstdint>

#include "detect/identify.h"
#include "detect/outline.h"
#include "detect/unsupported_formats.h"

// Results for input that cannot be read. Each error says what the input is, and what to do.
namespace tensorproto::detect {

DetectionResult createEmptyInputError();
DetectionResult createUnsupportedFormatError(const UnsupportedFormat& format);
DetectionResult createTruncationError(const MessageType& type, uint64_t size, uint64_t minSize);
// `matches` may be empty.
DetectionResult createWrongTypeError(const MessageType& requested, const Ranking& matches);
DetectionResult createUnknownBinaryError(bool isProtobuf);
DetectionResult createUnknownTextError(const Outline& outline, std::string_view head);

}  // namespace tensorproto::detect
