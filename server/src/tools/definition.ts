import type { JsonObject } from '../base/json';

/** A tool as a model is offered it: free of any envelope, with its parameters in plain JSON Schema. */
export interface ToolDefinition {
  name: string;
  description?: string;
  parameters: JsonObject;
  /** Only as the author set it. */
  strict?: boolean;
  /** The author wrote a Responses tool without `strict`, so that API's own default applies. */
  strictByDefault?: boolean;
}
