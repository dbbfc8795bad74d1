#include <emscripten/bind.h>

#include <array>
#include <optional>

#include "bindings/columns.h"
#include "message/decode.h"
#include "summary/fields.h"
#include "summary/scan.h"

namespace tensorproto::bindings {
namespace {

// The table that JavaScript restored most recently. It outlives a call, as a cache of the journal
// that JavaScript holds: rebuilding it for each Event would take time linear in the tag count.
std::optional<summary::TagTable> tagTable;
// The parts of `tagTable` that JavaScript has.
size_t savedJournalSize = 0;
uint32_t savedNameCount = 0;

summary::TagTable& getTagTable() { return tagTable ? *tagTable : tagTable.emplace(); }

void markTagsSaved() {
  savedJournalSize = getTagTable().getJournal().size();
  savedNameCount = getTagTable().getNameCount();
}

void restoreTagTable(Address journal, uint32_t size) {
  tagTable.emplace(asBytes(viewText(journal, size)));
  markTagsSaved();
}

// The first two columns are what the call has appended to the journal, and to the list of names.
Address createResultWithTags(const auto&... columns) {
  const summary::TagTable& tags = getTagTable();
  std::vector<Slice> names;
  for (uint32_t i = savedNameCount; i < tags.getNameCount(); ++i) {
    names.emplace_back(tags.getName(i));
  }
  const Bytes journal = tags.getJournal().subspan(savedJournalSize);
  markTagsSaved();
  return createColumnsResult(journal, names, columns...);
}

Address createContentsResult(const summary::Contents& contents) {
  return createResultWithTags(contents.values, contents.numbers, contents.blobs);
}

// `events` is the address of a list of Events. Reading ends at the first invalid value.
Address readEventValues(Address eventType, Address events, bool scalarsOnly) {
  summary::Contents contents;
  const Bytes list = at<const Slice>(events).bytes();
  for (size_t offset = 0; offset < list.size(); offset += sizeof(Value)) {
    const MessageRef event(at<const MessageType>(eventType), load<Value>(&list[offset]).slots);
    if (!summary::appendEventValues(session.context, getTagTable(), event, scalarsOnly, contents)) {
      break;
    }
  }
  return createContentsResult(contents);
}

// The input is one serialized Summary.Value.
Address readStoredValue(Address eventType) {
  Context& context = session.context;
  const MessageRef message =
      decode(context, summary::getValueType(at<const MessageType>(eventType)), getHostInput());
  if (!message) return 0;
  summary::Contents contents;
  const summary::LoggedValue value = summary::identifyValue(context, getTagTable(), message);
  if (value.kind != summary::ValueKind::kOmitted) {
    summary::appendValue(context, message, value, contents);
  }
  return createContentsResult(contents);
}

// The input is the buffer of the file. `endOffset` is negative if it is unknown.
Address scanEventLog(Address eventType, Address stateAddress, double endOffset,
                     bool isEndPremature) {
  auto& state = at<RecordReaderState>(stateAddress);
  const summary::Scan scan = summary::scanEvents(
      session.context, at<const MessageType>(eventType), getTagTable(), state,
      {.endOffset = endOffset < 0 ? kUnknownEndOffset : static_cast<uint64_t>(endOffset),
       .isEndPremature = isEndPremature});
  const std::array position{
      static_cast<double>(scan.status), static_cast<double>(scan.requiredSize),
      static_cast<double>(state.offset), static_cast<double>(state.recordIndex),
      static_cast<double>(state.corruptOffset)};
  return createResultWithTags(position, scan.points, scan.series, scan.hparams);
}

}  // namespace

EMSCRIPTEN_BINDINGS(summary) {
  emscripten::function("restoreTagTable(journal, size)", restoreTagTable);
  emscripten::function("readEventValues(eventType, events, scalarsOnly)", readEventValues);
  emscripten::function("readStoredValue(eventType)", readStoredValue);
  emscripten::function("scanEventLog(eventType, state, endOffset, isEndPremature)", scanEventLog);
}

}  // namespace tensorproto::bindings
