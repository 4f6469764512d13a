import { attribute } from './attributes';
import { ownValue } from './bindings';
import { asDict } from './builtins';
import type { Lineage } from './classes';
import type { PythonEvaluator } from './evaluate';
import { field } from './nodes';
import {
  dict,
  keptAttribute,
  merge,
  primitiveOf,
  shortName,
  pythonText,
  UNKNOWN_PYTHON,
  type DictValue,
  type PythonPrimitive,
  type StaticPythonValue,
} from './values';

export const SCALAR_TYPES = new Map(
  Object.entries<Record<string, PythonPrimitive>>({
    str: { type: 'string' },
    int: { type: 'integer' },
    float: { type: 'number' },
    bool: { type: 'boolean' },
    StrictStr: { type: 'string' },
    StrictInt: { type: 'integer' },
    StrictFloat: { type: 'number' },
    StrictBool: { type: 'boolean' },
    PositiveInt: { type: 'integer', exclusiveMinimum: 0 },
    NegativeInt: { type: 'integer', exclusiveMaximum: 0 },
    NonNegativeInt: { type: 'integer', minimum: 0 },
    PositiveFloat: { type: 'number', exclusiveMinimum: 0 },
    NonNegativeFloat: { type: 'number', minimum: 0 },
    AnyUrl: { type: 'string', format: 'uri', minLength: 1 },
    AnyHttpUrl: { type: 'string', format: 'uri', minLength: 1 },
    HttpUrl: { type: 'string', format: 'uri', minLength: 1, maxLength: 2083 },
    SecretStr: { type: 'string', format: 'password', writeOnly: true },
  }),
);

/** The types that are sent as strings of a format. */
export const FORMATS = new Map(
  Object.entries({
    datetime: 'date-time',
    AwareDatetime: 'date-time',
    date: 'date',
    time: 'time',
    timedelta: 'duration',
    bytes: 'binary',
    UUID: 'uuid',
    UUID4: 'uuid4',
    Path: 'path',
    EmailStr: 'email',
    IPv4Address: 'ipv4',
    IPv6Address: 'ipv6',
  }),
);

/** The markers of `annotated_types`, by the argument of `Field` that says the same. */
const MARKERS = new Map(
  Object.entries({
    Gt: 'gt',
    Ge: 'ge',
    Lt: 'lt',
    Le: 'le',
    MinLen: 'min_length',
    MaxLen: 'max_length',
    MultipleOf: 'multiple_of',
  }),
);

/** pydantic's `Field`, or `field` of a dataclass. */
export const isField = (value: StaticPythonValue): boolean =>
  value.kind === 'call' && /^[Ff]ield$/.test(shortName(value.callee) ?? '');

/** What a `Field` or another note in `Annotated` says, as arguments of `Field`. Open if it cannot be read. */
export function constraintsOf(note: StaticPythonValue): DictValue {
  if (note.kind === 'scalar' || note.kind === 'dict' || note.kind === 'list') return dict();
  if (note.kind !== 'call') return dict({}, true);
  const name = shortName(note.callee) ?? '';
  const [first] = note.positional.items;
  if (isField(note)) return merge(dict({ default: first }, note.positional.open), note.keywords);
  if (name === 'StringConstraints' || name === 'Interval') return note.keywords;
  const marker = MARKERS.get(name);
  return marker ? dict({ [marker]: first }) : dict({}, !/(?:Validator|Serializer|^Strict)$/.test(name));
}

/** The dict under a name, such as `json_schema_extra`. */
export function keywordsOf(options: DictValue, name: string): DictValue {
  const value = keptAttribute(options, name);
  return value && primitiveOf(value) !== null ? asDict(value) : dict();
}

/** A model's settings, from `model_config`, an inner `Config` class and the keywords after its bases. */
export function configOf(evaluator: PythonEvaluator, { classes }: Lineage): DictValue {
  return merge(
    ...classes.flatMap((each) => {
      const scope = evaluator.scopeOf(each);
      const config = ownValue(evaluator, 'model_config', scope);
      const inner = ownValue(evaluator, 'Config', scope);
      const names = inner?.kind === 'class' ? [...evaluator.scopeOf(inner).bindings.keys()] : [];
      return [
        dict(Object.fromEntries(names.map((name) => [name, attribute(evaluator, inner ?? UNKNOWN_PYTHON, name)]))),
        config?.kind === 'call' ? config.keywords : config ? asDict(config) : dict(),
        evaluator.argumentsOf(field(each.node, 'superclasses'), each.scope).keywords,
      ];
    }),
  );
}

/** The name that a field has in the schema. Undefined if it cannot be told. */
export function aliasOf(name: string, options: DictValue, config: DictValue): string | undefined {
  const alias = keptAttribute(options, 'validation_alias') ?? keptAttribute(options, 'alias');
  if (alias?.kind === 'call' && shortName(alias.callee) === 'AliasChoices')
    return pythonText(alias.positional.items[0]);
  if (alias && primitiveOf(alias) !== null) return pythonText(alias);
  const generator = keptAttribute(config, 'alias_generator');
  if (!generator || primitiveOf(generator) === null) return name;
  const camel = name.replaceAll(/(?<=[^_])_([^_])/g, (_, letter: string) => letter.toUpperCase());
  if (shortName(generator) === 'to_camel') return camel;
  return shortName(generator) === 'to_pascal' ? camel.charAt(0).toUpperCase() + camel.slice(1) : undefined;
}
