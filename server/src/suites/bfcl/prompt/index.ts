export { type Configuration, CONFIGURATIONS, DEFAULT_CONFIGURATION } from './configurations';
export { decode } from './decode';
export { systemPromptFor } from './system-prompt';
