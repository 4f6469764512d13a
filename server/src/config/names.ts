export const TARGETS = ['openai', 'openai-strict', 'anthropic', 'gemini', 'bedrock', 'mcp', 'vscode'] as const;
export type Target = (typeof TARGETS)[number];

export const RISKS = ['read', 'write', 'irreversible'] as const;
export type Risk = (typeof RISKS)[number];
