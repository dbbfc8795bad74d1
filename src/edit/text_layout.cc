#include "edit/text_layout.h"

#include <algorithm>

namespace tensorproto::edit {
namespace {

std::string createLineBreak(const TextStyle& style) {
  return style.isInline ? " " : concat({style.lineEnding, style.indentation});
}

bool isOneLineBlock(std::string_view value) {
  return isBlock(value) && !value.contains('\n') && value.contains(':');
}

}  // namespace

void TextLayout::replaceValue(const Element& element, std::string_view value) {
  const Member& member = *element.member;
  const std::string_view old = element.value;
  TextStyle style = createStyle(*element.block, old.data(), old);
  const bool isInList = isList(member.value);
  style.isInline = !old.contains('\n') && (isInList || !isOnOwnLine(member) || isOneLineBlock(old));
  Buffer out;
  formatValue(context_, value, style, out);
  if (isBlock(old) && !isBlock(value)) {
    // Only a message may omit the colon. Without a schema, a scalar can replace one.
    Lexer lexer(source_, getEnd(member.nameSource));
    if (lexer.peek() != ':') splicer_.insert(getEnd(member.nameSource), ":");
  }
  splicer_.replace(old, std::string(out.text()));
}

void TextLayout::replaceMember(const Element& element, std::string_view member) {
  const Member& old = *element.member;
  TextStyle style = createStyle(*element.block, old.begin(), old.value);
  style.isInline = !old.value.contains('\n') && !isOnOwnLine(old);
  Buffer out;
  formatMember(context_, member, style, out);
  splicer_.replace({old.begin(), getEnd(old.value)}, std::string(out.text()));
}

void TextLayout::insertMembers(const Block& block, const Member* anchor,
                               std::span<const std::string> members) {
  if (anchor == nullptr) return fillEmptyBlock(block, members);
  TextStyle style = createStyle(block, anchor->begin(), anchor->value);
  const char* const lineEnd = splicer_.findLineEnd(anchor->end);
  const bool endsLine = anchor->next > lineEnd || anchor->next == source_.end();
  const bool isBeforeCloser = anchor->next == getEnd(block.body);
  style.isInline = !endsLine && !(isBeforeCloser && splicer_.startsLine(anchor->begin()));
  std::string indentation(style.indentation);
  if (block.owner != nullptr &&
      style.indentation.data() == splicer_.getIndentation(block.body.data()).data()) {
    // The anchor is on the line of the opening brace.
    style.indentation = indentation += style.indentationUnit;
  }
  const std::string lineBreak = createLineBreak(style);
  // An element of a list of one-line blocks is on one line too.
  style.isInline |=
      isOneLineBlock(anchor->value) && members[0].starts_with(concat({anchor->name, ":"}));
  const char* const position = endsLine ? lineEnd : anchor->end;
  if (anchor->hasSeparator()) {
    const std::string_view separator(anchor->end - 1, 1);
    return splicer_.insert(position, formatAll(formatMember, members, style, lineBreak,
                                               concat({separator, lineBreak}), separator));
  }
  // In `a: 1, b: 2`, the separator is between members.
  const bool hasInfix = anchor != block.members.data() && anchor[-1].hasSeparator();
  const std::string_view infix = hasInfix ? std::string_view(anchor[-1].end - 1, 1) : "";
  if (hasInfix) splicer_.insert(anchor->end, std::string(infix));
  splicer_.insert(position,
                  formatAll(formatMember, members, style, lineBreak, concat({infix, lineBreak})));
}

void TextLayout::fillEmptyBlock(const Block& block, std::span<const std::string> members) {
  const std::string_view body = block.body;
  TextStyle style = createStyle(block, body.data(), {});
  const std::string_view outer = block.owner != nullptr ? style.indentation : "";
  const std::string indentation =
      concat({outer, block.owner != nullptr ? style.indentationUnit : ""});
  style.indentation = indentation;
  const auto formatLines = [&](std::string_view prefix, std::string_view suffix) {
    return formatAll(formatMember, members, style, prefix, createLineBreak(style), suffix);
  };
  if (block.owner == nullptr) {
    const bool needsLineEnding = !body.empty() && !body.ends_with('\n');
    splicer_.insert(getEnd(body),
                    formatLines(needsLineEnding ? style.lineEnding : "", style.lineEnding));
  } else if (const size_t lineFeed = body.rfind('\n'); lineFeed != std::string_view::npos) {
    splicer_.insert(&body[lineFeed] + 1, formatLines(indentation, style.lineEnding));
  } else {
    style.isInline = isList(block.owner->value) || !isOnOwnLine(*block.owner);
    splicer_.replace(body, formatLines(createLineBreak(style),
                                       style.isInline ? " " : concat({style.lineEnding, outer})));
  }
}

void TextLayout::appendToList(const Element& list, std::span<const std::string> values) {
  const std::vector<std::string_view> elements = listValues(source_, list.member->value);
  const std::string_view last =
      elements.empty() ? list.member->value.substr(0, 1) : elements.back();
  TextStyle style = createStyle(*list.block, last.data(), last);
  const bool startsLine = !elements.empty() && splicer_.startsLine(last.data());
  style.isInline = !last.contains('\n') || !isBlock(last);
  const std::string lineBreak = startsLine ? concat({style.lineEnding, style.indentation}) : " ";
  const char* const lineEnd = splicer_.findLineEnd(getEnd(last));
  const bool endsLine = startsLine && &list.member->value.back() > lineEnd;
  if (!elements.empty()) splicer_.insert(getEnd(last), ",");
  splicer_.insert(endsLine ? lineEnd : getEnd(last),
                  formatAll(formatValue, values, style, elements.empty() ? "" : lineBreak,
                            concat({",", lineBreak})));
  Lexer lexer(source_, getEnd(list.member->nameSource));
  if (lexer.peek() != ':' && !isBlock(values[0]))
    splicer_.insert(getEnd(list.member->nameSource), ":");
}

void TextLayout::removeElements(std::span<const Element> elements) {
  while (!elements.empty()) {
    const Member& member = *elements[0].member;
    size_t count = 1;
    while (count < elements.size() && elements[count].member == &member) ++count;
    removeFromList(member, elements.first(count));
    elements = elements.subspan(count);
  }
}

void TextLayout::removeFromList(const Member& list, std::span<const Element> elements) {
  const std::vector<std::string_view> values = listValues(source_, list.value);
  if (values.size() == elements.size()) return removeMember(list);
  size_t remainingCount = values.size() - elements.size();
  for (const std::string_view value : values) {
    const bool isRemoved = !elements.empty() && elements[0].value.data() == value.data();
    if (isRemoved) {
      splicer_.remove(value);
      elements = elements.subspan(1);
    } else {
      --remainingCount;
    }
    // A comma stays only between two remaining elements.
    const Lexer lexer(source_, getEnd(value));
    if (lexer.peek() == ',' && (isRemoved || remainingCount == 0))
      splicer_.remove({lexer.position(), 1});
  }
}

TextStyle TextLayout::createStyle(const Block& block, const char* position,
                                  std::string_view neighbor) {
  char quote = isVerbatim_ ? '\0' : findQuote(neighbor);
  constexpr size_t kMaxSearchedMembers = 32;
  for (const Member& member :
       block.members.first(std::min(block.members.size(), kMaxSearchedMembers))) {
    if (!isVerbatim_ && quote == '\0' && isString(member.value)) quote = member.value[0];
  }
  return {.indentation = splicer_.getIndentation(position),
          .indentationUnit = findIndentationUnit(block),
          .lineEnding = splicer_.getLineEnding(position),
          .quote = quote == '\0' && !isVerbatim_ ? '"' : quote};
}

std::string_view TextLayout::findIndentationUnit(const Block& block) const {
  for (const Block* inner = &block; inner->owner != nullptr; inner = inner->parent) {
    if (inner->members.empty() || !splicer_.startsLine(inner->members[0].begin())) continue;
    const std::string_view outer = splicer_.getIndentation(inner->body.data());
    const std::string_view indentation = splicer_.getIndentation(inner->members[0].begin());
    if (indentation.size() > outer.size()) return indentation.substr(outer.size());
  }
  return splicer_.findIndentationUnit();
}

// Returns the quote of the first string in `text`, or 0.
char TextLayout::findQuote(std::string_view text) {
  if (text.find_first_of("\"'") == std::string_view::npos) return '\0';
  for (Lexer lexer(source_, text.data()); lexer.position() < getEnd(text); lexer.readRawToken()) {
    if (lexer.atString()) return lexer.peek();
  }
  return '\0';
}

bool TextLayout::isOnOwnLine(const Member& member) const {
  return splicer_.startsLine(member.begin()) &&
         (member.next == source_.end() || member.next > splicer_.findLineEnd(member.end));
}

std::string TextLayout::formatAll(Format format, std::span<const std::string> items,
                                  const TextStyle& style, std::string_view prefix,
                                  std::string_view separator, std::string_view suffix) {
  Buffer out;
  for (const std::string& item : items) {
    out.append(&item == items.data() ? prefix : separator);
    format(context_, item, style, out);
  }
  out.append(suffix);
  return std::string(out.text());
}

}  // namespace tensorproto::edit
