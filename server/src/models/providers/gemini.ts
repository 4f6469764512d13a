import { type Adaptation, changingTurns } from '../adaptation';
import type { Provider } from './provider';

const placeholderSignatures: Adaptation = {
  id: 'thought-signatures',
  sentence:
    "The model demands thought signatures, so earlier calls that it did not make were given Google's placeholder.",
  askedBy: /thought.?signature/i,
  apply: changingTurns((turn) => {
    const [first, ...others] = turn.tool_calls ?? [];
    if (!first || 'extra_content' in first || turn.gemini_parts) return undefined;
    const signed = { ...first, extra_content: { google: { thought_signature: 'skip_thought_signature_validator' } } };
    return { ...turn, tool_calls: [signed, ...others] };
  }),
};

export const gemini: Provider = {
  name: 'gemini',
  label: 'Google Gemini',
  keyVariable: 'GEMINI_API_KEY',
  urlVariable: 'GOOGLE_GEMINI_BASE_URL',
  baseUrl: 'https://generativelanguage.googleapis.com',
  apiPath: '/v1beta/openai',
  api: 'gemini',
  errors: { spentQuota: /PerDay/i, unparsableCall: /malformed.function.call|UNEXPECTED_TOOL_CALL/i },
  remedies: [placeholderSignatures],
};
