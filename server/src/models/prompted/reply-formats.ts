import type { PromptStyle } from '../model';
import type { ReplyFormat } from './format';
import { jsonReply } from './json-reply';
import { pythonReply } from './python-reply';
import { xmlReply } from './xml-reply';

export const REPLY_FORMATS: Record<PromptStyle['reply'], ReplyFormat> = {
  json: jsonReply,
  xml: xmlReply,
  python: pythonReply,
};
