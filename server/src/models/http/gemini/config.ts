import { entriesOf, itemsOf, type Json, type JsonObject, member, valueAt } from '../../../base/json';
import { chosenTool, stringOf } from '../../content';
import type { ModelRequest } from '../../model';
import { isUsual } from '../turns';
import { settingsOf } from '../wire';

/** Settings that only change their name. */
const RENAMED = new Map([
  ['temperature', 'temperature'],
  ['top_p', 'topP'],
  ['top_k', 'topK'],
  ['seed', 'seed'],
  ['presence_penalty', 'presencePenalty'],
  ['frequency_penalty', 'frequencyPenalty'],
  ['logprobs', 'responseLogprobs'],
  ['top_logprobs', 'logprobs'],
  ['max_tokens', 'maxOutputTokens'],
  ['max_completion_tokens', 'maxOutputTokens'],
  ['max_output_tokens', 'maxOutputTokens'],
]);
const MODES = new Map([
  ['auto', 'AUTO'],
  ['required', 'ANY'],
  ['none', 'NONE'],
]);
/** The budgets that Google's compatible API gives each effort on Gemini 2, which has no levels. */
const BUDGETS = new Map([
  ['minimal', 1024],
  ['low', 1024],
  ['medium', 8192],
  ['high', 24_576],
]);

/** The fields of a request that its settings give, and the names of the settings that have no place among them. */
export function geminiConfig(model: string, request: ModelRequest): { fields: JsonObject; unsent: string[] } {
  const settings = settingsOf(request);
  const { stop, stop_sequences = stop, tool_choice, response_format, safety_settings, ...others } = settings;
  const { reasoning_effort, thinking_budget, thinking_config, extra_body, ...rest } = others;
  const plain = entriesOf(rest).filter(([, value]) => value !== null);

  const ownThinking = thinking_config ?? valueAt(extra_body, ['google', 'thinking_config']);
  const thinking = {
    ...(typeof thinking_budget === 'number' && { thinkingBudget: thinking_budget }),
    ...Object.fromEntries(entriesOf(ownThinking).map(([name, value]) => [camelCase(name), value])),
  };
  // Gemini refuses a level beside a budget.
  const isEffortOverruled = 'thinkingBudget' in thinking || 'thinkingLevel' in thinking;
  const thinkingConfig = { ...(!isEffortOverruled && effortConfig(model, stringOf(reasoning_effort))), ...thinking };

  const schema = request.replySchema ?? valueAt(response_format, ['json_schema', 'schema']);
  const isJson = schema !== undefined || member(response_format, 'type') === 'json_object';
  const generationConfig = {
    ...Object.fromEntries(plain.flatMap(([name, value]) => (RENAMED.has(name) ? [[RENAMED.get(name), value]] : []))),
    ...(stop_sequences && { stopSequences: [stop_sequences].flat() }),
    ...(isJson && { responseMimeType: 'application/json', responseJsonSchema: schema }),
    ...(Object.keys(thinkingConfig).length > 0 && { thinkingConfig }),
  } as JsonObject;
  const functionCallingConfig = callingConfig(tool_choice);
  return {
    fields: {
      generationConfig,
      safetySettings: safety_settings,
      toolConfig: functionCallingConfig && { functionCallingConfig },
    },
    unsent: [
      ...plain.filter(([name, value]) => !RENAMED.has(name) && !isUsual(name, value)).map(([name]) => name),
      ...(reasoning_effort && isEffortOverruled ? ['reasoning_effort'] : []),
      ...(tool_choice && !functionCallingConfig ? ['tool_choice'] : []),
    ],
  };
}

const camelCase = (name: string): string => name.replace(/_([a-z])/g, (_, letter: string) => letter.toUpperCase());

function effortConfig(model: string, effort: string): JsonObject {
  if (!effort) return {};
  if (effort === 'none') return { thinkingBudget: 0 };
  const budget = /gemini-2\b/.test(model) ? BUDGETS.get(effort) : undefined;
  return budget ? { thinkingBudget: budget } : { thinkingLevel: effort.toUpperCase() };
}

function callingConfig(choice: Json | undefined): JsonObject | undefined {
  const chosen = chosenTool(choice);
  if (chosen) return { mode: 'ANY', allowedFunctionNames: [chosen] };
  const allowed = member(choice, 'allowed_tools');
  if (allowed) {
    // Of the modes that take a list, only VALIDATED lets the model answer in words.
    const mode = member(allowed, 'mode') === 'required' ? 'ANY' : 'VALIDATED';
    return { mode, allowedFunctionNames: itemsOf(member(allowed, 'tools')).map(chosenTool) };
  }
  const mode = MODES.get(stringOf(choice));
  return mode ? { mode } : undefined;
}
