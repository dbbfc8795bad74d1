#include "tensor/decode_numbers.h"

#include <algorithm>
#include <array>

#include "tensor/lanes.h"
#include "wire/packed.h"

namespace tensorproto {
namespace {

class NumberDecoder {
 public:
  NumberDecoder(Context& context, const TensorHeader& header, const Storage& storage,
                bool keepsBits, Output& output, uint64_t firstIndex = 0)
      : context_(context),
        header_(header),
        dtype_(*header.dtype),
        storage_(storage),
        output_(output),
        widens_(dtype_.family == Dtype::Family::kSmallFloat && !keepsBits),
        storedWidth_(!storage.isContent && storage.field->isScalar() ? storage.field->width
                                                                     : dtype_.width()),
        resultWidth_(widens_ ? 4 : dtype_.width()),
        firstIndex_(firstIndex),
        totalCount_(header.elementCount * dtype_.componentCount) {}

  // Returns the byte size of one element of the result.
  [[nodiscard]] size_t getElementSize() const {
    return size_t{resultWidth_} * dtype_.componentCount;
  }

  bool decode() {
    const Slice values = storage_.values;
    if (!hasDeferredVarints()) TRY(checkStoredSize());
    output_.begin(totalCount_ * resultWidth_);
    if (!hasDeferredVarints() && isResultAsStored() &&
        values.size() == totalCount_ * resultWidth_) {
      output_.write(values);
      return true;
    }
    TRY(hasDeferredVarints() ? streamVarints() : streamFixed());
    repeatLastElement();
    return true;
  }

  // Performs the checks of `decode` on the stored values alone.
  bool validate() {
    if (hasDeferredVarints()) return streamVarints();
    return checkStoredSize() && (isResultAsStored() || streamFixed());
  }

 private:
  [[nodiscard]] bool hasDeferredVarints() const {
    return !storage_.isContent && storage_.field->wireType == WireType::kVarint &&
           !storage_.values.isResident();
  }

  [[nodiscard]] bool isResultAsStored() const {
    return !widens_ && storedWidth_ * 8 == dtype_.bits;
  }

  bool checkStoredSize() {
    const uint32_t size = storage_.values.size();
    if (storage_.isContent) {
      const uint64_t expectedSize = totalCount_ * storedWidth_;
      if (size == expectedSize) return true;
      fail({header_.text(), " takes ", expectedSize, " bytes, but there are ", size});
      return context_.setMismatch(expectedSize, size);
    }
    const uint32_t count = size / storedWidth_;
    if (count % dtype_.componentCount != 0) {
      return fail({"a complex value takes two numbers, but there is an odd count: ", count});
    }
    return checkValueCount(context_, header_, storage_, count / dtype_.componentCount);
  }

  // Allocates a buffer for a chunk of values, or for all of them if they are fewer.
  uint8_t* allocateChunk(size_t width) {
    const uint64_t count = std::min(storage_.values.size(), Window::kCapacity);
    return context_.arena.allocate((count * width) + kVarintOutputSlack);
  }

  bool streamFixed() {
    Window window(context_, storage_.values);
    uint8_t* lanes = isResultAsStored() ? nullptr : allocateChunk(4);
    for (Range chunk; chunk.end() < window.size() && writtenCount_ < totalCount_;) {
      chunk = {.position = chunk.end(),
               .size = std::min(window.size() - chunk.end(), Window::kCapacity)};
      const Bytes stored = window.view(chunk);
      if (lanes == nullptr) {
        write(stored);
        continue;
      }
      if (storedWidth_ == 4) {
        copyBytes(lanes, stored);
      } else {
        expandLanes(stored, storedWidth_, dtype_.isSigned(), reinterpret_cast<uint32_t*>(lanes));
      }
      TRY(convertAndWrite(lanes, chunk.size / storedWidth_));
    }
    return true;
  }

  bool streamVarints() {
    Reader reader(context_, storage_.values);
    PackedVarints varints(reader, {.position = 0, .size = reader.size()});
    uint8_t* values = allocateChunk(storedWidth_);
    while (!varints.done()) {
      const uint32_t count = varints.next(values, storedWidth_);
      if (count == 0) {
        context_.error.path = storage_.field->name;
        return false;
      }
      if (writtenCount_ + count > totalCount_) {
        return checkValueCount(context_, header_, storage_,
                               writtenCount_ + count + varints.count());
      }
      if (storedWidth_ == resultWidth_ && !widens_) {
        write({values, size_t{count} * resultWidth_});
      } else {
        TRY(convertAndWrite(values, count));
      }
    }
    return true;
  }

