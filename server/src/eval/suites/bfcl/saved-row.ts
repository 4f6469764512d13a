import { entriesOf, isObject, type Json } from '../../../base/json';
import type { JsonLine } from '../../../base/lines';
import type { Reply, ToolCall } from '../../../models/model';
import { loadJson } from '../../../base/python/json';
import { toJsonText, type Dict, type PythonValue } from '../../../base/python/value';
import { unanswered } from '../saved';
import type { SavedReply } from '../suite';

/** What BFCL saves in place of a reply. */
const FAILED_REQUEST = 'Error during inference';

/** A row of BFCL's own result files, rather than one with `calls` or `text`. */
export function isResult({ row }: JsonLine): boolean {
  return row.result !== undefined;
}

/** The reply that a row holds, with its token counts and its latency. */
export function savedIn(line: JsonLine): Omit<SavedReply, 'question'> {
  if (line.cut) return unanswered('cut-off', line.cut);
  const { result } = line.row;
  if (typeof result === 'string' && result.startsWith(FAILED_REQUEST))
    return unanswered('server', line.errorAt('The request failed, and the model never replied.').message);
  const { input_token_count: input, output_token_count: output, latency } = line.row;
  return {
    reply: {
      ...(isResult(line) ? resultIn(line) : replyIn(line)),
      ...(typeof input === 'number' && typeof output === 'number' && { usage: { input, output } }),
    },
    ...(typeof latency === 'number' && { latencyMs: Math.round(latency * 1000) }),
  };
}

function resultIn(line: JsonLine): Reply {
  const { result = null } = line.row;
  const raw = { result };
  if (result === null || typeof result === 'string') return { text: result ?? '', calls: [], raw };
  if (!Array.isArray(result)) throw line.errorAt('`result` must be text, or a list of `{"tool": "<JSON arguments>"}`.');
  // BFCL saves a text reply of Claude's as the list of its blocks.
  if (result.some(Boolean) && result.every((block) => typeof block === 'string'))
    return { text: result.join('\n'), calls: [], raw };
  const written = result.map((call) => entriesOf(call)[0]);
  if (!written.every((call) => call !== undefined))
    return { text: JSON.stringify(result), calls: [], unparsable: 'It names no tool.', raw };
  const exact = exactItems(line, 'result');
  return {
    text: '',
    calls: written.map(([name, args], index) => callOf(index, name, args, () => exact(index, name))),
    raw,
  };
}

function replyIn(line: JsonLine): Reply {
  const { calls, text } = line.row;
  if (!Array.isArray(calls)) {
    if (text === null || typeof text === 'string') return { text: text ?? '', calls: [], raw: { result: text } };
    throw line.errorAt(
      'This row holds no reply. It needs a list of `calls`, a `text`, or the `result` that BFCL writes.',
    );
  }
  const exact = exactItems(line, 'calls');
  const read = calls.map((call, index) => {
    if (!isObject(call) || typeof call.name !== 'string' || call.arguments === undefined)
      throw line.errorAt('Each of `calls` needs a `name` and `arguments`.');
    return callOf(index, call.name, call.arguments, () => exact(index, 'arguments'));
  });
  return { text: '', calls: read, raw: { result: calls } };
}

function callOf(index: number, name: string, args: Json, exact: () => PythonValue): ToolCall {
  return { id: `call_${index + 1}`, name, arguments: typeof args === 'string' ? args : toJsonText(exact(), 'NaN') };
}

/** Members of the objects in a list of the row, read again so that 5.0 stays apart from 5. */
function exactItems(line: JsonLine, list: string): (index: number, key: string) => PythonValue {
  let items: Dict[] | undefined;
  return (index, key) => {
    items ??= (loadJson(line.text) as Dict | undefined)?.get(list) as Dict[] | undefined;
    if (!items) throw line.errorAt('This row is nested too deeply to be read.');
    return items[index]?.get(key) ?? null;
  };
}
