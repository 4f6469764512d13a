import { InputError } from '../../base/errors';
import type { Api } from '../model';
import { chat } from './chat';
import { converse } from './converse/wire';
import { generateContent } from './gemini/wire';
import { responses } from './responses';
import type { Wire } from './wire';

const WIRES: Partial<Record<Api, Wire>> = {
  chat,
  responses,
  gemini: generateContent,
  converse,
  prompt: chat,
};

export function wireFor(api: Api): Wire {
  const wire = WIRES[api];
  if (!wire) throw new InputError(`There is no API called "${api}". Use one of ${Object.keys(WIRES).join(', ')}.`);
  return wire;
}
