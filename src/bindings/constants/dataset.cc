#include "bindings/constants/printer.h"
#include "dataset/columns.h"

namespace tensorproto::constants {
namespace {

const Section kDataset([] {
  using namespace dataset;
  using enum FeatureKind;
  printLine({"export const FEATURE_KINDS = {"});
  for (const FeatureKind kind : {kBytes, kFloat, kInt64}) {
    printLine({"  ", getDtypeName(kind), ": ", static_cast<int>(kind), ","});
  }
  printLine({"} as const;"});

  printWords("COLUMN_WORDS", sizeof(ColumnData));
  printWords("COLUMN_STRING_OFFSETS", offsetof(ColumnData, stringOffsets));
  printWords("COLUMN_ROW_SPLITS", offsetof(ColumnData, rowSplits));
  printWords("COLUMN_INNER_ROW_SPLITS", offsetof(ColumnData, innerRowSplits));
  printWords("COLUMN_MISSING", offsetof(ColumnData, missing));
});

}  // namespace
}  // namespace tensorproto::constants
