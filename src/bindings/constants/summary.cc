#include <utility>

#include "bindings/constants/printer.h"
#include "summary/scan.h"

namespace tensorproto::constants {
namespace {

const Section kSummary([] {
  using enum summary::ValueKind;
  printLine({"export const SUMMARY_KINDS = {"});
  for (const auto& [kind, name] : {std::pair{kScalar, "scalar"},
                                   {kImage, "image"},
                                   {kHistogram, "histogram"},
                                   {kText, "text"},
                                   {kAudio, "audio"},
                                   {kTensor, "tensor"},
                                   {kPrCurve, "prCurve"},
                                   {kGraph, "graph"},
                                   {kInvalid, "invalid"}}) {
    printLine({"  ", std::to_underlying(kind), ": \"", name, "\","});
  }
  printLine({"} as const;"});

  using summary::LoggedValue;
  printWords("LOGGED_VALUE_WORDS", sizeof(LoggedValue));
  printWords("LOGGED_STEP", offsetof(LoggedValue, step));
  printWords("LOGGED_WALL_TIME", offsetof(LoggedValue, wallTime));
  printWords("LOGGED_TAG", offsetof(LoggedValue, tagIndex));
  printWords("LOGGED_PLUGIN", offsetof(LoggedValue, pluginIndex));
  printWords("LOGGED_KIND", offsetof(LoggedValue, kind));
  printWords("LOGGED_NUMBER_END", offsetof(LoggedValue, numberEnd));
  printWords("LOGGED_BLOB_END", offsetof(LoggedValue, blobEnd));

  using summary::Point;
  printWords("POINT_WORDS", sizeof(Point));
  printWords("POINT_STEP", offsetof(Point, step));
  printWords("POINT_WALL_TIME", offsetof(Point, wallTime));
  printWords("POINT_CONTENT", offsetof(Point, content));
  printWords("POINT_SERIES", offsetof(Point, seriesIndex));
  printWords("POINT_PREVIOUS", offsetof(Point, previousIndex));

  using summary::ScannedSeries;
  printWords("SERIES_WORDS", sizeof(ScannedSeries));
  printWords("SERIES_TAG", offsetof(ScannedSeries, tagIndex));
  printWords("SERIES_PLUGIN", offsetof(ScannedSeries, pluginIndex));
  printWords("SERIES_KIND", offsetof(ScannedSeries, kind));
  printWords("SERIES_DTYPE", offsetof(ScannedSeries, dtype));
  printWords("SERIES_POINT_COUNT", offsetof(ScannedSeries, pointCount));
  printWords("SERIES_LAST_POINT", offsetof(ScannedSeries, lastPointIndex));

  using summary::Hparam;
  printWords("HPARAM_WORDS", sizeof(Hparam));
  printWords("HPARAM_NUMBER", offsetof(Hparam, number));
  printWords("HPARAM_NAME", offsetof(Hparam, name));
  printWords("HPARAM_TEXT", offsetof(Hparam, text));
  printWords("HPARAM_TYPE", offsetof(Hparam, type));
  printNumber("HPARAM_TYPE_STRING", std::to_underlying(Hparam::Type::kString));
  printNumber("HPARAM_TYPE_BOOL", std::to_underlying(Hparam::Type::kBool));
});

}  // namespace
}  // namespace tensorproto::constants
