import type { Json, JsonObject, Path } from '../../base/json';
import { code, literal } from '../../base/text';
import type { CallResult, Environment } from '../conversation/environment';
import { diff } from './diff';
import { evaluate, loadJsonata } from './expression';
import { RaisedError, ScenarioFault } from './fault';
import { unlessInvalid } from './policy';
import type { Behaviour, Effect, Expression, ScenarioSet } from './scenario';
import { EditError, StateEditor } from './state';

const MAX_EFFECT_SECONDS = 10;

type Ask = (expression: Expression, at: Path, item?: { value: Json; index: number }) => Promise<Json | undefined>;

export function behaviourOf({ behaviour }: ScenarioSet, tool: string): Behaviour | undefined {
  return Object.hasOwn(behaviour, tool) ? behaviour[tool] : undefined;
}

/** An effect's verb, and the expression that gives its path. */
export function targetOf(effect: Effect): ['merge' | 'append' | 'remove', Expression] {
  if ('merge' in effect) return ['merge', effect.merge];
  return 'append' in effect ? ['append', effect.append] : ['remove', effect.remove];
}

/** Answers the calls of the tools that have a behaviour. */
export function behaviours(set: ScenarioSet): Environment {
  const world = new World(set);
  return {
    call(call) {
      const { by, tool, args } = call;
      const behaviour = behaviourOf(set, tool);
      if (!behaviour || (behaviour.by ?? 'agent') !== by || typeof args === 'string') return undefined;
      return unlessInvalid(call, world.call(tool, args));
    },
    get state() {
      return world.state;
    },
  };
}

/** The state of one trial. It starts as the set's own, which is shared and never changed. */
export class World {
  state: JsonObject;
  /** Seeds `$random` by tool, so that an id does not depend on the look-ups and failed calls before it. */
  private readonly writes = new Map<string, number>();

  constructor(private readonly set: ScenarioSet) {
    this.state = set.state;
  }

  async call(tool: string, args: JsonObject): Promise<CallResult> {
    const behaviour = behaviourOf(this.set, tool);
    if (!behaviour) throw new ScenarioFault(['behaviour'], `${code(tool)} has no behaviour.`);
    const writes = this.writes.get(tool) ?? 0;
    const editor = new StateEditor(this.state);
    let variables: Record<string, Json | undefined> = {};
    const ask: Ask = (expression, at, item) =>
      evaluate(
        expression,
        { args, state: editor.state },
        {
          now: this.set.agent.now,
          bindings: item ? { ...variables, item: item.value } : variables,
          at,
          seed: `${writes} ${item?.index ?? ''}`,
        },
      );

    const at = ['behaviour', tool];
    try {
      for (const [name, expression] of Object.entries(behaviour.let ?? {}))
        variables = { ...variables, [name]: await ask(expression, [...at, 'let', name]) };
      for (const [index, { that, error }] of (behaviour.require ?? []).entries()) {
        if (!holds(await ask(that, [...at, 'require', index, 'that']))) return { error, changes: [] };
      }
      for (const [index, effect] of (behaviour.effects ?? []).entries())
        await apply(effect, [...at, 'effects', index], editor, ask);
      const result = behaviour.returns === undefined ? undefined : await ask(behaviour.returns, [...at, 'returns']);

      const changes = diff(this.state, editor.state);
      if (changes.length > 0) {
        this.state = editor.state;
        this.writes.set(tool, writes + 1);
      }
      return { ...(result !== undefined && { result }), changes };
    } catch (error) {
      if (error instanceof RaisedError) return { error: error.message, changes: [] };
      throw error;
    }
  }
}

/** As JSONata's `$boolean`. */
function holds(value: Json | undefined): boolean {
  if (Array.isArray(value)) return value.some(holds);
  return typeof value === 'object' && value !== null ? Object.keys(value).length > 0 : Boolean(value);
}

async function apply(effect: Effect, at: Path, editor: StateEditor, ask: Ask): Promise<void> {
  const [verb, target] = targetOf(effect);
  const deadline = performance.now() + MAX_EFFECT_SECONDS * 1000;
  const listed = effect.each === undefined ? undefined : asList(await ask(effect.each, [...at, 'each']));
  // The effect may edit the very records that it goes through.
  if (listed) editor.release(listed);
  const items = listed?.map((value, index) => ({ value, index })) ?? [undefined];
  for (const item of items) {
    if (performance.now() > deadline)
      throw new ScenarioFault([...at, 'each'], `The effect ran for more than ${MAX_EFFECT_SECONDS} seconds.`);
    try {
      const path = await pathOf(target, await ask(target, [...at, verb], item));
      if (!path) continue;
      const value = 'value' in effect ? await ask(effect.value, [...at, 'value'], item) : undefined;
      if (verb === 'remove') editor.remove(path);
      else if (value !== undefined) editor[verb](path, value);
    } catch (error) {
      throw error instanceof EditError ? new ScenarioFault([...at, verb], `Cannot ${verb}. ${error.message}`) : error;
    }
  }
}

/** JSONata gives a list of one item as that item, and a list of none as nothing. */
function asList(value: Json | undefined): Json[] {
  if (value === undefined) return [];
  return Array.isArray(value) ? value : [value];
}

async function pathOf(expression: Expression, value: Json | undefined): Promise<Path | undefined> {
  if (value === undefined) return undefined;
  const keys = asList(value);
  if (!keys.every((key) => typeof key === 'string' || typeof key === 'number'))
    throw new EditError(`A path is a list of keys and positions, and ${code(expression)} gave ${literal(value)}.`);
  // JSONata drops a missing item from a list, which would turn the path of a record into that of its table.
  const tree = (await loadJsonata()).parse(expression);
  if (typeof tree !== 'string' && tree.type === 'unary' && keys.length < (tree.expressions?.length ?? 0))
    throw new EditError(`A key of ${code(expression)} has no value. Rule that out under \`require\`.`);
  return keys;
}
