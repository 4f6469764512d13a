import { jsonType } from '../../../base/json';
import type { Origin } from '../code/extraction';
import { descendsFrom, enumMembers, lineageOf } from './classes';

import type { PythonEvaluator } from './evaluate';
import { aliasOf, configOf, constraintsOf, FORMATS, isField, keywordsOf, SCALAR_TYPES } from './pydantic';
import { pythonDescriber, fieldsOf, isWrittenIn, type PythonMember } from './members';
import { field, isDecorated, tokenOfNode } from './nodes';
import type { PythonScope } from './scope';

import {
  dict,
  external,
  list,
  keptAttribute,
  merge,
  primitiveOf,
  scalar,
  shortName,
  pythonText,
  UNKNOWN_PYTHON,
  without,
  type ClassOrFunction,
  type DictValue,
  type StaticPythonValue,
} from './values';

/** How a framework departs from what pydantic makes of a signature. */
export interface SchemaStyle {
  /** Models and enums are written in place rather than under `$defs`. */
  inline?: boolean;
  /** A string in `Annotated` describes the parameter: `maybe` where that cannot be told. */
  annotatedText?: boolean | 'maybe';
  /** What a docstring says of a parameter overrides its `Field`. */
  docstringWins?: boolean;
  /** The type that a parameter without a hint is given. */
  untyped?: string;
}

const SEQUENCES = /^(?:list|List|Sequence|MutableSequence|Iterable|Collection|deque|Deque|conlist)$/;
const SETS = /^(?:set|Set|frozenset|FrozenSet|AbstractSet|MutableSet|conset)$/;
const MAPPINGS = /^(?:dict|Dict|Mapping|MutableMapping|OrderedDict|defaultdict|DefaultDict)$/;
const WRAPPERS = /^(?:Required|NotRequired|ReadOnly|Final|SkipValidation)$/;
const FIELDLESS_BASES = ['BaseModel', 'TypedDict', 'Generic', 'ABC', 'object'];

const unknownSchema = (): DictValue => dict({ type: UNKNOWN_PYTHON }, true);
const headOf = (type: StaticPythonValue): string => shortName(type.kind === 'generic' ? type.base : type) ?? '';

/** The JSON Schema that pydantic gives for types, without the titles that it makes up. */
export class SchemaBuilder {
  private readonly definitions = dict();
  private readonly names = new Map<number, string>();
  private readonly building = new Set<number>();

  constructor(
    private readonly evaluator: PythonEvaluator,
    private readonly style: SchemaStyle = {},
  ) {}

  /** A whole schema, with the definitions that it refers to. */
  finish(schema: DictValue): DictValue {
    const $defs = this.definitions.entries.size > 0 ? this.definitions : undefined;
    return { ...merge(schema, dict({ $defs })), origin: schema.origin };
  }

  object(members: PythonMember[], open: boolean, config: DictValue = dict()): DictValue {
    const properties = dict({}, open);
    const required = list([], open);
    for (const member of members) {
      const key = tokenOfNode(member.name, member.scope.source);
      const { name, schema, isRequired } = this.property(member, config);
      if (name === undefined) properties.open = true;
      else properties.entries.set(name, { key, value: schema });
      if (isRequired === undefined || (isRequired && name === undefined)) required.open = true;
      else if (isRequired && name !== undefined) required.items.push(scalar(name, { value: key }));
    }
    return dict({
      type: 'object',
      properties,
      required: required.items.length > 0 || required.open ? required : undefined,
    });
  }

  /** A type with the wrappers around it taken off, and what its `Annotated` adds. */
  unwrap(
    written: StaticPythonValue,
    scope: PythonScope,
  ): { type: StaticPythonValue; metadata: StaticPythonValue[]; wrappers: string[] } {
    const result = { type: written, metadata: [] as StaticPythonValue[], wrappers: [] as string[] };
    for (let depth = 0; depth < 10; depth++) {
      const { type } = result;
      if (pythonText(type) !== undefined) result.type = this.evaluator.forwardReference(type, scope);
      else if (type.kind === 'generic' && (headOf(type) === 'Annotated' || WRAPPERS.test(headOf(type)))) {
        result.type = type.items[0] ?? UNKNOWN_PYTHON;
        result.metadata.unshift(...type.items.slice(1));
        result.wrappers.push(headOf(type));
      } else break;
    }
    return result;
  }

