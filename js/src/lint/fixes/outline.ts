// The extents of fields and blocks in text that does not parse, and so has no syntax tree.

/** A range of the text, in UTF-16 code units. */
export interface Range {
  readonly start: number;
  readonly end: number;
}

export interface Block {
  /** The position after the opening bracket, or 0 for the entire text. */
  readonly start: number;
  /** The position of the closing bracket, or else the end of the text. */
  end: number;
  readonly fields: Field[];
}

/** A name and its value. Each message of a list is a field of its own, with the list's name. */
export interface Field {
  readonly name: string;
  readonly start: number;
  end: number;
  block?: Block;
}

const TOKEN = /#.*|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|\[[\w.-]+\/[\w./-]+\]|[\w.+-]+|\S/g;

/** Returns the top level of `text`, and the number of blocks that it does not close. */
export function readOutline(text: string): { root: Block; unclosedCount: number } {
  const root: Block = { start: 0, end: text.length, fields: [] };
  const levels = [{ block: root, isInList: false }];
  let previous = "";
  for (const { 0: token, index: start } of text.matchAll(TOKEN)) {
    if (token.startsWith("#")) continue;
    const end = start + token.length;
    const level = levels[levels.length - 1];
    const { fields } = level.block;
    const field = fields.at(-1);
    if (/^[}>]/.test(token) && levels.length > 1) {
      level.block.end = start;
      levels.pop();
      const parentField = levels[levels.length - 1].block.fields.at(-1);
      if (parentField) parentField.end = end;
    } else if (/^[{<]/.test(token) && field) {
      const block = { start: end, end: text.length, fields: [] };
      if (field.block) fields.push({ name: field.name, start, end: text.length, block });
      else Object.assign(field, { block, end: text.length });
      levels.push({ block, isInList: false });
    } else if (!level.isInList && previous !== ":" && previous !== "-" && /^(\w|\[.)/.test(token)) {
      fields.push({ name: token, start, end });
    } else if (field) {
      field.end = end;
      if (token === "[" || token === "]") level.isInList = token === "[";
    }
    previous = token;
  }
  return { root, unclosedCount: levels.length - 1 };
}

/** Returns the field at `offset`, and the fields whose blocks contain it, outermost first. */
export function findField(
  root: Block,
  offset: number,
): { parents: Field[]; field: Field | undefined } {
  const parents = [];
  for (let block = root; ;) {
    const field = block.fields.findLast(({ start }) => start <= offset);
    if (!field?.block || offset < field.block.start || offset > field.block.end)
      return { parents, field };
    parents.push(field);
    block = field.block;
  }
}

export function getLineRange(text: string, offset: number): Range {
  const start = offset === 0 ? 0 : text.lastIndexOf("\n", offset - 1) + 1;
  return { start, end: offset + text.slice(offset).search(/\r?\n|$/) };
}

export function getIndent(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(getLineRange(text, offset).start, offset))?.[0] ?? "";
}

export function replaceRange(text: string, { start, end }: Range, replacement: string): string {
  return text.slice(0, start) + replacement + text.slice(end);
}
