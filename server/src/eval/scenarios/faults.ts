import { fromPointer, startsWith, toPointer, type JsonObject, type Path } from '../../base/json';
import { code, didYouMean, listOf } from '../../base/text';
import type { Party } from '../verdicts/conversation';
import type { Part } from '../../base/syntax/tree';
import type { ToolDefinition } from '../../tools/definition';
import { admitsName, argumentFacets, propertyNames } from '../../base/schema/schema';
import { ScenarioFault } from './fault';
import { DEFAULT_NOW, parse } from './jsonata';
import { patched } from './outcome';
import { VIEW_FIELDS, type Fields } from './policy';
import { readsOf } from './reads';
import type { Action, Expectation, Expression, ScenarioSet } from './scenario';
import { missingKeyIn, isWritten } from './state-paths';
import { targetOf } from './world';

export interface Fault {
  /** Into the scenario file. */
  path: Path;
  part: Part;
  message: string;
  severity: 'error' | 'warning';
}

const BUILT_IN = `abs append assert average base64decode base64encode boolean ceil clone contains count decodeUrl
  decodeUrlComponent distinct each encodeUrl encodeUrlComponent error exists filter floor formatBase formatInteger
  formatNumber fromMillis join keys length lookup lowercase map match max merge millis min not now number pad
  parseInteger power random reduce replace reverse round shuffle sift single sort split spread sqrt string substring
  substringAfter substringBefore sum toMillis trim type uppercase zip`.split(/\s+/);

/** What is wrong with a scenario file that shows without running anything. */
export function scenarioFaults(set: ScenarioSet, tools: readonly ToolDefinition[]): Fault[] {
  return new Inspection(set, tools).run();
}

/** What the expressions of one behaviour or rule may read. */
interface Scope {
  /** The parameters of the tools whose `args` it sees. */
  schemas: JsonObject[];
  /** With the path that each stands for, where that is known. */
  variables: Map<string, string[] | undefined>;
  isBehaviour?: boolean;
  /** What a rule or milestone sees. */
  view?: Fields;
}

class Inspection {
  private readonly faults: Fault[] = [];
  private readonly schemas: Record<Party, Map<string, JsonObject>>;

  constructor(
    private readonly set: ScenarioSet,
    tools: readonly ToolDefinition[],
  ) {
    const behaviours = Object.entries(set.behaviour);
    this.schemas = {
      agent: new Map(tools.map(({ name, parameters }) => [name, parameters])),
      user: new Map(
        behaviours.filter(([, { by }]) => by === 'user').map(([name, own]) => [name, own.parameters ?? {}]),
      ),
    };
  }

  run(): Fault[] {
    const { policy, scenarios } = this.set;
    const everyTool = [...this.schemas.agent.values()];
    this.behaviours();
    policy.rules.forEach(({ tool, must }, index) => {
      const at = ['policy', 'rules', index];
      const schemas = [tool ?? []]
        .flat()
        .map((name, position) =>
          this.tool(name, [...at, 'tool', ...(Array.isArray(tool) ? [position] : [])], ['agent']),
        );
      const seen = tool === undefined ? everyTool : schemas.map((schema) => schema ?? {});
      this.expression(must, [...at, 'must'], { schemas: seen, variables: new Map(), view: VIEW_FIELDS });
    });
    scenarios.forEach((scenario, index) => {
      const { user, expect = {} } = scenario;
      const at = ['scenarios', index];
      if (!scenario.expect)
        this.report('warning', [...at, 'id'], 'This scenario has no `expect`, so it passes only if nothing changes.');
      if ('script' in user)
        user.script.forEach((line, turn) => {
          this.actions(line.do, [...at, 'user', 'script', turn, 'do'], ['user']);
        });
      this.actions(expect.actions, [...at, 'expect', 'actions'], ['agent', 'user']);
      this.pointers(expect, [...at, 'expect']);
      const scope = {
        schemas: [...everyTool, ...this.schemas.user.values()],
        variables: new Map(),
        view: { ...VIEW_FIELDS, result: null },
      };
      expect.milestones?.forEach(({ that }, step) =>
        this.expression(that, [...at, 'expect', 'milestones', step, 'that'], scope),
      );
    });
    return this.faults;
  }

