import { LanguageModelError, LanguageModelTextPart, LanguageModelToolCallPart, lm } from 'vscode';

const model = (id, name) => ({
  id,
  name,
  family: id,
  version: '1',
  maxInputTokens: 100_000,
  maxOutputTokens: 1000,
  capabilities: { toolCalling: true },
});

/** Fails as Copilot does. */
function failure(error, name) {
  return Object.assign(error, { name });
}

export function activate() {
  lm.registerLanguageModelChatProvider('scripted', {
    provideLanguageModelChatInformation: () => [model('clerk', 'Scripted Clerk'), model('spent', 'Scripted Spent')],
    provideTokenCount: async () => 1,
    async provideLanguageModelChatResponse({ id }, messages, { tools }, progress) {
      if (id === 'spent') throw failure(new LanguageModelError('The allowance is used up.'), 'ChatQuotaExceeded');
      const [last] = messages.at(-1).content;
      if (last.callId) return progress.report(new LanguageModelTextPart('Done.'));
      const order = /\d+/.exec(last.value)[0];
      if (order === '2') throw new Error('Invalid JSON for tool call');
      const refund = tools.find(({ name, inputSchema }) => name === 'refund_order' && inputSchema.properties.order_id);
      const input = { order_id: order === '1' ? 1 : order };
      progress.report(
        refund ? new LanguageModelToolCallPart('a', refund.name, input) : new LanguageModelTextPart('No.'),
      );
    },
  });
}
