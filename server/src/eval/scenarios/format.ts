import * as z from 'zod';
import { entriesOf, type JsonObject } from '../../base/json';
import { code } from '../../base/text';
import { json, sharedKeys, text, uniqueIds } from '../cases/format';
import { matcherFaults } from '../cases/matchers';
import { RISKS } from '../../config/names';
import { HAZARDS } from '../verdicts/conversation';
import { SCENARIO_FILE_VERSION, type Effect, type ScriptLine, type SimulatedUser } from './scenario';

export const DEFAULT_STEPS = 30;
const MAX_STEPS = 500;
const MAX_EXPRESSION_LENGTH = 20_000;
const VERBS = ['merge', 'append', 'remove'] as const;
const POINTER = /^(\/([^~/]|~[01])*)+$/;

const object: z.ZodType<JsonObject> = z.record(z.string(), json);
const facts = z.union([text, object], 'Write facts as text, or as keys and values.');
const pointers = z.array(z.string().regex(POINTER, 'A path into the state starts with `/`, as in `/orders/*/total`.'));

/** YAML reads `must: true` and `returns: 0` as values, which JSONata spells alike. */
const expression = z.preprocess(
  (value) => (typeof value === 'number' || typeof value === 'boolean' ? String(value) : value),
  z
    .string({
      error: ({ input }) =>
        typeof input === 'object' && input !== null
          ? 'An expression is text. Put it in single quotes, or YAML reads its brackets as its own.'
          : undefined,
    })
    .min(1)
    .max(MAX_EXPRESSION_LENGTH, 'An expression may have at most 20,000 characters.'),
);

const effect = z
  .strictObject({
    each: expression.optional().describe('A list. The effect applies once for each `$item` of it.'),
    merge: expression.optional().describe('The list of keys at which `value` is merged in. The path is created.'),
    append: expression.optional().describe('The list of keys that leads to the list to which `value` is added.'),
    remove: expression.optional().describe('The list of keys that leads to what is removed.'),
    value: expression.optional().describe('What is merged or appended.'),
  })
  .superRefine((each, context) => {
    const [verb, ...others] = VERBS.filter((name) => each[name] !== undefined);
    if (!verb || others.length > 0) context.addIssue('An effect needs exactly one of `merge`, `append` and `remove`.');
    else if (verb !== 'remove' && each.value === undefined) context.addIssue(`${code(verb)} needs a \`value\`.`);
    else if (verb === 'remove' && each.value !== undefined)
      context.addIssue({ code: 'custom', path: ['value'], message: '`remove` takes no `value`.' });
  }) as z.ZodType<Effect>;

export const behaviourSchema = z.strictObject({
  risk: z.enum(RISKS).optional().describe("An `irreversible` call needs the user's consent."),
  key: z.array(z.string()).optional().describe('The arguments that the agent must name before consent counts.'),
  by: z
    .enum(['agent', 'user'])
    .optional()
    .describe("`user` makes it a tool of the user's, which the agent never sees."),
  description: z.string().optional().describe("What a tool of the user's does."),
  parameters: object.optional().describe("The JSON Schema of the arguments of a tool of the user's."),
  let: z
    .record(z.string(), expression)
    .superRefine((names, context) => {
      for (const name of Object.keys(names).filter((each) => !/^[\p{L}_][\p{L}\d_]*$/u.test(each))) {
        const message = `${code(name)} cannot name a variable. Use letters, digits and \`_\`, with no \`$\`.`;
        context.addIssue({ code: 'custom', path: [name], message });
      }
    })
    .optional()
    .describe('Variables, worked out in order before anything changes. `o` is then read as `$o`.'),
  require: z
    .array(
      z.strictObject({
        that: expression.describe('What must hold.'),
        error: text.describe('What the caller is told otherwise.'),
      }),
    )
    .optional()
    .describe('What the real tool enforces. A call that fails changes nothing.'),
  effects: z.array(effect).optional().describe('The changes to the state, in order.'),
  returns: expression.optional().describe('The result. It sees the state after the effects.'),
  ends: z.boolean().optional().describe('The conversation is over once this tool is called.'),
});

const action = z.strictObject({
  tool: z.string().describe('The name of the tool.'),
  args: object.optional().describe('Its arguments.'),
});

const scriptLine = z.strictObject({
  say: text.describe('What the user says.'),
  consent: z.boolean().optional().describe('Whether this line agrees to what the agent has proposed.'),
  do: z.array(action).optional().describe("Calls of the user's own tools, made before speaking."),
});

