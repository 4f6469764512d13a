import { itemsOf, member, valueAt } from '../../../base/json';
import { toolCall } from '../../../models/content';
import type { Reply, ToolCall } from '../../../models/model';
import { parseLiteral } from '../../../base/python/calls';
import { loadJson } from '../../../base/python/json';
import { toJsonText, Tuple, type PythonCall, type PythonValue } from '../../../base/python/value';
import { hasAnswers, languageOfCategory } from './categories';
import type { Decoded } from './check';
import type { BfclRow } from './data';
import { decodeBfclReply, type Configuration } from './prompt';
import { uncutJsonCalls } from './prompt/json-reply';
import { underscored } from './tools';

/** A way in which the model is given the tools, and writes its calls. */
export interface Form {
  /** Set when the suite's own prompt holds the tools. */
  configuration?: Configuration;
  /** A tool's name as the model is shown it. */
  spell: (name: string) => string;
  /** What the official decoder makes of a reply, and that reply with the calls that its text holds. */
  read: (reply: Reply, row: BfclRow) => { decoded: Decoded; reply: Reply };
}

interface Written {
  name: string;
  args: PythonValue;
}

const LEADING_THOUGHT = /^\s*<think>[^]*?<\/think>/;
const QWEN_CALL = /<tool_call>\n([^]*?)\n<\/tool_call>/g;
const UNREADABLE = 'It is not written in the form that was asked for.';

const asWritten = (name: string): string => name;

export const NATIVE: Form = { spell: underscored, read: (reply) => ({ decoded: decodeNative(reply), reply }) };

/** For a provider that takes dots in names. */
export const DOTTED: Form = { ...NATIVE, spell: asWritten };

export function promptedForm(configuration: Configuration): Form {
  return {
    configuration,
    spell: asWritten,
    read(reply, row) {
      const text = reply.text.replace(LEADING_THOUGHT, '');
      const calls = decodeBfclReply(text, configuration, languageOfCategory(row.category));
      const isAttempt = (): boolean =>
        row.docs.some(({ name }) => [`${name}(`, `"${name}"`, `'${name}'`].some((mark) => text.includes(mark))) ||
        (hasAnswers(row.category) && /^[\s`]*(?:\[|<TOOLCALL>|<function)/.test(text));
      const written = configuration.reply === 'json' && calls?.length === 0 ? uncutJsonCalls(text) : calls;
      return { decoded: calls ?? 'decoder_failed', reply: withCalls(reply, written ?? [], !calls && isAttempt()) };
    },
  };
}

/** `<tool_call>` blocks of `{name, arguments}`. The official decoder skips a block that is not JSON. */
export const QWEN: Form = {
  spell: asWritten,
  read(reply) {
    const blocks = Array.from(reply.text.matchAll(QWEN_CALL), ([, block = '']) => loadJson(block));
    const calls = callsAmong(
      blocks.filter((block) => block !== undefined),
      'arguments',
    );
    const isBroken = (calls ?? []).length < reply.text.split('<tool_call>').length - 1;
    return {
      decoded: calls?.every(hasNamedArguments) ? calls : 'decoder_failed',
      reply: withCalls(reply, calls ?? [], isBroken),
    };
  },
};

/** `{name, parameters}` objects. The official decoder reads them as JSON if `;` joins them, and else as Python. */
export const LLAMA: Form = {
  spell: asWritten,
  read(reply) {
    const text = reply.text.replaceAll('<|python_tag|>', '');
    const values = text.includes(';') ? text.split(';').map(loadJson) : spread(parseLiteral(text));
    const official = callsAmong(values, 'parameters');
    // So it refuses a lone call that holds `true` or `null`, which is sound JSON and is shown as the call it is.
    const calls = official ?? callsAmong(spread(loadJson(text)), 'parameters');
    return {
      decoded: official ? decodedFrom(official) : 'decoder_failed',
      reply: withCalls(reply, calls ?? [], !calls && text.includes('"name"')),
    };
  },
};

function decodeNative({ text, calls, unparsable, raw }: Reply): Decoded {
  const message = valueAt(raw, ['choices', 0, 'message']);
  // A reply gives blank arguments as `{}`, which the official decoder would not.
  const hasBlank = itemsOf(member(message, 'tool_calls')).some(
    (call) => valueAt(call, ['function', 'arguments']) === '',
  );
  if (unparsable !== undefined || hasBlank) return 'decoder_failed';
  if (calls.length === 0) {
    // Empty text counts as no calls, while a null in its place cannot be decoded.
    const isNull = member(raw, 'result') === null || member(message, 'content') === null;
    return text === '' && !isNull ? [] : 'decoder_failed';
  }
  const read = calls.map(({ name, arguments: written }) => ({ name, args: loadJson(written) }));
  return read.every((call): call is Written => call.args !== undefined) ? decodedFrom(read) : 'decoder_failed';
}

function decodedFrom(calls: Written[]): Decoded {
  return calls.every(hasNamedArguments) ? calls : 'decoder_wrong_output_format';
}

function hasNamedArguments(call: Written): call is PythonCall {
  return call.args instanceof Map;
}

function spread(value: PythonValue | undefined): (PythonValue | undefined)[] {
  if (value instanceof Tuple) return value.items;
  return Array.isArray(value) ? value : [value];
}

/** Undefined unless each value is a call, with its arguments under `key`. */
function callsAmong(values: (PythonValue | undefined)[], key: string): Written[] | undefined {
  const calls = values.map((value) => (value instanceof Map ? { name: value.get('name'), args: value.get(key) } : {}));
  return calls.every((call): call is Written => typeof call.name === 'string' && call.args !== undefined)
    ? calls
    : undefined;
}

function withCalls(reply: Reply, written: Written[], isBroken: boolean): Reply {
  const calls = written.map(({ name, args }, index): ToolCall => toolCall(index, undefined, name, toJsonText(args)));
  return { ...reply, calls, ...(isBroken && { unparsable: UNREADABLE }) };
}
