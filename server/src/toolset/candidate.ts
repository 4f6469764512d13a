import { mayDefinePythonTools } from './code/python/candidate';
import { mayDefineScriptTools } from './code/typescript/candidate';

/** The scheme of the read-only JSON document that holds what a server listed. */
export const SERVER_SCHEME = 'toolgauge-mcp';

const TOOL_KEYS =
  /\b(?:input_schema|inputSchema|parametersJsonSchema|function_?[dD]eclarations|toolSpec|modelDescription|languageModelTools)["']?\s*:|\btype["']?\s*:\s*["']?function\b/;
const BARE_FUNCTION = [/\bname["']?\s*:/, /\bparameters["']?\s*:/, /\btype["']?\s*:\s*["']?(?:object|dict)\b/i];

/**
 * A cheap test that every document with tools passes, and few others. It spares a parser, or the whole server.
 * `language` is ours or an editor's id.
 */
export function mayHoldTools(text: string, language = 'json'): boolean {
  if (language === 'python') return mayDefinePythonTools(text);
  if (/^(?:tsx|typescript|javascript)/.test(language)) return mayDefineScriptTools(text);
  return TOOL_KEYS.test(text) || BARE_FUNCTION.every((key) => key.test(text));
}
