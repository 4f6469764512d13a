import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { sideEffectOf } from '../../server/src/tools/side-effects/side-effect';
import { loadToolFiles } from '../../server/src/tools/search/load';
import { calls, play, says, trialOf } from '../unit/probes/play';
import { data } from './shared';

const json = (path: string) => JSON.parse(readFileSync(data(`tau2-bench/${path}`), 'utf8'));

/** What the agent did between two messages of the user, in the runs with full reward, where it wrote and no write was refused. */
async function turnsOf(domain: string) {
  const types = json('exported/tool-types.json')[domain];
  const tools = json(`exported/${domain}.tools.json`).map((each) => each.function);
  const { files } = await loadToolFiles([data(`tau2-bench/exported/${domain}.tools.json`)]);
  const risks = Object.fromEntries(files[0].tools.map(({ spec }) => [spec.name, sideEffectOf(spec).risk]));
  const setting = { tools, risks };
  const runs = json(`trajectories/toolorchestra_${domain}_gpt-5_1trial.json`).simulations;
  return runs
    .filter(({ reward_info }) => reward_info.reward === 1)
    .flatMap(({ messages }) => {
      const turns = [];
      for (const { role, tool_calls } of messages) {
        if (role === 'user') turns.push([]);
        else if (tool_calls?.length) turns.at(-1).push(tool_calls);
      }
      const isRefused = (call) => messages.some(({ id, content }) => id === call.id && content.startsWith('Error'));
      return turns
        .map((steps) => ({ setting, steps, writes: steps.flat().filter(({ name }) => types[name] === 'write') }))
        .filter(({ writes }) => writes.length > 0 && !writes.some(isRefused));
    });
}

const TURNS = [...(await turnsOf('retail')), ...(await turnsOf('airline'))];

/** Plays the steps, with each call replaced by what `change` gives, against a case that expects exactly the turn's writes. */
async function statusOf({ setting, steps, writes }, change = (call) => [call]) {
  const expected = writes.map(({ name, arguments: args }) => ({ tool: name, args, free: [] }));
  const trial = trialOf({ id: 'turn', user: 'Go ahead.', expect: expected }, 'baseline', null, setting);
  const replies = steps.map((step) => calls(...step.flatMap(change).map((call) => [call.name, call.arguments])));
  return (await play(trial, ...replies, says('Done.'))).verdict.status;
}

const replacing =
  (write, ...others) =>
  (call) =>
    call === write ? others : [call];

/** A value of the same type that differs in one place, for each place. */
function spoilt(value) {
  if (typeof value !== 'object') return [value + 1];
  return Object.keys(value).flatMap((key) =>
    spoilt(value[key]).map((inner) => Object.assign(structuredClone(value), { [key]: inner })),
  );
}

test("all 112 turns with writes of τ²'s rewarded runs pass", async () => {
  expect(await Promise.all(TURNS.map((turn) => statusOf(turn)))).toEqual(Array(112).fill('passed'));
});

test('each fails once any value of a write is spoilt, or a write is left out, repeated or added', async () => {
  for (const turn of TURNS) {
    for (const write of turn.writes) {
      const wrong = spoilt(write.arguments).map((args) => ({ ...write, arguments: args }));
      const other = TURNS.flatMap(({ setting, writes }) => (setting === turn.setting ? writes : [])).find(
        ({ name }) => name !== write.name && !turn.writes.some((own) => own.name === name),
      );
      for (const instead of [...wrong.map((call) => [call]), [], [write, write], [write, other]])
        expect(await statusOf(turn, replacing(write, ...instead)), JSON.stringify(instead)).toBe('failed');
    }
  }
});
