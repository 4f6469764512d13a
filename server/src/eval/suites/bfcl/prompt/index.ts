export { type Configuration, CONFIGURATIONS, DEFAULT_CONFIGURATION } from './configurations';
export { decodeBfclReply } from './decode';
export { systemPromptFor } from './system-prompt';
