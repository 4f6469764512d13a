/** An argument in prose that is shaped like a call, as in `create_order(customer_id=…)`. */
export interface WrittenArgument {
  callee: string;
  name: string;
  offset: number;
  /** The arguments that it is a key within, the outermost first. */
  within: string[];
  /** It has a value after it. A name alone may also be the caller's own word for a value. */
  isKeyword: boolean;
}

const CALL = /(?<![\w.-])(\w[\w.-]{0,127})`?\(([^()]{1,1000})/g;
const TOKEN =
  /(["'`]?)([\p{L}_][\p{L}\p{N}_-]*)\1(?=\??\s*(=(?!=)|:(?!\/)|,|\}|$))|"[^"]*"|'[^']*'|[\p{L}\p{N}_]+|\S/gu;

export function argumentsIn(text: string): WrittenArgument[] {
  const found: WrittenArgument[] = [];
  for (const { 0: whole, 1: callee = '', 2: list = '', index: start } of text.matchAll(CALL)) {
    const open: { bracket: string; name?: string; isPositional: boolean }[] = [];
    let last: string | undefined;
    let previous = ',';
    for (const { 0: token, 1: quote = '', 2: name, 3: next = '', index } of list.matchAll(TOKEN)) {
      const isKeyword = next === '=' || next === ':';
      const startsMember = (previous === ',' || previous === '{') && open.at(-1)?.bracket !== '[';
      if (token === '{' || token === '[')
        // An object that opens the list holds the arguments. Any other unnamed value holds only its own keys.
        open.push({
          bracket: token,
          name: last,
          isPositional: open.length === 0 && last === undefined && (token === '[' || index > list.search(/\S/)),
        });
      else if (token === '}' || token === ']') open.pop();
      const isName = name !== undefined && startsMember && (isKeyword || quote === '' || quote === '`');
      if (isName && !open[0]?.isPositional) {
        const offset = start + whole.length - list.length + index + quote.length;
        found.push({ callee, name, offset, within: open.flatMap((each) => each.name ?? []), isKeyword });
      }
      if (isName || (token !== '=' && token !== ':')) last = isName ? name : undefined;
      previous = token;
    }
  }
  return found;
}
