const SIGNS: RegExp[][] = [
  // A key that little but a tool has.
  [/\b(?:inputSchema|input_schema|parametersJsonSchema)\b/, /\b(?:name|description|tools?)\b/i],
  // A call that makes or registers one.
  [
    /(?:\btool|\b(?:register|define|add|create|make|build|new \w*?|beta)\w{0,30}Tool(?:Task)?|\bzod\w{0,9}Function)\)?\s*[(<]/,
  ],
  // A map of tools that are made elsewhere, whose keys name them.
  [/[tT]ools\b(?:\s*:\s*\w+)?\s*[:=]\s*\{\s*(?:\/[/*]|[\w'"[.])/, /\b(?:import|require)\b/],
  // A description and a schema, in a file that speaks of tools or builds such a schema.
  [
    /\bdescription\b/,
    /\b(?:parameters|(?:args|params|zod)?schema|argsShape|params|args|input)['"]?\s*[:=,(]/i,
    /tool(?!tip|bar|chain|ing)|function_?declaration/i,
  ],
  [/\bdescription\b/, /\bname\b/, /\b(?:parameters|schema)['"]?\s*:\s*(?:\{\s*['"]?(?:type|properties)\b|z(?:od)?\b)/],
  [/\bdescription\b/, /\btype['"]?\s*:\s*['"]function['"]/, /\bname['"]?\s*:/],
];

/** A cheap test that every TypeScript or JavaScript file with tools passes, and few others. */
export function mayDefineScriptTools(text: string): boolean {
  return SIGNS.some((patterns) => patterns.every((pattern) => pattern.test(text)));
}
