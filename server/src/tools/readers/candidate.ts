import { distance } from 'fastest-levenshtein';
import { mayDefinePythonTools } from './python/candidate';
import { mayDefineScriptTools } from './typescript/candidate';

/** The scheme of the read-only JSON document that holds what a server listed. */
export const SERVER_SCHEME = 'toolgauge-mcp';

const TOOL_KEYS =
  /\b(?:input_schema|inputSchema|parametersJsonSchema|function_?[dD]eclarations|toolSpec|modelDescription|languageModelTools)["']?\s*:|\btype["']?\s*:\s*["']?function\b/;
const BARE_FUNCTION = [/\bname["']?\s*:/, /\bparameters["']?\s*:/, /\btype["']?\s*:\s*["']?(?:object|dict)\b/i];

/** The start of a tool's schema or of a function's envelope, even if a slip has cost it a colon, quote or bracket. */
const TOOL_OPENING =
  /\b(?:parameters|input_?schema|parametersJsonSchema)["'\s:={]{1,200}(?:type["'\s:=]{0,9}(?:object|dict)\b|(?:properties|required|additionalProperties)["']?\s*:)|\btype["'\s:]{1,9}function["',\s]{1,200}function\b/i;
const SCHEMA_KEY =
  /\b(?:input_schema|inputSchema|parametersJsonSchema|function_?[dD]eclarations|modelDescription)["']?\s*:/;
const DESCRIBED_SCHEMA = [/\bdescription["']?\s*:/, /\bparameters["']?\s*:(?!\s*[-[])/, /\bproperties["']?\s*:/];
/** The actions of Helm and Jinja, which make a file YAML or JSON only once they are filled in. */
const TEMPLATE = /^[ \t]*(?:\{%|\{\{[^"\n]{0,200}\}\}|\{\{-)|[:-] \{\{-? *(?:[.$]|include\b|template\b)/m;
/** The top keys of Kubernetes objects, API descriptions and CI pipelines, which have names and parameters too. */
const OTHER_FORMAT = /^(?:(?:apiVersion|jobs|stages|steps):|\{?[ \t]{0,4}"?(?:openapi|swagger|asyncapi)"?\s*:)/m;

export const SCHEMA_KEYS = ['parameters', 'input_schema', 'inputSchema', 'parametersJsonSchema'];
/** Any key whose value starts as an object's schema does. */
const SCHEMA_OPENING =
  /\b(\w{6,24})["']?\s*:[\s{"']{1,200}(?:type["'\s:]{1,9}(?:object|dict)\b|(?:properties|required)["']?\s*:)/gi;
const PLAIN_NAME = /^([ \t-]{0,80})name:[ \t]+["']?[\w.-]+["']?[ \t]*(?:#.*)?$/gm;

export function isSlipFor(typed: string, key: string): boolean {
  if (typed === key) return false;
  const letters = (word: string): string => word.toLowerCase().split('').sort().join('');
  return distance(typed, key) <= (key.length > 4 ? 2 : 1) || letters(typed) === letters(key);
}

/** Where the key of a tool's schema stands, however it is spelt. */
function schemaOffsets(text: string): number[] {
  return [...text.matchAll(SCHEMA_OPENING)]
    .filter(([, typed = '']) => SCHEMA_KEYS.some((key) => typed === key || isSlipFor(typed, key)))
    .map(({ index }) => index);
}

/** A plain name in line with a schema is a YAML tool, whatever else the file holds. */
function hasToolEntry(text: string): boolean {
  const leads = new Set(Array.from(text.matchAll(PLAIN_NAME), ([, lead = '']) => lead.length));
  const isInLine = (at: number): boolean => {
    const lead = /(?:^|\n)([ \t-]*)$/.exec(text.slice(Math.max(0, at - 100), at))?.[1];
    return lead !== undefined && leads.has(lead.length);
  };
  return schemaOffsets(text).some(isInLine);
}

/** Whether JSON or YAML in which no tool could be read was meant to hold some, judging by its text alone. */
export function looksLikeToolFile(text: string): boolean {
  const hasSchema = TOOL_OPENING.test(text) || DESCRIBED_SCHEMA.every((key) => key.test(text));
  const hasTool = SCHEMA_KEY.test(text) || (hasSchema && /\bname/.test(text));
  return hasToolEntry(text) || (hasTool && !TEMPLATE.test(text) && !OTHER_FORMAT.test(text));
}

/**
 * A cheap test that every document with tools passes, and few others. It spares a parser, or the whole server.
 * `language` is ours or an editor's id.
 */
export function mayHoldTools(text: string, language = 'json'): boolean {
  if (language === 'other') return false;
  if (language === 'python') return mayDefinePythonTools(text);
  if (/^(?:tsx|typescript|javascript)/.test(language)) return mayDefineScriptTools(text);
  return (
    TOOL_KEYS.test(text) ||
    BARE_FUNCTION.every((key) => key.test(text)) ||
    TOOL_OPENING.test(text) ||
    schemaOffsets(text).length > 0
  );
}
