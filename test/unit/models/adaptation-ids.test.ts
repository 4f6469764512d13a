import { expect, onTestFinished, test } from 'vitest';
import { withAdaptationIds } from '../../../server/src/eval/runner/migrate';
import type { TrialRecord } from '../../../server/src/eval/results/record';
import { wireRequest } from '../../../server/src/models/http/wire-request';
import type { ModelRequest } from '../../../server/src/models/model';
import { openModel } from '../../../server/src/models/open';
import { mockServer, never } from './mock-server';

const call = { id: 'c1', type: 'function' as const, function: { name: 'search', arguments: 'null' } };
const request: ModelRequest = {
  messages: [{ role: 'assistant', content: null, tool_calls: [call] }],
  tools: [],
  settings: { temperature: 0, max_tokens: 9 },
  replySchema: { type: 'object' },
};
const trialWith = (reply: object) => ({ reply }) as TrialRecord;

const SOUND = 'Arguments of earlier calls that were not a JSON object were sent as {}.';

/** A refusal, and the sentence that 1.0.0 recorded for its remedy. */
test.each([
  ['Unsupported parameter: temperature', 'The model refused `temperature`, so it was left out.'],
  ['Unsupported parameter: max_tokens', 'The model refused `max_tokens`, so it was sent as `max_completion_tokens`.'],
  ['Use the Responses API', 'The model refused Chat Completions, so it was asked by the Responses API.'],
  ['No response_format', 'The provider takes no schema for its reply, so the schema was put in the prompt.'],
  [
    'No thought_signature',
    "The model demands thought signatures, so earlier calls that it did not make were given Google's placeholder.",
  ],
  [
    'missing reasoning_content',
    'The model demands `reasoning_content`, so earlier turns that had none were given an empty one.',
  ],
])(
  'after "%s", the ids give the request that was sent, and 1.0.0’s sentence gives the ids',
  async (message, sentence) => {
    const answers = [
      { status: 400, body: { error: { message } } },
      { body: { choices: [{ message: { content: '{}' } }], status: 'completed', output: [] } },
    ];
    const { baseUrl, requests } = await mockServer(() => answers.shift());
    const choice = { model: 'box:m', baseUrl };
    const model = await openModel(choice, { env: {} });
    onTestFinished(() => model.close());
    const { adaptations = [] } = await model.complete(request, never);

    const { path, body } = await wireRequest(choice, {}, request, adaptations);
    expect([`/v1${path}`, JSON.parse(body)]).toEqual([requests[1].path, requests[1].body]);
    const forced = [SOUND, sentence, 'Ollama may ignore `tool_choice`.'];
    expect(withAdaptationIds(trialWith({ forced })).reply).toEqual({ forced, adaptations });
  },
);

test('recorded ids count, whatever the sentences say', () => {
  const trial = trialWith({ forced: [SOUND], adaptations: ['refused:seed'] });
  expect(withAdaptationIds(trial)).toEqual(trial);
});