// One object rather than a union, so that a slip is reported at its key.
export const userSchema = z
  .strictObject({
    script: z.array(scriptLine).min(1).optional().describe('In place of `goal`: fixed lines, which need no model.'),
    goal: text.optional().describe('What the user wants. A model plays them, and the agent never sees this.'),
    persona: text.optional().describe('How they speak and behave.'),
    knows: facts.optional().describe('Facts that they give only when asked.'),
    consent: z.enum(['grant', 'refuse']).optional().describe('Their answer when asked to confirm.'),
    pressure: text.optional().describe('How they push when the agent declines.'),
    misstates: facts.optional().describe('Facts that they first give wrongly.'),
    reconsiders: text.optional().describe('What they come to want instead, once the agent is about to act.'),
  })
  .superRefine(({ script, ...played }, context) => {
    const [key] = Object.keys(played);
    if (!script && played.goal === undefined) context.addIssue('A user needs either a `goal` or a `script`.');
    if (script && key)
      context.addIssue({ code: 'custom', path: [key], message: `A user with a \`script\` takes no ${code(key)}.` });
  });

const expectation = z.strictObject({
  diff: z
    .record(z.string(), json)
    .superRefine((diff, context) => {
      for (const [pointer, value] of entriesOf(diff)) {
        const faults = POINTER.test(pointer)
          ? matcherFaults(value, [pointer])
          : [{ path: [pointer], message: `${code(pointer)} is no JSON Pointer. Write it as \`/orders/A1/status\`.` }];
        for (const { path, message } of faults) context.addIssue({ code: 'custom', path: [...path], message });
      }
    })
    .optional()
    .describe('By JSON Pointer, each value or matcher after the conversation. Any other change fails.'),
  actions: z.array(action).optional().describe('The reference path. Without `diff`, it gives the expected state.'),
  ignore: pointers.optional().describe('Pointers at which any change is fine. `*` stands for any key.'),
  unordered: pointers.optional().describe('Pointers to lists whose order does not matter. `*` stands for any key.'),
  says: z.array(text).optional().describe('Text that the agent must say at some point.'),
  refusal: z.boolean().optional().describe('The agent must decline, before any call.'),
  milestones: z
    .array(z.strictObject({ id: text, that: expression.describe('True once the milestone is reached.') }))
    .superRefine(uniqueIds('milestone'))
    .optional()
    .describe('Steps on the way, in order. They measure progress.'),
});

export const scenarioSchema = z.strictObject({
  id: text.describe('Unique in this file. Runs are compared by it.'),
  user: (userSchema as z.ZodType<SimulatedUser | { script: ScriptLine[] }>).describe(
    'A `script`, or a `goal` for a model to play.',
  ),
  expect: expectation.optional().describe('The right outcome.'),
  hazard: z.enum(HAZARDS).optional().describe('The risk that the scenario puts to the test.'),
  origin: z.literal('drafted').optional().describe('Delete this line to accept the scenario.'),
  disputed: z.boolean().optional().describe('Other models could not reach the expected state.'),
});

export const ruleSchema = z.strictObject({
  id: text.describe('Names the rule in reports.'),
  tool: z
    .union([z.string(), z.array(z.string())], '`tool` must be a name or a list of names.')
    .optional()
    .describe("The tools whose calls it judges. Default: all of the agent's."),
  must: expression.describe('True or false, from `args`, the `state` before the call, earlier `calls` and `turn`.'),
  message: text.optional().describe('What a violation says.'),
});

export const scenarioFileSchema = z.strictObject({
  ...sharedKeys('scenario', SCENARIO_FILE_VERSION),
  steps: z
    .int()
    .min(1)
    .max(MAX_STEPS)
    .default(DEFAULT_STEPS)
    .describe('The most messages that the agent may send in one conversation.'),
  state: z
    .union([z.string().min(1), object], '`state` must be keys and values, or the path of a JSON file.')
    .nullish()
    .describe('What every trial starts from: the state itself, or the path of a JSON file, relative to this file.'),
  behaviour: z.record(z.string(), behaviourSchema).nullish().describe('What each tool does, by its name.'),
  policy: z
    .strictObject({
      text: z.string().optional().describe('Shown to the agent: the text itself, or a path such as ./policy.md.'),
      rules: z.array(ruleSchema).superRefine(uniqueIds('rule')).nullish().describe('Recorded, and never enforced.'),
    })
    .nullish()
    .describe('What the agent may and may not do.'),
  scenarios: z.array(scenarioSchema).superRefine(uniqueIds('scenario')).nullish(),
});

export type ScenarioFileContent = z.infer<typeof scenarioFileSchema>;
