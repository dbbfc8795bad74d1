// The input is serialized statistics, whose checksum is repaired, and also an Example.
#include "fuzz/support/target.h"
#include "records/crc32c.h"
#include "statistics/accumulator.h"
#include "statistics/compare.h"
#include "support/wire.h"

namespace tensorproto::test::fuzz::statistics_target {
namespace {

using statistics::Accumulator;

std::string saveState(Accumulator& accumulator) {
  Buffer out;
  accumulator.save(out);
  return std::string(out.text());
}

void checkState(std::string_view state) {
  Context context;
  Accumulator first(context);
  if (!first.load(asBytes(state))) {
    checkError(context.error);
    return;
  }
  const std::string saved = saveState(first);
  Accumulator second(context);
  check(second.load(asBytes(saved)) && saveState(second) == saved);
  first.flush();
  second.flush();
  for (const statistics::Shift& shift : findShifts(first, second, 0)) check(shift.distance <= 1);
  check(first.merge(second) && first.getRecordCount() == 2 * second.getRecordCount());
}

void checkRecord(std::string_view input) {
  Context context;
  Accumulator accumulator(context);
  if (!accumulator.addRecord(asBytes(context.arena.copy(input)), "shard", 0)) {
    checkError(context.error);
    return;
  }
  const std::string state = saveState(accumulator);
  check(Accumulator(context).load(asBytes(state)), {context.error.reason});
  checkState(state);
}

void runTarget(std::string_view input) {
  checkRecord(input);
  checkState(input);
  if (input.size() < sizeof(uint32_t)) return;
  input.remove_suffix(sizeof(uint32_t));
  checkState(Wire().raw(input).rawFixed(extendCrc(0, asBytes(input)), sizeof(uint32_t)).str());
}

const Target kTarget("statistics", runTarget);

}  // namespace
}  // namespace tensorproto::test::fuzz::statistics_target
