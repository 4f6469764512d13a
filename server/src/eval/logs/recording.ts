import type { Json, JsonObject } from '../../base/json';
import { layered, type Environment } from '../conversation/environment';
import { refusing } from '../conversation/environments/refusing';
import type { Conversation, Party } from '../verdicts/conversation';
import type { Action, ScenarioSet } from '../scenarios/scenario';
import { behaviourOf, behaviours } from '../scenarios/world';

export interface Given {
  result?: Json;
  error?: string;
}

export interface RecordedCall {
  id?: string;
  tool: string;
  /** Text if they were no JSON object. */
  args: JsonObject | string;
  /** Absent if the log ends before the tool answered. */
  given?: Given;
  /** The log marks it as a tool of the host, the provider or the framework. */
  isBuiltIn?: boolean;
}

export interface RecordedMessage {
  by: Party;
  /** Which agent, where the log names them. */
  agent?: string;
  /** The agents to which the message hands the conversation. */
  handoffs?: string[];
  text?: string;
  consent?: boolean;
  calls: RecordedCall[];
}

/** A conversation that has already happened, whatever format it was kept in. */
export interface Recording {
  /** Recordings with one id are repeats of one task. */
  id?: string;
  /** The id of the scenario whose expectation judges it. */
  scenario?: string;
  model?: string;
  messages: RecordedMessage[];
  end: Conversation['end'];
  /** It is a coding agent's, whose host has tools of its own. */
  isHosted?: true;
  /** Calls of a host or of another server were taken out of it. */
  hasForeignCalls?: true;
  /** It is a run in a benchmark's result file. */
  isBenchmark?: true;
  /** The benchmark's infrastructure broke it off. */
  isBrokenOff?: true;
  /** A benchmark's own right answer. */
  reference?: { actions: Action[]; says: string[] };
  /** A benchmark's own verdict, from 0 to 1. */
  reward?: number;
}

/** Answers the calls of a recording in their order. Those that the real server took also run the set's behaviours. */
export function recorded({ messages }: Recording, set: ScenarioSet): Environment {
  const calls = messages.flatMap((message) => message.calls).values();
  const declared = behaviours(set);
  const replaying: Environment = {
    async call(call) {
      const given = calls.next().value?.given;
      if (!given) return undefined;
      const done = given.error === undefined ? await declared.call(call) : undefined;
      const hasOwnAnswer = done && (done.error ?? behaviourOf(set, call.tool)?.returns) !== undefined;
      return hasOwnAnswer ? done : { ...given, changes: done?.changes ?? [] };
    },
  };
  return layered(replaying, refusing(), declared);
}
