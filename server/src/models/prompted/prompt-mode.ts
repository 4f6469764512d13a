import type { Model, ModelRequest, PromptStyle } from '../model';
import { unsentFields } from '../unsent';
import { parseWrittenCalls } from './parse';
import { renderPrompt } from './render';

const DEFAULT_STYLE: PromptStyle = { definitions: 'json', reply: 'json' };
const NO_TOOLS: ModelRequest['tools'] = [];
const NOT_STRICT = 'In prompt mode, `strict` does not constrain the reply.';

/** Lets any model call tools in text: on requests that ask for it, or `always`. */
export function inPromptMode(model: Model, always: boolean): Model {
  return {
    ...model,
    fingerprint: always ? `${model.fingerprint} prompted` : model.fingerprint,
    isPrompted: always,
    async complete(request, signal) {
      const style = request.prompted ?? (always ? DEFAULT_STYLE : undefined);
      if (!style) return model.complete(request, signal);

      const { tools, replySchema } = request;
      const { tool_choice, parallel_tool_calls, ...settings } = request.settings ?? {};
      const messages = renderPrompt(request, style);
      const { echo, ...reply } = await model.complete({ messages, tools: NO_TOOLS, settings, replySchema }, signal);
      // Some servers take the calls out of the text even when they were offered no tools.
      const isRead = replySchema !== undefined || reply.calls.length > 0 || reply.unparsable !== undefined;
      const lost = [...(tools.some((tool) => tool.strict) ? [NOT_STRICT] : []), ...unsentFields(tools, 'Prompt mode')];
      return {
        ...reply,
        ...(!isRead && parseWrittenCalls(reply.text, tools, style.reply)),
        ...(lost.length > 0 && { forced: [...(reply.forced ?? []), ...lost] }),
      };
    },
  };
}
