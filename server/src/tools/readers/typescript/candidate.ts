const DESCRIPTION = /\bdescription['"]?\s*[:=,(]/;
/** A schema being built, in any library: `z.string(`, `Type.Object(`, `v.pipe(`. */
const BUILDER = /\bz(?:od)?\s*\.\s*[a-z]+[(.]|\b(?:[a-z]|Type)\.(?:\w{0,6}[oO]bject|[sS]tring|[nN]umber|[bB]oolean)\(/;
/** Arguments that are a name and a description, or a name and a config or a shape. */
const NAMED_CALL =
  /[(,]\s*(?:['"`][\w.-]{2,64}['"`]|[A-Z]\w{0,40}(?:\.\w{1,64})?),\s*(?:['"`][\w,.']{1,30} \w|\{\s*(?:title:|description:|\w{1,40}: \w{1,4}\.\w{1,20}\())/;

/** A file passes if it matches every pattern of one row. */
const SIGNS: RegExp[][] = [
  // A key that little but a tool has.
  [/\b(?:inputSchema|input_schema|parametersJsonSchema)\b/, /\b(?:name|description|tools?)\b/i],
  // A call that makes or registers one.
  [/(?:\btool|\b(?:register|define|add|create|make|build|beta)\w{0,30}Tool(?:Task)?|\bzod\w{0,9}Function)\)?\s*[(<]/],
  [/(?:tool\w{0,30}|\b(?:register|define|add|create))\(\s*[\w.'"`-]{1,80},/i, BUILDER],
  [/tool\w{0,30}\(\s*[\w.'"`-]{1,80},/i, NAMED_CALL],
  // A wrapper under any name.
  [BUILDER, NAMED_CALL],
  // A class.
  [/\bclass\s[^{;]{0,200}Tool/, /description|\bsuper\(\s*[^\s)]|name\s*=\s*['"]/i],
  // A map of tools that are made elsewhere, whose keys name them.
  [/tool(?:s|set|map)\b(?:\s*:\s*\w+)?\s*[:=]\s*\{\s*[\w'"[./]/i, /\b(?:import|require)\b/],
  // A description and a schema, in code that calls something a tool or that builds the schema in place.
  [
    DESCRIPTION,
    /\b(?:parameters|(?:args|params|zod)?schema|argsShape|params|args|input)['"]?\s*[:=,]/i,
    /(?<!dev)(?:tool(?:s|_?def[a-z]{0,9}|base|spec)?|function_?declarations?)['"]?\s*[:=(<[{.;]/i,
  ],
  [DESCRIPTION, /\bname\b/, /\b(?:parameters|schema)['"]?\s*:\s*(?:\{\s*['"]?(?:type|properties)\b|z(?:od)?\b)/],
  [DESCRIPTION, /\bname\b/, /\b(?:parameters|schema)\b/, BUILDER],
  [DESCRIPTION, /\bexecute\s*[:(]/, /\bparameters\s*:/],
  [DESCRIPTION, /\bname['"]?\s*[:,]/, /\btype['"]?\s*:\s*['"]function['"]/],
];

/** A cheap test that every TypeScript or JavaScript file with tools passes, and few others. */
export function mayDefineScriptTools(text: string): boolean {
  return SIGNS.some((patterns) => patterns.every((pattern) => pattern.test(text)));
}
