import { anthropic } from './anthropic';
import { azure } from './azure';
import { bedrock } from './bedrock';
import { gemini } from './gemini';
import { ollama } from './ollama';
import { openai } from './openai';
import { openrouter } from './openrouter';
import type { Provider } from './provider';

export const KNOWN_PROVIDERS: readonly Provider[] = [openai, azure, anthropic, gemini, bedrock, openrouter, ollama];
