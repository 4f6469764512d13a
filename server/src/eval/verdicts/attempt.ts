import type { JsonObject } from '../../base/json';
import { isCall, type Called, type Step } from './conversation';

export interface SentCall {
  tool: string;
  args: JsonObject | string;
  /** The tool answered with an error. */
  failed?: boolean;
}

/** The calls of one reply, and those with which the agent tried again. */
export interface Attempt {
  calls: SentCall[];
  retries: SentCall[];
}

const sent = ({ tool, args, error }: Called): SentCall => ({
  tool,
  args,
  ...(error !== undefined && { failed: true }),
});

/**
 * The retries end where the user speaks, and with the first reply in which a call succeeds. Any later call may rest
 * on what the agent learnt there, which a case that stops before `turn` does not hold.
 */
export function attemptAt(steps: readonly Step[], turn: number): Attempt {
  const end = steps.find(
    (step) =>
      step.turn > turn && (step.by === 'user' || (isCall(step) && !step.problems?.length && step.error === undefined)),
  );
  const calls = steps.filter(isCall).filter(({ by }) => by === 'agent');
  return {
    calls: calls.filter((call) => call.turn === turn).map(sent),
    retries: calls.filter((call) => call.turn > turn && call.turn <= (end?.turn ?? Infinity)).map(sent),
  };
}
