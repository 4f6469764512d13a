import { builtIn, call, contentOf, result } from '../events';
import type { Format } from './format';

const SERVER_RESULT =
  /^(?:web_search|web_fetch|(?:bash_|text_editor_)?code_execution|tool_search|advisor)_tool_result$/;

/** The blocks of Anthropic's Messages API, with those of its MCP connector. */
export const anthropic: Format = {
  block(at) {
    switch (at.type) {
      case 'tool_use':
      case 'mcp_tool_use':
        return [call(at.only(['input', 'caller', 'partial_json']), at.get('id').id, at.get('name'), at.get('input'))];
      case 'tool_result':
      case 'mcp_tool_result':
        return [result(at, at.get('tool_use_id').id, contentOf(at.get('content')), at.get('is_error').value === true)];
      case 'server_tool_use':
        return [builtIn(at, at.get('name').required())];
      default:
        return SERVER_RESULT.test(at.type ?? '') ? [] : undefined;
    }
  },
};
