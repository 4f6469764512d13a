/** `answer` gives a value, an `Error` for a refusal, or undefined for a call that the session does not take. */
export function sessionOf(answer, more = {}) {
  const log = [];
  const call = async (name, args) => {
    const value = answer(args, name);
    if (value === undefined) return undefined;
    log.push([name, args]);
    const text = value instanceof Error ? value.message : typeof value === 'string' ? value : JSON.stringify(value);
    const said = value instanceof Error ? { error: text, value: text } : { value };
    return { text, digest: text, ...said, tokens: 3, latencyMs: 2, ...more };
  };
  return { log, call, close: async () => undefined };
}