  private report(severity: Fault['severity'], path: Path, message: string, part: Part = 'value'): void {
    this.faults.push({ path, part, message, severity });
  }

  private behaviours(): void {
    for (const [name, behaviour] of Object.entries(this.set.behaviour)) {
      const at = ['behaviour', name];
      const { by = 'agent', key = [], require = [], effects = [], returns } = behaviour;
      if (by === 'user' && this.schemas.agent.has(name))
        this.report('error', at, `${code(name)} is a tool of the agent's, so the user's needs another name.`, 'key');
      const scope: Scope = {
        schemas: [this.tool(name, at, [by], 'key') ?? {}],
        variables: new Map(),
        isBehaviour: true,
      };
      key.forEach((argument, index) => {
        const [first = ''] = argument.startsWith('/') ? fromPointer(argument) : [argument];
        this.argument(first, [...at, 'key', index], scope.schemas);
      });
      for (const [variable, expression] of Object.entries(behaviour.let ?? {}))
        scope.variables.set(variable, this.expression(expression, [...at, 'let', variable], scope));
      require.forEach(({ that }, index) => this.expression(that, [...at, 'require', index, 'that'], scope));
      effects.forEach((effect, index) => {
        const here = [...at, 'effects', index];
        const variables = new Map(scope.variables);
        if (effect.each !== undefined) variables.set('item', this.expression(effect.each, [...here, 'each'], scope));
        const [verb, target] = targetOf(effect);
        this.expression(target, [...here, verb], { ...scope, variables });
        if ('value' in effect) this.expression(effect.value, [...here, 'value'], { ...scope, variables });
      });
      if (returns !== undefined) this.expression(returns, [...at, 'returns'], scope);
    }
  }

  private tool(name: string, at: Path, parties: Party[], part?: Part): JsonObject | undefined {
    const known = new Map(parties.flatMap((party) => [...this.schemas[party]]));
    const owner = parties.includes('agent') ? 'The toolset' : 'The user';
    if (!known.has(name))
      this.report('error', at, `${owner} has no tool ${code(name)}.${didYouMean(name, [...known.keys()])}`, part);
    return known.get(name);
  }

  private argument(name: string, at: Path, schemas: JsonObject[], part?: Part): void {
    const facets = schemas.map((schema) => argumentFacets(schema, []));
    if (facets.length === 0 || facets.some((each) => admitsName(each, name))) return;
    const hint = didYouMean(
      name,
      facets.flat().flatMap(({ schema }) => propertyNames(schema)),
    );
    this.report(
      'error',
      at,
      `${schemas.length > 1 ? 'No tool here has a' : 'The tool has no'} parameter ${code(name)}.${hint}`,
      part,
    );
  }

  private actions(actions: Action[] | undefined, at: Path, parties: Party[]): void {
    actions?.forEach(({ tool, args = {} }, index) => {
      const schema = this.tool(tool, [...at, index, 'tool'], parties) ?? {};
      for (const name of Object.keys(args)) this.argument(name, [...at, index, 'args', name], [schema], 'key');
    });
  }

