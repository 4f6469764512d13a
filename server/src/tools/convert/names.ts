export const CONVERSIONS = ['mcp', 'openai', 'openai-strict', 'responses', 'anthropic', 'gemini', 'bedrock'] as const;
export type Conversion = (typeof CONVERSIONS)[number];
