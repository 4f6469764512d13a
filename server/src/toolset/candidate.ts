const TOOL_KEYS =
  /\b(?:input_schema|inputSchema|parametersJsonSchema|function_?[dD]eclarations|toolSpec|modelDescription|languageModelTools)["']?\s*:|\btype["']?\s*:\s*["']?function\b/;
const BARE_FUNCTION = [/\bname["']?\s*:/, /\bparameters["']?\s*:/, /\btype["']?\s*:\s*["']?(?:object|dict)\b/i];

/** A cheap test that every document with tools passes, and few others. It spares a parser, or the whole server. */
export function mayHoldTools(text: string): boolean {
  return TOOL_KEYS.test(text) || BARE_FUNCTION.every((key) => key.test(text));
}
