const SIGNS = [
  // Decorators, and the calls that stand for them.
  /^[ \t]*@(?!\w*(?:func|iter)tools\b)[\w.]*tool/im,
  /\b(?:function_tool|beta_tool|beta_async_tool)\b|\.(?:add_tool|tool)\(|Tool\.from_function\(/,
  /^[ \t]*from (?:langchain\w*|fastmcp|smolagents|strands)\b[\w.]* import (?:\([^)]*|.*)\btool\b/m,
  /^[ \t]*class \w+\([^)]*\bBaseTool\b/m,
  // Declarations, as dicts or as keywords.
  /\b(?:inputSchema|input_schema|parametersJsonSchema|parameters_json_schema|toolSpec|modelDescription)["']?\s*(?:=|(?<=["']\s*):)/,
  /["']type["']\s*:\s*["']function["']|\btype\s*=\s*["']function["']/,
];

/** `parameters` is a common word, so it counts only where a name and a schema or a description are in sight. */
const PLAIN_DECLARATION = [
  /["']parameters["']\s*:|\bparameters\s*=/,
  /["']name["']\s*:|\b(?:dict|\w*(?:Tool|Function)\w*)\(\s*(?:name|description)\s*=/,
  /["'](?:properties|description)["']\s*:|["'](?:object|OBJECT)["']|schema\(/,
];

/** A cheap test that every Python file with tools passes, and few others. */
export function mayDefinePythonTools(text: string): boolean {
  return SIGNS.some((sign) => sign.test(text)) || PLAIN_DECLARATION.every((sign) => sign.test(text));
}
