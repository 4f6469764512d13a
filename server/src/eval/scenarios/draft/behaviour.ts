import { entriesOf, isObject, leavesOf, member, type Json, type JsonObject } from '../../../base/json';
import { code } from '../../../base/text';
import type { CallResult } from '../../conversation/environment';
import { demand, Unfair } from '../../drafting/kind';
import type { ModelRequest } from '../../../models/model';
import type { Dispatcher } from '../../runner/dispatcher';
import { argumentProblems } from '../../verdicts/arguments';
import type { ToolDefinition } from '../../../tools/definition';
import { ScenarioFault } from '../fault';
import { scenarioFaults } from '../faults';
import { behaviourSchema } from '../format';
import type { Behaviour, ScenarioSet } from '../scenario';
import { World } from '../world';
import { askUntilAccepted, definitionText, readAs, requestOf, riskIn, type ScenarioJob } from './ask';
import { firstRecords } from './records';

const SHOWN_RECORDS = 3;
const NO_SUCH_KEY = 'no-such-record';

const INSTRUCTIONS = `You declare what a tool does to a JSON state, so that an assistant can be tested with nothing really run. Every expression is JSONata in a string, and sees \`args\` and \`state\`.

A behaviour may have:
- "let": names for expressions, which later ones read as $name.
- "require": a list of {"that": a test that gives true or false, "error": plain text}. Refuse what a real server would, such as a record that does not exist. Do not enforce what the assistant is told.
- "effects": a list of {"merge": path, "value": object}, {"append": path of a list, "value": item} or {"remove": path}. A path is an expression that gives a list of keys. To create a record, merge at a new key that follows from the number of records.
- "returns": what the tool answers. A search returns whole records, as a list even if there is one.

Reply with JSON only: the behaviour, and the arguments of a call that succeeds on the state that you are shown. For a library, these could be two replies:
${JSON.stringify({
  behaviour: { returns: '[state.loans.*[$contains($lowercase(title), $lowercase($$.args.query))]]' },
  example: { query: 'dune' },
})}
${JSON.stringify({
  behaviour: {
    let: { loan: '$lookup(state.loans, $string(args.loan_id))' },
    require: [
      { that: '$exists($loan)', error: 'No such loan' },
      { that: '$loan.status = "out"', error: 'Already returned' },
    ],
    effects: [{ merge: '["loans", $string(args.loan_id)]', value: '{"status": "returned"}' }],
    returns: '{"loan_id": args.loan_id, "status": "returned"}',
  },
  example: { loan_id: 'L204' },
})}`;

export function behaviourRequest(job: ScenarioJob, tool: ToolDefinition): ModelRequest {
  const effect = riskIn(job, tool.name) === 'read' ? 'It only reads.' : 'It changes the state.';
  return requestOf(job, INSTRUCTIONS, [
    `The state, with the first records of each table:\n${JSON.stringify(firstRecords(job.set.state, SHOWN_RECORDS))}`,
    `The tool:\n${definitionText(tool)}`,
    `Write the behaviour of ${tool.name}. ${effect}`,
  ]);
}

/** A fault in an expression is the draft's, and so goes back to the model. */
export async function tryCall(world: World, tool: string, args: JsonObject): Promise<CallResult> {
  try {
    return await world.call(tool, args);
  } catch (error) {
    if (error instanceof ScenarioFault) throw new Unfair(`${code(error.path.join('.'))}: ${error.message}`);
    throw error;
  }
}

const isEmpty = (value?: Json): boolean => leavesOf(value).length === 0;

/** A write to a record that does not exist would make one up, or leave an orphan. */
async function demandKnownKeys(set: ScenarioSet, tool: string, example: JsonObject): Promise<void> {
  const tables = Object.values(set.state);
  for (const [name, value] of entriesOf(example)) {
    if (typeof value !== 'string' || !tables.some((table) => isObject(member(table, value)))) continue;
    const { changes } = await tryCall(new World(set), tool, { ...example, [name]: NO_SUCH_KEY });
    demand(changes.length === 0, `it must refuse a call whose ${code(name)} names no record.`);
  }
}

export async function behaviourIn(written: Json, job: ScenarioJob, tool: ToolDefinition): Promise<Behaviour> {
  const { name } = tool;
  const [risk, declared] = [riskIn(job, name), member(written, 'behaviour') ?? member(written, 'behavior')];
  demand(isObject(declared), 'it has no "behaviour".');
  // The risk, and who may call the tool, are not the model's to decide.
  const parts = entriesOf(declared).filter(
    ([key, value]) => ['let', 'require', 'effects', 'returns'].includes(key) && !isEmpty(value),
  );
  const behaviour = readAs(behaviourSchema, { risk, ...Object.fromEntries(parts) });
  demand(risk !== 'read' || !behaviour.effects, 'a tool that only reads has no "effects".');

  const set = { ...job.set, behaviour: { ...job.set.behaviour, [name]: behaviour }, scenarios: [] };
  const fault = scenarioFaults(set, job.tools).find(({ path }) => path[0] === 'behaviour' && path[1] === name);
  demand(!fault, `${code(fault?.path.slice(2).join('.') ?? '')}: ${fault?.message ?? ''}`);

  const example = member(written, 'example') ?? {};
  demand(isObject(example), 'its "example" is not an object of arguments.');
  const [misfit] = argumentProblems(tool.parameters, example);
  demand(!misfit, `in its "example": ${misfit?.message ?? ''}`);
  const { result, error, changes } = await tryCall(new World(set), name, example);
  demand(error === undefined, `its "example" fails with "${error ?? ''}".`);
  if (risk === 'read') demand(behaviour.returns && !isEmpty(result), 'its "example" finds nothing.');
  else {
    demand(changes.length > 0, 'its "example" changes nothing.');
    await demandKnownKeys(set, name, example);
  }
  return behaviour;
}

export function draftBehaviour(
  job: ScenarioJob,
  tool: ToolDefinition,
  dispatcher: Dispatcher,
): Promise<Behaviour | Unfair> {
  return askUntilAccepted(behaviourRequest(job, tool), dispatcher, (written) => behaviourIn(written, job, tool));
}
