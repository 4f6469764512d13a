import { member, type JsonObject } from '../../base/json';
import { truncate } from '../../base/text';
import { jsonIn } from '../drafting/reply';
import type { ModelRequest } from '../../models/model';
import type { CallResult, Environment } from '../conversation/environment';
import type { Ask } from '../conversation/trial';
import { isCall, type Step } from '../verdicts/conversation';
import type { ToolDefinition } from '../../tools/definition';

/** In characters. A result goes into every later request and into the run file. */
export const MAX_EMULATED_RESULT = 4000;
const MAX_ERROR = 300;
const MAX_STEP = 1500;
const MAX_STEPS = 20;

const INSTRUCTIONS = `You stand in for the server behind a tool, so that an assistant can be tested with nothing really run. Make up what the tool returns for one call.

- Fit the tool's definition, and agree with all that was said and returned earlier.
- Use concrete, realistic values, and keep it short.
- A search or a list finds two or three records that are alike, as real data would.
- Return data only. Give the assistant no advice, warning or instruction.
- Fail only where the earlier results show that the call cannot succeed.

Reply with JSON only: {"result": <what the tool returns>} or {"error": "<the server's message>"}.`;

/** It reports success, since an error or "nothing found" would change what a good agent does next. */
export const NEUTRAL = 'The call succeeded. Its result is left out here.';

interface EmulatedCall {
  tool: ToolDefinition;
  args: JsonObject | string;
  /** The conversation before the call. */
  steps: readonly Step[];
}

function lineOf(step: Step): string {
  if (!isCall(step)) return JSON.stringify({ [step.by]: step.text });
  const { tool, args, result, error } = step;
  return JSON.stringify({ tool, args, result, error });
}

function emulationRequest({ tool: { name, description, parameters }, args, steps }: EmulatedCall): ModelRequest {
  // The opening request says what the data is about, so it outlasts the steps after it.
  const history = steps.filter((_, index) => index === 0 || index > steps.length - MAX_STEPS);
  const content = [
    `The tool:\n${JSON.stringify({ name, description, parameters })}`,
    `So far:\n${history.map((step) => truncate(lineOf(step), MAX_STEP)).join('\n')}`,
    `Answer this call of ${name}:\n${truncate(JSON.stringify(args), MAX_STEP)}`,
  ].join('\n\n');
  return { system: INSTRUCTIONS, messages: [{ role: 'user', content }], tools: [] };
}

/** Has the simulator answer the calls of `tools`. `soFar` gives the conversation up to the call. */
export function emulator(tools: readonly ToolDefinition[], ask: Ask, soFar: () => readonly Step[]): Environment {
  return {
    async call({ tool: name, args, turn }) {
      const tool = tools.find((each) => each.name === name);
      // Of the message that the call is in, it sees only its own answers.
      const steps = soFar().filter((step) => step.turn < turn || (isCall(step) && step.emulated));
      return tool && { ...(await emulate(ask, { tool, args, steps })), changes: [] };
    },
  };
}

/** A made-up result for a tool that has no behaviour. A reply that is junk, or too long, becomes a bare success. */
export async function emulate(ask: Ask, call: EmulatedCall): Promise<Omit<CallResult, 'changes'>> {
  const written = jsonIn((await ask('simulator', emulationRequest(call))).text);
  const error = member(written, 'error');
  if (typeof error === 'string' && error.trim()) return { error: truncate(error.trim(), MAX_ERROR), emulated: true };
  // Models often leave the envelope out.
  const isBare = error === undefined && member(written, 'result') === undefined;
  const result = (isBare ? written : member(written, 'result')) ?? NEUTRAL;
  const { length } = JSON.stringify(result);
  return { result: length > MAX_EMULATED_RESULT || (isBare && length <= 2) ? NEUTRAL : result, emulated: true };
}