  // Turns 32-bit lanes into the result's values, in place.
  bool convertAndWrite(uint8_t* chunk, size_t count) {
    const std::span lanes(reinterpret_cast<uint32_t*>(chunk), count);
    if (storage_.isContent && dtype_.isSigned()) extendSigns(lanes);
    const size_t invalidIndex = findOutOfRange(lanes, static_cast<int32_t>(dtype_.lowest()),
                                               static_cast<int32_t>(dtype_.highest()));
    if (invalidIndex < count) {
      const bool isBitPattern = dtype_.family == Dtype::Family::kSmallFloat;
      return fail({static_cast<int32_t>(lanes[invalidIndex]), ", at index ",
                   firstIndex_ + writtenCount_ + invalidIndex, ", is out of range for ",
                   isBitPattern ? "the bits of " : "", dtype_.name, " (", dtype_.lowest(), " to ",
                   dtype_.highest(), ")"});
    }
    widens_ ? widenFloats(dtype_.format, lanes) : packLanes(lanes, resultWidth_, chunk);
    write({chunk, count * resultWidth_});
    return true;
  }

  // In tensor_content, int4 and int2 may or may not have their sign in the rest of their byte.
  void extendSigns(std::span<uint32_t> lanes) const {
    const uint32_t half = 1U << (dtype_.bits - 1);
    for (uint32_t& lane : lanes) lane -= lane - half < half ? 2 * half : 0;
  }

  void write(Bytes values) {
    output_.write(values);
    writtenCount_ += values.size() / resultWidth_;
    copyBytes(lastElement_.data(), values.last(getElementSize()));
  }

  void repeatLastElement() {
    uint64_t remaining = (totalCount_ - writtenCount_) * resultWidth_;
    if (remaining == 0 || lastElement_ == decltype(lastElement_){}) return;
    // Every element size divides 16.
    for (size_t size = getElementSize(); size < lastElement_.size(); ++size) {
      lastElement_[size] = lastElement_[size - getElementSize()];
    }
    const auto size = static_cast<size_t>(std::min<uint64_t>(remaining, Window::kCapacity));
    uint8_t* pattern = context_.arena.allocate(size + lastElement_.size());
    for (size_t offset = 0; offset < size; offset += lastElement_.size())
      store(pattern + offset, lastElement_);
    for (; remaining > size; remaining -= size) output_.write(Bytes(pattern, size));
    output_.write(Bytes(pattern, static_cast<size_t>(remaining)));
  }

  COLD bool fail(Fragments reason) {
    return storage_.field != nullptr ? failTensor(context_, *storage_.field, reason)
                                     : context_.fail(kInvalidTensor, reason);
  }

  Context& context_;
  const TensorHeader& header_;
  const Dtype& dtype_;
  const Storage& storage_;
  Output& output_;
  bool widens_;
  uint32_t storedWidth_;
  uint32_t resultWidth_;
  // The index that errors report for the first number.
  uint64_t firstIndex_;
  // These count components, of which a complex element has two.
  uint64_t totalCount_;
  uint64_t writtenCount_ = 0;
  std::array<uint8_t, 16> lastElement_{};
};

}  // namespace

bool decodeNumbers(Context& context, const TensorHeader& header, const Storage& storage,
                   bool keepsBits, Output& output) {
  NumberDecoder decoder(context, header, storage, keepsBits, output);
  return checkTensorSize(context, header, decoder.getElementSize()) && decoder.decode();
}

bool validateNumbers(Context& context, const TensorHeader& header, const Storage& storage) {
  DiscardingOutput output;
  return NumberDecoder(context, header, storage, /*keepsBits=*/true, output).validate();
}

bool decodeRawNumbers(Context& context, const Dtype& dtype, Slice stored, uint64_t firstIndex,
                      bool keepsBits, Output& output) {
  const TensorHeader header{.dtype = &dtype,
                            .shape = {},
                            .elementCount = stored.size() / dtype.width() / dtype.componentCount};
  const Storage storage{.field = nullptr, .values = stored, .isContent = true};
  return NumberDecoder(context, header, storage, keepsBits, output, firstIndex).decode();
}

}  // namespace tensorproto
