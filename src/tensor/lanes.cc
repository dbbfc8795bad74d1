#include "tensor/lanes.h"

#include <algorithm>

#include "base/loop_constant.h"

namespace tensorproto {
namespace {

// The compiler vectorizes this.
template <typename T>
void expand(Bytes values, uint32_t* __restrict lanes) {
  for (size_t i = 0; i < values.size() / sizeof(T); ++i) {
    lanes[i] = static_cast<uint32_t>(int32_t{load<T>(&values[i * sizeof(T)])});
  }
}

// Packs eight lanes as 16-bit values, with only the bits of `mask`.
v128_t packEight(const uint32_t* lanes, v128_t mask) {
  return wasm_u16x8_narrow_i32x4(wasm_v128_and(wasm_v128_load(lanes), mask),
                                 wasm_v128_and(wasm_v128_load(lanes + 4), mask));
}

}  // namespace

void expandLanes(Bytes values, size_t width, bool isSigned, uint32_t* lanes) {
  if (width == 1) {
    isSigned ? expand<int8_t>(values, lanes) : expand<uint8_t>(values, lanes);
  } else {
    isSigned ? expand<int16_t>(values, lanes) : expand<uint16_t>(values, lanes);
  }
}

void packLanes(std::span<const uint32_t> lanes, size_t width, uint8_t* values) {
  const v128_t mask = createLoopConstant(width == 1 ? 0xff : 0xffff);
  size_t i = 0;
  for (; i + 16 <= lanes.size(); i += 16) {
    const v128_t low = packEight(&lanes[i], mask);
    const v128_t high = packEight(&lanes[i + 8], mask);
    if (width == 1) {
      wasm_v128_store(values + i, wasm_u8x16_narrow_i16x8(low, high));
    } else {
      wasm_v128_store(values + (2 * i), low);
      wasm_v128_store(values + (2 * i) + 16, high);
    }
  }
#pragma clang loop unroll(disable) vectorize(disable)
  for (; i < lanes.size(); ++i) {
    width == 1 ? store<uint8_t>(values + i, lanes[i]) : store<uint16_t>(values + (2 * i), lanes[i]);
  }
}

size_t findOutOfRange(std::span<const uint32_t> lanes, int32_t lowest, int32_t highest) {
  const auto base = static_cast<uint32_t>(lowest);
  const uint32_t span = static_cast<uint32_t>(highest) - base;
  // No early exit, so that the compiler vectorizes the common case.
  uint32_t maxOffset = 0;
  for (const uint32_t lane : lanes) maxOffset = std::max(maxOffset, lane - base);
  if (maxOffset <= span) return lanes.size();
  return std::ranges::find_if(lanes, [&](uint32_t lane) { return lane - base > span; }) -
         lanes.begin();
}

}  // namespace tensorproto