  /** Gives the path that the expression stands for, if that is known. */
  private expression(
    expression: Expression,
    at: Path,
    { schemas, variables, isBehaviour, view }: Scope,
  ): string[] | undefined {
    const tree = parse(expression);
    if (typeof tree === 'string') {
      this.report('error', at, `This is not valid JSONata. ${tree}`);
      return undefined;
    }
    const reads = readsOf(tree, variables);
    const known = ['', '$', ...BUILT_IN, ...variables.keys(), ...reads.bound];
    for (const name of [...reads.variables].filter((each) => !known.includes(each))) {
      const hint = didYouMean(
        `$${name}`,
        known.slice(2).map((each) => `$${each}`),
      );
      this.report(
        'error',
        at,
        name === 'eval' ? '`$eval` is not available.' : `${code(`$${name}`)} is not defined here.${hint}`,
      );
    }
    if (
      this.set.agent.now === undefined &&
      ['now', 'millis'].some((name) => reads.variables.has(name) && !variables.has(name))
    )
      this.report('warning', at, `The file sets no \`now\`, so the clock stands at ${DEFAULT_NOW}.`);

    for (const message of new Set(reads.paths.flatMap((path) => (view && unknownField(view, path)) ?? [])))
      this.report('warning', at, message);

    // A path that matches nothing is reported once, and not again for what is read below it.
    const dead: string[][] = [...variables.values()]
      .filter((path) => path !== undefined)
      .filter((path) => path[0] === 'state' && missingKeyIn(this.set.state, path.slice(1), true));
    const seen = new Set([...variables.values()].map((path) => path && toPointer(path.slice(0, 2))));
    for (const path of reads.paths) {
      const [root, ...keys] = path;
      const head = toPointer(path.slice(0, 2));
      if (root === 'state' && !dead.some((prefix) => startsWith(path, prefix))) {
        if (this.statePath(keys, at, code(path.join('.')), true)) dead.push(path);
      } else if (root === 'args' && keys[0] !== undefined && keys[0] !== '*' && !seen.has(head)) {
        this.argument(keys[0], at, schemas);
      } else if (
        isBehaviour &&
        root &&
        !['state', 'args', '*'].includes(root) &&
        keys.length === 0 &&
        !seen.has(head)
      ) {
        const hint = variables.has(root) ? ` Did you mean ${code(`$${root}`)}?` : ' Text needs double quotes.';
        this.report('error', at, `${code(root)} matches nothing: a behaviour sees \`args\` and \`state\`.${hint}`);
      }
      seen.add(head);
    }
    return reads.path;
  }

  private pointers({ diff = {}, ignore = [], unordered = [] }: Expectation, at: Path): void {
    try {
      patched(this.set.state, diff, [...at, 'diff']);
    } catch (error) {
      if (!(error instanceof ScenarioFault)) throw error;
      this.report('error', error.path, error.message, 'key');
      return;
    }
    for (const pointer of Object.keys(diff)) {
      const keys = fromPointer(pointer);
      const gap = missingKeyIn(this.set.state, keys, false);
      // A new last key is how a diff expects a new record, so it needs only an effect that can make it.
      const isNew = gap?.depth === keys.length - 1 && !gap.hint && isWritten(this.set, keys);
      if (!isNew) this.statePath(keys, [...at, 'diff', pointer], code(pointer), false, 'key');
    }
    for (const [key, pointers] of Object.entries({ ignore, unordered })) {
      pointers.forEach((pointer, index) => {
        const keys = fromPointer(pointer);
        if (!isWritten(this.set, keys) || missingKeyIn(this.set.state, keys, false)?.hint)
          this.statePath(keys, [...at, key, index], code(pointer), false);
      });
    }
  }

  /** Reports a path that matches nothing, and says whether it did. */
  private statePath(keys: string[], at: Path, shown: string, entersLists: boolean, part?: Part): boolean {
    const gap = missingKeyIn(this.set.state, keys, entersLists);
    if (!gap) return false;
    const mayCome = isWritten(this.set, keys.slice(0, gap.depth + 1));
    const message = `${shown} matches nothing in the state${mayCome ? ', unless an effect creates it' : ''}.${gap.hint}`;
    this.report(mayCome ? 'warning' : 'error', at, message, part);
    return true;
  }
}

/** JSONata gives nothing for a name that is not there, which can make a rule hold whatever the agent does. */
function unknownField(fields: Fields, path: string[], depth = 0): string | undefined {
  const name = path[depth];
  if (name === undefined || name === '*') return undefined;
  if (Object.hasOwn(fields, name)) return fields[name] ? unknownField(fields[name], path, depth + 1) : undefined;
  const names = Object.keys(fields);
  const holder = depth === 0 ? 'this expression sees' : `${code(path.slice(0, depth).join('.'))} has`;
  return `${code(name)} matches nothing: ${holder} ${listOf(names.map(code))}.${didYouMean(name, names)}`;
}
