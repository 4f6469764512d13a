/** Every one of `SIGNS` has one of these, and most files none. */
const HINT = /(?<!func|iter|setup)tool|kernel_function|register_f|_agent\(|(?:mcp\w*|server)\s*,/i;

const SIGNS = [
  // Decorators, and the calls that stand for them.
  /^[ \t]*@(?!\w*(?:func|iter)tools\b)[\w.]*(?:tool|kernel_function|register_for_llm)/im,
  /\b(?:function_tool|beta_tool|beta_async_tool)\b|\.(?:add_tool|tool|tool_plain)\(|Tool\.from_(?:function|defaults)\(/,
  /\b(?:\w*FunctionTool|StructuredTool|ToolMetadata|create_retriever_tool|register_function)\(|\bTool\(\s*\w+\s*[=,)]/,
  // Lists of plain functions, and helpers that are handed one.
  /\btools=(?!None\b)|[(,]\s*tools = \[|tools\.(?:append|extend)\(|\b(?:bind_tools|ToolNode|FunctionToolset|from_tools_or_functions|create_(?:react_)?agent)\(/,
  /(?<!def )\b_?(?:(?:register|add|expose|make|create|build|define)\w*_tools?\(\s*[^\s)]|(?:register|expose)\w*\(\s*(?:self\.)?(?:\w*mcp\w*|server)\s*,)/,
  /^[ \t]*from (?:langchain\w*|fastmcp|smolagents|strands)\b[\w.]* import (?:\([^)]*|.*)\btool\b/m,
  /^[ \t]*class (?:\w+Tool\b|\w+\([^)]*Tool(?:s?Base|Handler|Interface|Definition|ABC|Spec)?\b)/m,
];

/** Declarations, as dicts or as keywords. */
const DECLARATIONS = [
  /\b(?:inputSchema|input_schema|parametersJsonSchema|parameters_json_schema|toolSpec|modelDescription)["']?\s*(?:=|(?<=["']\s*):)/,
  /["']type["']\s*:\s*["']function["']|\btype\s*=\s*["']function["']/,
];

/** `parameters` is a common word, so it counts only where a name and a schema or a description are in sight. */
const PLAIN_DECLARATION = [
  /["']parameters["']\s*:|\bparameters\s*=/,
  /["']name["']\s*:|\b(?:dict|\w*(?:Tool|Function)\w*)\(\s*(?:name|description)\s*=/,
  /["'](?:properties|description)["']\s*:|["'](?:object|OBJECT)["']|schema\(/,
];

/** The attributes of a tool's class, whatever its bases are called. */
const TOOL_ATTRIBUTES = [
  /[ \t](?:parameters|args_schema|input_schema|inputs)(?::.*)? = /m,
  /^[ \t]+description(?:: str)? = [("']/m,
  /^[ \t]+name(?:: str)? = ["']/m,
];

export const hasToolAttributes = (text: string): boolean => TOOL_ATTRIBUTES.every((sign) => sign.test(text));

/** A cheap test that every Python file with tools passes, and few others. */
export function mayDefinePythonTools(text: string): boolean {
  return (
    (HINT.test(text) && SIGNS.some((sign) => sign.test(text))) ||
    DECLARATIONS.some((sign) => sign.test(text)) ||
    PLAIN_DECLARATION.every((sign) => sign.test(text)) ||
    hasToolAttributes(text)
  );
}