  /** The fields of a model, dataclass or TypedDict, or the values of an enum. */
  classSchema(type: ClassOrFunction): DictValue {
    const { evaluator } = this;
    const origin = { value: tokenOfNode(field(type.node, 'name') ?? type.node, type.scope.source) };
    const description = evaluator.docstringOf(type);
    const values = enumMembers(evaluator, type);
    if (values) return { ...merge(choices([...values.values()], origin), dict({ description })), origin };
    const lineage = lineageOf(evaluator, type);
    const isTypedDict = descendsFrom(lineage, 'TypedDict');
    const isDataclass = isDecorated(type.node, 'dataclass');
    const isCustom = lineage.classes.some((each) =>
      [...evaluator.scopeOf(each).bindings.keys()].some((name) => name.startsWith('__get_pydantic')),
    );
    if (isCustom || (!isTypedDict && !isDataclass && !descendsFrom(lineage, 'BaseModel'))) return unknownSchema();
    const config = configOf(evaluator, lineage);
    const open =
      lineage.classes.some(({ node }) => node.hasError) ||
      lineage.bases.some((base) => !descendsFrom({ classes: [], bases: [base] }, ...FIELDLESS_BASES));
    const extra = pythonText(keptAttribute(config, 'extra'));
    const additionalProperties = extra === 'forbid' || extra === 'allow' ? extra === 'allow' : undefined;
    const schema = merge(
      this.object(fieldsOf(evaluator, lineage, config), open, config),
      dict({ description, additionalProperties }),
      keywordsOf(config, 'json_schema_extra'),
    );
    return { ...schema, origin };
  }

  private property(
    member: PythonMember,
    config: DictValue,
  ): { name?: string; schema: DictValue; isRequired?: boolean } {
    const { evaluator } = this;
    const { scope, node } = member;
    const written = member.type && evaluator.evaluate(member.type, scope);
    const { type, metadata, wrappers } = this.unwrap(written ?? external(this.style.untyped ?? 'Any'), scope);
    const preset = member.default && (node.hasError ? UNKNOWN_PYTHON : evaluator.evaluate(member.default, scope));
    const notes = preset && isField(preset) ? [...metadata, preset] : metadata;
    const options = merge(
      ...notes.map(constraintsOf),
      dict({ default: preset && !isField(preset) ? preset : undefined }),
    );
    const given = keptAttribute(options, 'default');
    const fallback = shortName(given) === 'Ellipsis' ? undefined : given;
    const annotation =
      this.style.annotatedText && scope.kind !== 'class'
        ? metadata.find((note) => pythonText(note) !== undefined)
        : undefined;
    const text = annotation && this.style.annotatedText === 'maybe' ? UNKNOWN_PYTHON : annotation;
    const schema = merge(
      this.constrained(this.schemaOf(type, scope), merge(dict({ description: text ?? member.description }), options)),
      dict({
        description: this.style.docstringWins && scope.kind !== 'class' ? member.description : undefined,
        default:
          fallback && !isWrittenIn(member, fallback)
            ? { ...fallback, origin: { value: tokenOfNode(member.default ?? node, scope.source) } }
            : fallback,
      }),
    );
    // A default that cannot be read may be a `Field`.
    const mayBeField =
      preset !== undefined &&
      !isField(preset) &&
      !['scalar', 'list', 'dict'].includes(preset.kind) &&
      /field/i.test(member.default?.text ?? '');
    schema.open ||= mayBeField || node.hasError;
    if (schema.open && !schema.entries.has('description')) schema.entries.set('description', { value: UNKNOWN_PYTHON });
    schema.origin = {
      value: tokenOfNode(node, scope.source),
      add: schema.open ? undefined : pythonDescriber(evaluator, member, notes),
    };
    const isOptional =
      fallback !== undefined ||
      options.entries.has('default_factory') ||
      wrappers.includes('NotRequired') ||
      (member.optional === true && !wrappers.includes('Required'));
    return {
      name: aliasOf(member.name.text, options, config),
      schema,
      isRequired:
        mayBeField ||
        (!isOptional && (node.hasError || notes.some((note) => isField(note) && constraintsOf(note).open)))
          ? undefined
          : !isOptional,
    };
  }

