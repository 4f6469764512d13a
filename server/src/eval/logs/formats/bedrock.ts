import { asText } from '../../../base/json';
import { call, result, words } from '../events';
import type { Format } from './format';

const CALL_FREE = [
  ...(['image', 'document', 'video', 'audio', 'search_result'] as const),
  ...(['reasoning_content', 'cache_point', 'guard_content'] as const),
] as const;

/** The blocks of Bedrock's Converse API. Each is an object with one key, which names its kind. */
export const bedrock: Format = {
  block(at) {
    if (at.type !== undefined) return undefined;
    const [use, answer, cited] = [at.get('tool_use'), at.get('tool_result'), at.get('citations_content')];
    if (use.exists) {
      const more = use.only(['input']).type === 'server_tool_use' ? { isBuiltIn: true } : {};
      return [call(at, use.get('tool_use_id').id, use.get('name'), use.get('input'), more)];
    }
    if (answer.exists) {
      const parts = answer.get('content').items();
      const text = parts.map((part) => asText(part.get('text', 'json').value ?? '')).join('\n');
      return [result(at, answer.get('tool_use_id').id, text, answer.get('status').text === 'error')];
    }
    if (cited.exists)
      return cited
        .get('content')
        .items()
        .map((part) => words(part, part.get('text').text ?? ''));
    return at.has(...CALL_FREE) ? [] : undefined;
  },
};
