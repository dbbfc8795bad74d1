#include "diff/elementwise.h"

#include <emscripten/bind.h>

#include <array>

#include "bindings/columns.h"

// The steps that js/src/diff/chunk-pair.ts drives. JavaScript refills the arrays of a ChunkPair
// between them.
namespace tensorproto::bindings {
namespace {

using diff::ChunkPair;

Address createChunkPair(int32_t dtypeA, Address a, int32_t dtypeB, Address b, bool hasBits,
                        double absolute, double relative) {
  return toAddress(&(session.context.arena.make<ChunkPair>() = {
                         .a = {findDtype(dtypeA), &at<const char>(a), hasBits},
                         .b = {findDtype(dtypeB), &at<const char>(b), hasBits},
                         .tolerance = {.absolute = absolute, .relative = relative}}));
}

void setChunkRange(Address chunk, double start, uint32_t length) {
  at<ChunkPair>(chunk).start = start;
  at<ChunkPair>(chunk).length = length;
}

// Columns: the members of ErrorTotals.
Address computeErrorTotals(Address chunk) {
  return createColumnsResult(std::array{diff::computeErrorTotals(at<const ChunkPair>(chunk))});
}

// Columns: the indices.
Address listDifferingIndices(Address chunk, uint32_t skipCount, uint32_t limit) {
  return createColumnsResult(
      diff::listDifferingIndices(at<const ChunkPair>(chunk), skipCount, limit));
}

// Returns the smallest error in the heap.
double collectLargestErrors(Address chunk, bool isRelative, Address heap, uint32_t heapSize) {
  const std::span entries(&at<diff::RankedError>(heap), heapSize);
  diff::collectLargestErrors(at<const ChunkPair>(chunk), isRelative, entries);
  return entries.front().error;
}

void poolErrors(Address chunk, Address plane, Address cells) {
  diff::poolErrors(at<const ChunkPair>(chunk), at<const diff::Plane>(plane),
                   &at<diff::ErrorCell>(cells));
}

// Columns: the two texts, and the other members of ElementPair.
Address describeElement(Address chunk, uint32_t offset) {
  const auto [a, b, error, relativeError, isDifferent] =
      diff::describeElement(at<const ChunkPair>(chunk), offset);
  return createColumnsResult(a, b, std::array{error, relativeError, isDifferent ? 1.0 : 0.0});
}

}  // namespace

EMSCRIPTEN_BINDINGS(elementwise) {
  emscripten::function("createChunkPair(dtypeA, a, dtypeB, b, hasBits, absolute, relative)",
                       createChunkPair);
  emscripten::function("setChunkRange(chunk, start, length)", setChunkRange);
  emscripten::function("computeErrorTotals(chunk)", computeErrorTotals);
  emscripten::function("listDifferingIndices(chunk, skipCount, limit)", listDifferingIndices);
  emscripten::function("collectLargestErrors(chunk, isRelative, heap, heapSize)",
                       collectLargestErrors);
  emscripten::function("poolErrors(chunk, plane, cells)", poolErrors);
  emscripten::function("describeElement(chunk, offset)", describeElement);
}

}  // namespace tensorproto::bindings
