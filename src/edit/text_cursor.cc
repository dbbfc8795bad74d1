#include "edit/text_cursor.h"

#include <algorithm>

#include "schema/schema.h"
#include "text/scalars.h"

namespace tensorproto::edit {
namespace {

constexpr PathSegment kValueSegment{.name = "value"};

bool isOwnMember(const Step& step, std::string_view name) {
  if (step.field == nullptr) return name == step.segment->name;
  return isEqualText(name, step.field->textName) || isEqualText(name, step.field->name);
}

bool isRivalMember(const Step& step, std::string_view name) {
  if (step.contentType != nullptr) return true;
  if (step.field == nullptr || step.field->oneof == nullptr) return false;
  const Field* field = step.owner->byName.get(name);
  return field != nullptr && field->oneof == step.field->oneof;
}

// Returns the last member of `match.blocks` whose name satisfies `isMatch`, or null.
template <typename Predicate>
const Member* findLastMember(const Match& match, Predicate isMatch) {
  const Member* found = nullptr;
  for (const Block* block : match.blocks) {
    for (const Member& member : block->members) found = isMatch(member.name) ? &member : found;
  }
  return found;
}

const Member* findAnyContent(const Match& match) {
  return findLastMember(match, [](std::string_view name) { return name.contains('/'); });
}

}  // namespace

bool TextCursor::follow(Segments path, Operation operation, std::vector<Match>& matches) {
  Match match{.step = {.owner = type_}, .blocks = {readBlock(source_.text(), nullptr, nullptr)}};
  for (bool isEntryValue = false;;) {
    const bool isImplicit = !isEntryValue && isImplicitAnyStep(match.step.owner, path[0]);
    match.step.segment = isEntryValue ? &kValueSegment : path.data();
    if (isImplicit) TRY(enterImplicitAny(match, path[0]));
    if (!isImplicit && !isEntryValue) path = path.subspan(1);
    const bool isLast = path.empty();
    TRY(bindMatch(match, isEntryValue ? Operation::kRead : operation, isLast));
    collectMembers(match);
    TRY(select(match, operation, isLast));
    isEntryValue = match.isEntry;
    const Match& parent = matches.emplace_back(std::move(match));
    if (isLast && !isEntryValue) return true;
    match = {};
    TRY(openChildren(parent, match));
  }
}

// Makes `match` the step into the expanded content of its Any.
bool TextCursor::enterImplicitAny(Match& match, const PathSegment& segment) {
  const Member* content = findAnyContent(match);
  if (content == nullptr) return failEmptyAny(context_, match.step);
  auto& contentSegment = context_.arena.make<PathSegment>();
  contentSegment = {.name = content->name, .text = segment.text};
  match.step.segment = &contentSegment;
  return true;
}

bool TextCursor::bindMatch(Match& match, Operation operation, bool isLast) {
  Step& step = match.step;
  const std::string_view name = step.segment->name;
  if (step.owner != nullptr && step.owner->byName.get(name) == nullptr) {
    // A field that the schema lacks but the text has is edited by syntax alone.
    const bool isKnownContent =
        step.owner->isAny && step.owner->schema->findMessageByUrl(getBody(name)) != nullptr;
    const auto hasName = [name](std::string_view other) { return other == name; };
    if (!isKnownContent && findLastMember(match, hasName) != nullptr) step.owner = nullptr;
  }
  TRY(bindStep(context_, operation, isLast, step));
  if (step.field == nullptr || !step.owner->isAny || operation == Operation::kRead ||
      findAnyContent(match) == nullptr) {
    return true;
  }
  return failAtStep(context_, step, kWrongType,
                    {"the Any is written as its content, which has no separate ", name,
                     "; edit the fields of the content, or set the entire Any"});
}

void TextCursor::collectMembers(Match& match) {
  const Step& step = match.step;
  for (const Block* block : match.blocks) {
    for (const Member& member : block->members) {
      const bool isOwn = isOwnMember(step, member.name);
      if (!isOwn && !isRivalMember(step, member.name)) continue;
      // Each content of an Any replaces the previous one.
      if (!isOwn || step.contentType != nullptr) {
        for (const Element& cleared : match.members) match.rivals.push_back(cleared);
        match.members.clear();
      }
      (isOwn ? match.members : match.rivals).push_back({block, &member, member.value});
    }
  }
  for (const Element& member : match.members) {
    if (!isList(member.value)) {
      match.elements.push_back(member);
      continue;
    }
    for (const std::string_view value : listValues(source_, member.value)) {
      match.elements.push_back({member.block, member.member, value});
    }
  }
}

bool TextCursor::select(Match& match, Operation operation, bool isLast) {
  const Step& step = match.step;
  const auto requireFolds = [this](const std::vector<Element>& members) {
    bool areLoaded = true;
    for (const Element& element : members) {
      const char* const begin = element.member->begin();
      areLoaded &= FoldTable::requireAll(folds_.find(begin, begin));
    }
    return areLoaded;
  };
  TRY(requireFolds(match.rivals));
  if (step.selector == Selector::kAll) {
    if (isLast && operation == Operation::kAppend) return true;
    match.selected = match.elements;
    return requireFolds(match.members);
  }
  TRY(step.selector == Selector::kIndex ? selectByIndex(match) : selectByKey(match));
  bool areLoaded = true;
  for (const Element& element : match.selected)
    areLoaded &= folds_.requireNeighbors(*element.member);
  return areLoaded;
}

bool TextCursor::selectByIndex(Match& match) {
  const uint64_t index = match.step.index;
  for (const Element& element : match.elements) {
    const char* const begin = element.member->begin();
    // A fold never precedes a list, so each is counted once.
    for (Fold& fold : folds_.find(begin, begin)) {
      match.elementCount += fold.elementCount;
      if (index < match.elementCount) return FoldTable::requireAll({&fold, 1});
    }
    if (match.elementCount++ == index) {
      match.selected.push_back(element);
      break;
    }
  }
  return true;
}

bool TextCursor::selectByKey(Match& match) {
  const Step& step = match.step;
  match.isEntry = step.selector == Selector::kKey ||
                  (step.field == nullptr &&
                   (match.elements.empty() ||
                    findElementKey(context_, source_, match.elements[0].value, false).empty()));
  bool areLoaded = true;
  for (const Element& element : match.elements) {
    const std::span folds = folds_.find(element.member->begin(), element.member->begin());
    const auto& quoted = step.segment->quotedSubscript;
    areLoaded &= quoted ? folds_.requireKey(folds, *quoted) : FoldTable::requireAll(folds);
    if (hasKey(match, findElementKey(context_, source_, element.value, match.isEntry))) {
      match.selected.push_back(element);
    }
  }
  TRY(areLoaded);
  return match.isEntry || match.selected.size() < 2 || failAmbiguousName(context_, step);
}

bool TextCursor::hasKey(const Match& match, std::string_view keySource) {
  const Step& step = match.step;
  if (const auto& quoted = step.segment->quotedSubscript) {
    if (!isString(keySource)) return step.selector == Selector::kKey && quoted->empty();
    return decodeString(source_, keySource) == *quoted;
  }
  const Field& keyField = step.field->message->key();
  Value key{};
  if (!keySource.empty()) {
    Lexer lexer(source_, keySource.data());
    std::string_view unknownEnum;
    TRY(parseScalar(context_, source_, lexer, keyField, key, unknownEnum));
  }
  return isEqualScalar(keyField, key, step.key);
}

bool TextCursor::openChildren(const Match& match, Match& child) {
  const Step& step = match.step;
  const bool isKey = step.selector == Selector::kKey;
  child.step.owner = isKey ? step.field->message : step.getChildType();
  child.step.depth = step.depth + 1;
  std::span selected = match.selected;
  // The last entry with a key replaces the others.
  if (match.isEntry && !selected.empty()) selected = selected.last(1);
  if (step.owner == nullptr && selected.size() > 1) {
    return failAtStep(context_, step, kWrongType,
                      {"expected one message, but ", step.segment->name, " has ", selected.size(),
                       " values; add an index: ", step.segment->name, "[0]"});
  }
  for (const Element& element : selected) {
    TRY(isBlock(element.value) ||
        failAtStep(context_, step, kWrongType,
                   {"expected a message, but ", step.segment->name, " has a scalar value"}));
    child.blocks.push_back(readBlock(getBody(element.value), element.block, element.member));
  }
  return true;
}

const Block* TextCursor::readBlock(std::string_view body, const Block* parent,
                                   const Member* owner) {
  std::vector<Member> members;
  members.reserve(16);
  MemberReader reader(context_.arena, source_, body);
  for (Member member; reader.read(member);) members.push_back(member);
  const std::span stored = context_.arena.makeArray<Member>(members.size());
  std::ranges::copy(members, stored.begin());
  return &(context_.arena.make<Block>() = {body, parent, owner, stored});
}

}  // namespace tensorproto::edit
