#include "bindings/constants/printer.h"
#include "checkpoint/table.h"

namespace tensorproto::constants {
namespace {

const Section kCheckpoint([] { printNumber("TABLE_FOOTER_BYTES", checkpoint::kFooterSize); });

}  // namespace
}  // namespace tensorproto::constants