  /** Applies the arguments of a `Field`. The bounds of an optional value go to the branch that is not null. */
  private constrained(schema: DictValue, options: DictValue): DictValue {
    const branches = keptAttribute(schema, 'anyOf');
    const [first, second, third] = branches?.kind === 'list' ? branches.items : [];
    const isNullable =
      first?.kind === 'dict' && second && !third && pythonText(keptAttribute(second, 'type')) === 'null';
    const bounds = (target: DictValue): DictValue => {
      const unit =
        { array: 'Items', object: 'Properties' }[pythonText(keptAttribute(target, 'type')) ?? ''] ?? 'Length';
      const names = {
        gt: 'exclusiveMinimum',
        ge: 'minimum',
        lt: 'exclusiveMaximum',
        le: 'maximum',
        multiple_of: 'multipleOf',
        min_length: `min${unit}`,
        max_length: `max${unit}`,
        min_items: 'minItems',
        max_items: 'maxItems',
        pattern: 'pattern',
      };
      return { ...merge(target, renamed(options, names)), origin: target.origin };
    };
    const bounded = isNullable
      ? merge(schema, dict({ anyOf: { ...list([bounds(first), second]), origin: branches?.origin } }))
      : bounds(schema);
    const notes = renamed(options, {
      description: 'description',
      title: 'title',
      examples: 'examples',
      deprecated: 'deprecated',
    });
    const result = merge(bounded, notes, keywordsOf(options, 'json_schema_extra'));
    return { ...result, open: result.open === true || options.open === true, origin: schema.origin };
  }

  schemaOf(written: StaticPythonValue, scope: PythonScope): DictValue {
    const { type, metadata } = this.unwrap(written, scope);
    const schema = this.evaluator.bounded(unknownSchema(), () => this.plainSchema(type, scope));
    const origin = type.origin && { value: type.origin.value };
    const named = schema.entries.get('type')?.value;
    if (named && !named.origin) schema.entries.set('type', { value: { ...named, origin } });
    schema.origin ??= origin;
    return metadata.length > 0 ? this.constrained(schema, merge(...metadata.map(constraintsOf))) : schema;
  }

  private plainSchema(type: StaticPythonValue, scope: PythonScope): DictValue {
    if (primitiveOf(type) === null) return dict({ type: 'null' });
    if (type.kind === 'class') return this.reference(type);
    if (type.kind === 'call') {
      const name = shortName(type.callee) ?? '';
      const base = /^con(?:str|int|float)$/.test(name) ? SCALAR_TYPES.get(name.slice(3)) : undefined;
      if (base) return this.constrained(dict(base), type.keywords);
      if (!/^con(?:list|set)$/.test(name)) return unknownSchema();
      return this.constrained(
        this.plainSchema({ kind: 'generic', base: type.callee, items: type.positional.items }, scope),
        type.keywords,
      );
    }
    const base = type.kind === 'generic' ? type.base : type;
    // `Set` or `date` from elsewhere is not the type that we know by that name.
    if (
      base.kind !== 'external' ||
      !/^(?:(?:typing|typing_extensions|collections|pydantic|pydantic_core|datetime|uuid|pathlib|decimal|ipaddress|builtins)\.|\w+$)/.test(
        base.name,
      )
    )
      return unknownSchema();
    const name = headOf(type);
    const items = type.kind === 'generic' ? type.items : [];
    const of = (item: StaticPythonValue | undefined): DictValue => (item ? this.schemaOf(item, scope) : dict());
    if (name === 'Any' || name === 'object') return dict();
    if (name === 'Union' || name === 'Optional')
      return union([...items, ...(name === 'Optional' ? [scalar(null)] : [])].map(of));
    if (name === 'Literal') {
      const flat = (item: StaticPythonValue): StaticPythonValue[] =>
        item.kind === 'list' && !item.open
          ? item.items
          : item.kind === 'generic' && headOf(item) === 'Literal'
            ? item.items.flatMap(flat)
            : [item];
      const values = items.flatMap(flat);
      const schema = choices(values, type.origin);
      return values.length === 1 ? merge(without(schema, 'enum'), dict({ const: values[0] })) : schema;
    }
    if (SEQUENCES.test(name) || SETS.test(name))
      return dict({ type: 'array', items: of(items[0]), uniqueItems: SETS.test(name) || undefined });
    if (/^[tT]uple$/.test(name)) {
      if (items.length === 0 || shortName(items[1]) === 'Ellipsis') return dict({ type: 'array', items: of(items[0]) });
      return dict({ type: 'array', prefixItems: list(items.map(of)), minItems: items.length, maxItems: items.length });
    }
    if (MAPPINGS.test(name)) {
      const values = of(items[1]);
      return dict({ type: 'object', additionalProperties: values.entries.size > 0 ? values : true });
    }
    if (name === 'Decimal') return union([dict({ type: 'number' }), dict({ type: 'string' })]);
    const known = FORMATS.has(name) ? { type: 'string', format: FORMATS.get(name) } : SCALAR_TYPES.get(name);
    return known ? dict(known) : unknownSchema();
  }

