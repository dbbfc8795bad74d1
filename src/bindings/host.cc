#include <emscripten/em_js.h>

#include <new>

#include "bindings/session.h"

// The imports that js/src/wasm/host.ts implements. JavaScript receives 32-bit values as signed.
// clang-format off
EM_JS(uint32_t, hostInputSize, (), { return Module.host.inputSize(); })
EM_JS(void, hostReadInput, (uint32_t position, uint32_t size, uint8_t* to), {
  Module.host.readInput(position >>> 0, size >>> 0, to >>> 0);
})
EM_JS(void, hostBeginOutput, (double size), { Module.host.beginOutput(size); })
EM_JS(void, hostWriteOutput, (const uint8_t* from, size_t size), {
  Module.host.writeOutput(from >>> 0, size >>> 0);
})
EM_JS(void, hostCopyInput, (uint32_t position, uint32_t size), {
  Module.host.copyInput(position >>> 0, size >>> 0);
})
EM_JS(void, hostOutOfMemory, (), { Module.host.outOfMemory(); })
EM_JS(void, hostTextTooLong, (), { Module.host.textTooLong(); })
// clang-format on

namespace tensorproto::bindings {
namespace {

class Host final : public Input, public Output {
 public:
  Host() {
    session.context.input = this;
    // The handler throws through every C++ frame, and JavaScript then starts a new instance.
    std::set_new_handler([] { hostOutOfMemory(); });
  }

  [[nodiscard]] uint32_t size() const override { return hostInputSize(); }
  void read(Range range, uint8_t* to) override { hostReadInput(range.position, range.size, to); }
  void begin(uint64_t size) override { hostBeginOutput(static_cast<double>(size)); }
  void write(Bytes bytes) override { hostWriteOutput(bytes.data(), bytes.size()); }
  void copyInput(Range range) override { hostCopyInput(range.position, range.size); }
};

}  // namespace

Session session;

namespace {
Host host;
}

Output& getHostOutput() { return host; }

Buffer& createTextBuffer() {
  return session.text.emplace(kMaxTextBytes, [] { hostTextTooLong(); });
}

Slice getHostInput() { return {session.context.arena, {.position = 0, .size = hostInputSize()}}; }

}  // namespace tensorproto::bindings
