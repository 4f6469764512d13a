import * as z from 'zod';
import { argumentsSchema, idSchema, messageSchema, recordedMessages, type LoggedMessage } from './messages';
import type { Recording } from './recording';
import { UNREAD } from './unread';

/** Neither benchmark always flags a failed call. */
const readsAsError = (text: string): boolean => text.startsWith('Error');

/** One run in a τ-bench result file. */
export const tauRunSchema = z
  .object({
    task_id: idSchema,
    reward: z.number(),
    traj: z.array(messageSchema),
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
  .transform(({ task_id, reward, traj, info: { task, reward_info } }): Recording => ({
    id: `task-${task_id}`,
    isBenchmark: true,
    messages: recordedMessages(traj, readsAsError),
    end: reward_info === null ? 'step-limit' : 'finished',
    reference: task && {
      actions: task.actions.map(({ name, kwargs }) => ({ tool: name, args: kwargs })),
      says: task.outputs,
    },
    reward,
  }));

const tau2Call = z.object({ id: z.string().optional(), name: z.string(), arguments: argumentsSchema });

const tau2Message = z
  .object({
    role: z.enum(['system', 'user', 'assistant', 'tool']),
    id: z.string().optional(),
    content: z.string().nullish(),
    tool_calls: z.array(tau2Call).nullish(),
  })
  .transform(({ role, id, content, tool_calls }): LoggedMessage => ({
    role,
    content: [{ type: 'text', text: content ?? '' }],
    tool_calls: tool_calls?.map((call) => ({ id: call.id, function: call })),
    tool_call_id: id,
  }));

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
  .transform(({ task_id, messages, termination_reason, reward_info }): Recording => ({
    id: `task-${task_id}`,
    isBenchmark: true,
    ...(termination_reason === 'infrastructure_error' && { isBrokenOff: true }),
    messages: recordedMessages(messages ?? [], readsAsError),
    end: termination_reason === 'max_steps' ? 'step-limit' : 'finished',
    // A run that ended early scores 0 whatever its state.
    reference: reward_info && termination_reason.endsWith('_stop') ? referenceOf(reward_info) : undefined,
    reward: reward_info?.reward,
  }));

/** Its `info` names a model, but not always the one that ran, so that is not read. */
export const tau2FileSchema = z.object({ simulations: z.array(tau2Run) }).transform(({ simulations }) => simulations);