  private reference(type: ClassOrFunction): DictValue {
    const { id } = type.node;
    const isRecursive = this.building.has(id);
    if (!this.names.has(id) && !isRecursive) {
      this.building.add(id);
      const schema = this.classSchema(type);
      this.building.delete(id);
      if (keptAttribute(schema, 'type') === UNKNOWN_PYTHON && schema.open) return schema;
      if (this.style.inline && !this.names.has(id)) return schema;
      this.definitions.entries.set(this.nameOf(type), { key: schema.origin?.value, value: schema });
    }
    return dict({ $ref: `#/$defs/${this.nameOf(type)}` });
  }

  private nameOf({ node }: ClassOrFunction): string {
    let name = this.names.get(node.id);
    if (name !== undefined) return name;
    name = field(node, 'name')?.text ?? '';
    while ([...this.names.values()].includes(name)) name += '_';
    this.names.set(node.id, name);
    return name;
  }
}

/** What `Model.model_json_schema()` returns. */
export function modelSchema(
  evaluator: PythonEvaluator,
  type: StaticPythonValue,
  style?: SchemaStyle,
): StaticPythonValue {
  if (type.kind !== 'class') return UNKNOWN_PYTHON;
  const builder = new SchemaBuilder(evaluator, style);
  const schema = builder.classSchema(type);
  return schema.entries.has('properties') ? builder.finish(schema) : UNKNOWN_PYTHON;
}

function renamed(options: DictValue, names: Record<string, string>): DictValue {
  const result = dict();
  for (const [from, to] of Object.entries(names)) {
    const entry = options.entries.get(from);
    if (entry && primitiveOf(entry.value) !== null) result.entries.set(to, entry);
  }
  return result;
}

function choices(values: StaticPythonValue[], origin: Origin | undefined): DictValue {
  const types = new Set(
    values.map((value) =>
      value.kind !== 'scalar' ? undefined : Number.isInteger(value.value) ? 'integer' : jsonType(value.value),
    ),
  );
  const [only] = types;
  const distinct = values.filter(
    (value, index) =>
      value.kind !== 'scalar' || values.findIndex((other) => primitiveOf(other) === value.value) === index,
  );
  return dict({
    type: types.has(undefined) ? UNKNOWN_PYTHON : types.size === 1 ? only : undefined,
    enum: { ...list(distinct), origin: origin && { value: origin.value } },
  });
}

function union(options: DictValue[]): DictValue {
  const flat = options.flatMap((option) => {
    const nested = option.entries.size === 1 ? keptAttribute(option, 'anyOf') : undefined;
    return nested?.kind === 'list' ? nested.items : [option];
  });
  const bareType = (option: StaticPythonValue): string | undefined =>
    option.kind === 'dict' && option.entries.size === 1 ? pythonText(keptAttribute(option, 'type')) : undefined;
  const distinct = flat.filter(
    (option, index) => !bareType(option) || flat.findIndex((other) => bareType(other) === bareType(option)) === index,
  );
  const sorted = distinct.toSorted((a, b) => Number(bareType(a) === 'null') - Number(bareType(b) === 'null'));
  const [only] = sorted;
  return sorted.length === 1 && only?.kind === 'dict' ? only : dict({ anyOf: list(sorted) });
}
