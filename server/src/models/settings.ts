import { entriesOf, isObject, member, type Json } from '../base/json';
import type { RequestSettings } from './model';

const SAMPLING = [
  ...['temperature', 'top_p', 'top_k', 'min_p', 'top_a', 'typical_p', 'seed', 'stop', 'stop_sequences', 'logit_bias'],
  ...['frequency_penalty', 'presence_penalty', 'repetition_penalty', 'logprobs', 'top_logprobs', 'random_seed'],
  // vLLM
  ...['length_penalty', 'use_beam_search', 'stop_token_ids', 'include_stop_str_in_output', 'ignore_eos'],
  ...['skip_special_tokens', 'spaces_between_special_tokens', 'allowed_token_ids', 'bad_words'],
  // Ollama and llama.cpp
  ...['options', 'repeat_penalty', 'repeat_last_n', 'penalize_newline', 'tfs_z', 'top_n_sigma', 'samplers'],
  ...['mirostat', 'mirostat_tau', 'mirostat_eta', 'dynatemp_range', 'dynatemp_exponent'],
  ...['xtc_probability', 'xtc_threshold', 'dry_multiplier', 'dry_base', 'dry_allowed_length', 'dry_penalty_last_n'],
];
const REASONING = [
  ...['reasoning_effort', 'reasoning', 'reasoning_format', 'reasoning_budget', 'include_reasoning', 'include'],
  ...['thinking', 'think', 'enable_thinking', 'thinking_budget', 'thinking_token_budget', 'thinking_config'],
  ...['output_config', 'chat_template_kwargs'],
];
const REPLY = ['tool_choice', 'parallel_tool_calls', 'response_format', 'verbosity', 'text'];
const TOKEN_LIMITS = [
  ...['max_tokens', 'max_completion_tokens', 'max_output_tokens', 'min_tokens', 'truncate_prompt_tokens'],
  ...['num_predict', 'num_ctx', 'n_predict'],
];
const SERVING = ['truncation', 'safety_settings', 'prompt_cache_key', 'cache_prompt', 'keep_alive', 'stream'];

/** Only these, since gateways read other fields as where a request goes, who pays for it and what is kept of it. */
export const SETTING_NAMES: readonly string[] = [...SAMPLING, ...REASONING, ...REPLY, ...TOKEN_LIMITS, ...SERVING];

const hasOnly = (value: Json | undefined, key: string): boolean =>
  isObject(value) && Object.keys(value).every((each) => each === key);

/** Whether a project's file may set this field of a request. */
export function isSetting(name: string, value: Json): boolean {
  // Gemini's spelling of thinking. A gateway would lay any other `extra_body` over the whole request.
  if (name === 'extra_body') return hasOnly(value, 'google') && hasOnly(member(value, 'google'), 'thinking_config');
  return name === 'store' ? value === false : SETTING_NAMES.includes(name);
}

/** For whatever writes a request: settings also come from run files, which no format has checked. */
export function allowedSettings(settings: RequestSettings | undefined): RequestSettings {
  return Object.fromEntries(entriesOf(settings).filter(([name, value]) => isSetting(name, value)));
}
