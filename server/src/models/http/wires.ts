import { InputError } from '../../base/errors';
import type { Api } from '../model';
import { chat } from './chat';
import { converse } from './converse/wire';
import { generateContent } from './gemini/wire';
import { messages } from './messages/wire';
import { responses } from './responses';
import type { Wire } from './wire';

const WIRES: Record<Api, Wire> = {
  chat,
  responses,
  messages,
  gemini: generateContent,
  converse,
  prompt: chat,
};

export function wireFor(api: Api): Wire {
  // The editor passes on whatever its settings hold.
  if (!Object.hasOwn(WIRES, api))
    throw new InputError(`There is no API called "${api}". Use one of ${Object.keys(WIRES).join(', ')}.`);
  return WIRES[api];
}
