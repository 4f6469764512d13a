import { entriesOf, isObject, type Json, type JsonObject, member } from '../../../base/json';
import { chosenTool, stringOf } from '../../content';
import type { ModelRequest } from '../../model';
import { isUsual } from '../turns';
import { replyFormat, settingsOf } from '../wire';

export const isNova = (model: string): boolean => model.includes('amazon.nova');

interface Config {
  fields: JsonObject;
  toolChoice?: JsonObject;
  /** The names of the settings that have no place in a request. */
  unsent: string[];
}

export function converseConfig(model: string, request: ModelRequest): Config {
  const { temperature, top_p, top_k, stop, stop_sequences = stop, tool_choice, ...others } = settingsOf(request);
  const { max_tokens, max_output_tokens, max_completion_tokens, response_format, ...more } = others;
  const { reasoning_effort, thinking, output_config, ...rest } = more;
  const { effort, own } = effortFor(model, stringOf(reasoning_effort));
  const textFormat = textFormatOf(
    request.replySchema ? replyFormat(request.replySchema) : member(response_format, 'json_schema'),
  );
  const toolChoice = toolChoiceOf(tool_choice);
  return {
    fields: {
      inferenceConfig: filled({
        maxTokens: max_completion_tokens ?? max_tokens ?? max_output_tokens,
        temperature,
        topP: top_p,
        stopSequences: stop_sequences && [stop_sequences].flat(),
      }),
      outputConfig: filled({ effort, textFormat }),
      // These go to the model as they are, so each is in its own spelling.
      additionalModelRequestFields: filled({
        ...own,
        ...filled({ thinking, output_config }),
        ...(isNova(model) ? { inferenceConfig: filled({ topK: top_k }) } : { top_k }),
      }),
    },
    toolChoice,
    unsent: [
      ...entriesOf(rest).flatMap(([name, value]) => (value === null || isUsual(name, value) ? [] : name)),
      ...(response_format && !textFormat && member(response_format, 'type') !== 'text' ? ['response_format'] : []),
      ...(tool_choice && tool_choice !== 'none' && !toolChoice ? ['tool_choice'] : []),
    ],
  };
}

/** Without the members that say nothing, and undefined if none is left. */
function filled(fields: JsonObject): JsonObject | undefined {
  const given = entriesOf(fields).filter(([, value]) => value !== null);
  return given.length > 0 ? Object.fromEntries(given) : undefined;
}

/** Nova and OpenAI's models each have a field of their own. Any other gets that of Converse. */
function effortFor(model: string, effort: string): { effort?: string; own?: JsonObject } {
  if (!effort) return {};
  if (model.includes('openai.')) return { own: { reasoning_effort: effort } };
  if (isNova(model)) {
    const reasoningConfig = effort === 'none' ? { type: 'disabled' } : { type: 'enabled', maxReasoningEffort: effort };
    return { own: { reasoningConfig } };
  }
  return effort === 'none' ? { own: { thinking: { type: 'disabled' } } } : { effort };
}

function textFormatOf(format: Json | undefined): JsonObject | undefined {
  if (!isObject(format) || !format.schema) return undefined;
  const jsonSchema = { schema: JSON.stringify(format.schema), name: format.name, description: format.description };
  return { type: 'json_schema', structure: { jsonSchema } };
}

function toolChoiceOf(choice: Json | undefined): JsonObject | undefined {
  const name = chosenTool(choice);
  if (name) return { tool: { name } };
  if (choice === 'required') return { any: {} };
  return choice === 'auto' ? { auto: {} } : undefined;
}
