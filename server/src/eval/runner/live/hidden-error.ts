import { asText, entriesOf, isObject, member, type Json } from '../../../base/json';

/** "Error: …", "TypeError: …", "Error executing tool …", "Failed to …". */
const OPENING =
  /^(?:❌\s*)?(?:(?:[A-Z]\w*)?(?:Error|Exception):|(?:ERROR|error):|Error \d+\b|Error(?: while)? [a-z]+ing\b[^\n]{0,200}:|Failed to |An error occurred)/;
const ENVELOPE_KEY = /^(?:status|status_?code|success|ok|code|type|message|data|results?)$/i;
const TRACEBACK = 'Traceback (most recent call last):';
/** More than this is a document, such as a log, whatever it opens with. */
const MAX_LENGTH = 500;

/** The message of a successful result that is plainly an error. */
export function hiddenErrorIn(value: Json | undefined): string | undefined {
  if (typeof value === 'string') return errorInText(value.trim());
  if (!isObject(value)) return undefined;
  const { error, success, ok, message } = value;
  if (success === true || ok === true) return undefined;
  // A record that tells of an error, such as a job's, opens with fields of its own.
  const keys = Object.keys(value);
  const isRecord = keys.slice(0, Math.max(0, keys.indexOf('error'))).some((key) => !ENVELOPE_KEY.test(key));
  if (isRecord && success !== false && ok !== false) return undefined;
  // A number may be a measure, as of a fit.
  const said = member(error, 'message') ?? (error === true ? (message ?? value) : error);
  if ((typeof said === 'string' && said.trim() !== '') || entriesOf(said).length > 0) return asText(said);
  return success === false || ok === false ? asText(message ?? value) : undefined;
}

function errorInText(text: string): string | undefined {
  if (text.startsWith(TRACEBACK)) return text.slice(text.lastIndexOf('\n') + 1);
  if (text.length > MAX_LENGTH || !OPENING.test(text)) return undefined;
  const [first, ...rest] = text.split('\n');
  // Only a stack may follow.
  return rest.every((line) => /^\s/.test(line)) ? first : undefined;
}
