const TOOL_KEYS =
  /\b(?:input_schema|inputSchema|parametersJsonSchema|function_?[dD]eclarations|toolSpec|modelDescription)["']?\s*:|\btype["']?\s*:\s*["']?function\b/;
const BARE_FUNCTION = [/\bname["']?\s*:/, /\bparameters["']?\s*:\s*[{\r\n]/, /\bproperties["']?\s*:/];

/** A cheap test that every document with tools passes, and few others. It spares a parser, or the whole server. */
export function mayHoldTools(text: string): boolean {
  return TOOL_KEYS.test(text) || BARE_FUNCTION.every((key) => key.test(text));
}
