import type { Json } from '../../base/json';
import {
  collectInto,
  HIDDEN,
  hideInUrls,
  isModelKey,
  mapStrings,
  MIN_SECRET_LENGTH,
  redactor,
  SECRET_MEMBER,
  SECRET_SHAPES,
  valuesNamed,
} from '../../base/secrets';
import type { Conversation } from '../verdicts/conversation';

/** The members of a conversation that hold a log's values, or quote them. All others are names and our own words. */
const CONTENT = ['text', 'args', 'result', 'error', 'before', 'after', 'expected', 'actual', 'message', 'reasons'];

const mapContent = (conversation: Conversation, change: (text: string, key: string) => string): Conversation =>
  mapStrings(conversation as unknown as Json, change, CONTENT) as unknown as Conversation;

/** A judged conversation without the keys and passwords of its log, since run files and reports get shared. */
export function withoutSecrets(conversation: Conversation, env: NodeJS.ProcessEnv): Conversation {
  const found = new Set(valuesNamed(env, isModelKey));
  const collect = collectInto(found);
  mapContent(conversation, (text, key) => {
    if (SECRET_MEMBER.test(key)) collect(text);
    for (const shape of SECRET_SHAPES) text.match(shape)?.forEach(collect);
    return hideInUrls(text, collect);
  });
  const redact = redactor(found);
  // A message may quote only the start of a long value.
  const redactStarts = redactor([...found].map((secret) => secret.slice(0, MIN_SECRET_LENGTH)));
  const hideCut = (text: string): string =>
    text.replace(/[^\s"`]+(?=…)/g, (start) => (redactStarts(start) === start ? start : HIDDEN));
  return mapContent(conversation, (text, key) => {
    if (text !== '' && SECRET_MEMBER.test(key)) return HIDDEN;
    return key === 'message' && text.length < 2000 ? hideCut(redact(text)) : redact(text);
  });
}
