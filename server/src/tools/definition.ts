import type { Json, JsonObject } from '../base/json';

/** A tool as a model is offered it: free of any envelope, with its parameters in plain JSON Schema. */
export interface ToolDefinition {
  name: string;
  description?: string;
  parameters: JsonObject;
  /** Only as the author set it. */
  strict?: boolean;
  /** The author wrote a Responses tool without `strict`, so that API's own default applies. */
  strictByDefault?: boolean;
  /** What the author wrote for one API. A wire sends what its API takes, and reports the rest. */
  native?: NativeFields;
}

export interface NativeFields {
  input_examples?: Json[];
  defer_loading?: boolean;
  cache_control?: JsonObject;
  allowed_callers?: Json[];
  /** Responses' `output_schema`, MCP's `outputSchema` or Gemini's `responseJsonSchema`. */
  output_schema?: JsonObject;
  /** That schema is MCP's, which hosts keep from the model. Only Gemini's SDK sends it. */
  isMcpOutput?: true;
  namespace?: { name: string; description?: string };
  /** The author gave Gemini this schema as `parameters`, so it is held to that subset. */
  geminiKey?: 'parameters';
}

/** The output schema that the author wrote for a model to see. */
export function ownOutputSchema(native: NativeFields | undefined): JsonObject | undefined {
  return native?.isMcpOutput ? undefined : native?.output_schema;
}

export const withoutNative = ({ native, ...tool }: ToolDefinition): ToolDefinition => tool;

export function withoutMcpOutput(tool: ToolDefinition): ToolDefinition {
  if (!tool.native?.isMcpOutput) return tool;
  const { isMcpOutput, output_schema, ...native } = tool.native;
  return Object.keys(native).length > 0 ? { ...tool, native } : withoutNative(tool);
}
