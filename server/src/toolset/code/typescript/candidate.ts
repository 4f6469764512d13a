/** A cheap test that every TypeScript or JavaScript file with tools passes, and few others. */
export function mayDefineScriptTools(text: string): boolean {
  return /tool|function_?declarations/i.test(text) && /\b(?:input_?schema|parameters|schema|\w*tool\s*\()/i.test(text);
}
