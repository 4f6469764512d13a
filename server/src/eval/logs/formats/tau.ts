import * as z from 'zod';
import type { JsonObject } from '../../../base/json';
import { call, messagesOf, result, turn, words, type LogEvent } from '../events';
import type { Logged } from '../logged';
import type { Recording } from '../recording';
import { UNREAD } from '../unread';
import type { Format } from './format';

// The values come from a parser of JSON, so there is nothing left to check.
const argumentsSchema = z.record(z.string(), z.unknown()) as z.ZodType<JsonObject>;
const idSchema = z.union([z.string().min(1), z.number()], 'An id must be text or a number.');

type Labels = Omit<Recording, 'messages'>;

/** Neither benchmark always flags a failed call. */
const readsAsError = (text: string): boolean => text.startsWith('Error');

/** One run in a τ-bench result file. */
const tauRun = z
  .object({
    task_id: idSchema,
    reward: z.number(),
    info: z.object({
      // A run that crashed has an `error` in place of both.
      task: z
        .object({
          actions: z.array(z.object({ name: z.string(), kwargs: argumentsSchema })),
          outputs: z.array(z.string()),
        })
        .optional(),
      reward_info: z.unknown().optional(),
    }),
  })
  .transform(({ task_id, reward, info: { task, reward_info } }): Labels => ({
    id: `task-${task_id}`,
    isBenchmark: true,
    end: reward_info === null ? 'step-limit' : 'finished',
    reference: task && {
      actions: task.actions.map(({ name, kwargs }) => ({ tool: name, args: kwargs })),
      says: task.outputs,
    },
    reward,
  }));

const tau2Call = z.object({ id: z.string().optional(), name: z.string(), arguments: argumentsSchema });

const tau2Message = z.object({
  role: z.enum(['system', 'user', 'assistant', 'tool']),
  id: z.string().optional(),
  content: z.string().nullish(),
  tool_calls: z.array(tau2Call).nullish(),
});

function tau2Events(at: Logged): LogEvent[] {
  const text = at.get('content').text ?? '';
  if (at.get('role').text === 'tool') return [result(at, at.get('id').id, text)];
  const calls = at.get('tool_calls').items();
  return [
    turn(at, at.get('role')),
    // τ² runs no text as a call: it hands all of it to the user.
    { ...words(at, text), isProse: true },
    ...calls.map((each) => call(each, each.get('id').id, each.get('name'), each.get('arguments'))),
  ];
}

const tau2Reward = z.object({
  reward: z.number(),
  reward_basis: z.array(z.string()).nullish(),
  action_checks: z.array(z.object({ action: tau2Call })).nullish(),
  nl_assertions: z.array(z.object({ met: z.boolean().nullish() })).nullish(),
  communicate_checks: z.array(z.object({ info: z.string() })).nullish(),
});

/** Parts of a τ² reward that a replay cannot stand for. */
const BEYOND_REPLAY = ['ENV_ASSERTION', 'ACTION'];

/** From the run's own checks: in published files, `task_id` may point at another entry of `tasks`. */
function referenceOf(reward: z.infer<typeof tau2Reward>): Recording['reference'] {
  const basis = reward.reward_basis ?? [];
  if (!basis.includes('DB') || basis.some((part) => BEYOND_REPLAY.includes(part))) return undefined;
  // Nor may a replay pass what τ²'s own judge failed.
  if (basis.includes('NL_ASSERTION') && reward.nl_assertions?.some(({ met }) => !met)) return undefined;
  return {
    actions: (reward.action_checks ?? []).map(({ action }) => ({ tool: action.name, args: action.arguments })),
    says: basis.includes('COMMUNICATE') ? (reward.communicate_checks ?? []).map(({ info }) => info) : [],
  };
}

const tau2Run = z
  .object({
    task_id: idSchema,
    messages: z.array(tau2Message).nullish(),
    ticks: z.array(z.unknown()).max(0, `The key \`ticks\` ${UNREAD}`).nullish(),
    termination_reason: z.string(),
    reward_info: tau2Reward.nullish(),
  })
  .transform(({ task_id, termination_reason, reward_info }): Labels => ({
    id: `task-${task_id}`,
    isBenchmark: true,
    ...(termination_reason === 'infrastructure_error' && { isBrokenOff: true }),
    end: termination_reason === 'max_steps' ? 'step-limit' : 'finished',
    // A run that ended early scores 0 whatever its state.
    reference: reward_info && termination_reason.endsWith('_stop') ? referenceOf(reward_info) : undefined,
    reward: reward_info?.reward,
  }));

/** Its `info` names a model, but not always the one that ran, so that is not read. */
const tau2File = z.object({ simulations: z.array(tau2Run) });

/** The result files of τ-bench and τ². */
export const tau: Format = {
  record(at, read) {
    if (at.has('traj')) {
      const messages = messagesOf(read.messages(at.get('traj')), { readsAsError, tools: read.tools });
      return [{ kind: 'attempt', recording: { ...at.parse(tauRun), messages } }];
    }
    if (!at.has('simulations')) return undefined;
    const runs = at.get('simulations').items();
    return at.parse(tau2File).simulations.map((labels, index) => {
      const events = runs[index]?.get('messages').items().flatMap(tau2Events) ?? [];
      return {
        kind: 'attempt',
        recording: { ...labels, messages: messagesOf(events, { readsAsError, mayLackCalls: true }) },
      };
    });
  },
};
