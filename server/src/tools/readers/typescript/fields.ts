import { toPointer, valueAt, type Json, type JsonObject, type Path } from '../../../base/json';
import type { ExtractedTool, Origin } from '../code/extraction';
import { propertyAdder, setter, tokenOfSite } from './edits';
import type { ToolInCode } from './shapes';
import { isAbsent, UNDEFINED, type ObjectMember, type ObjectValue, type StaticJsValue } from './values';
import { jsonSchemaOf } from './schemas/schema';

const MAX_DEPTH = 40;
const MAX_VALUES = 20_000;

/** Spells a definition out as JSON, noting where each value is written and which are not known. */
export function toExtractedTool({ envelope, whole, fields, output, add }: ToolInCode): ExtractedTool {
  const writer = new Writer();
  const json = writer.members(fields, []);
  writer.origins.set('', { value: tokenOfSite(add?.site ?? whole), add: add?.adder });
  if (output?.key) {
    const site = output.written ?? output.key;
    const value = { ...tokenOfSite(site), offset: site.node.startIndex, length: site.node.text.length };
    // It is given only where all of it is known, so that it never makes a definition partial.
    const outputWriter = new Writer();
    const { outputSchema } = outputWriter.members(
      { ...fields, open: false, members: new Map([['outputSchema', output]]) },
      [],
    );
    if (outputSchema && valueAt(outputSchema, ['type']) === 'object' && outputWriter.unknown.length === 0)
      json.outputSchema = outputSchema;
    writer.origins.set('/outputSchema', { key: tokenOfSite(output.key), value });
  }
  return { envelope, whole: tokenOfSite(whole), fields: json, origins: writer.origins, unknown: writer.unknown };
}

class Writer {
  readonly origins = new Map<string, Origin>();
  readonly unknown: string[] = [];
  /** The schemas being written, by where they are made, since a schema may contain itself. */
  private readonly enclosing: (number | undefined)[] = [];
  private count = 0;

  members({ members, open }: ObjectValue, path: Path): JsonObject {
    const isParameters = path.at(-1) === 'properties';
    const entries = [...members].flatMap(([key, member]): [string, Json][] => {
      if (member.maybe) this.unknown.push(toPointer([...path, key]));
      const value = member.maybe ? UNDEFINED : member.value();
      if (isAbsent(value)) return [];
      // A parameter whose schema is unknown still has its name.
      const json = this.write(value, [...path, key], member);
      if (json === undefined) return isParameters ? [[key, {}]] : [];
      return [[key, json]];
    });
    if (open || (isParameters && [...members.values()].some(({ maybe }) => maybe)))
      this.unknown.push(toPointer([...path, '*']));
    return Object.fromEntries(entries);
  }

  private write(value: StaticJsValue, path: Path, member?: ObjectMember): Json | undefined {
    this.place(value, path, member);
    const json = path.length > MAX_DEPTH || ++this.count > MAX_VALUES ? undefined : this.jsonOf(value, path);
    if (json === undefined) this.unknown.push(toPointer(path));
    return json;
  }

  private jsonOf(value: StaticJsValue, path: Path): Json | undefined {
    switch (value.kind) {
      case 'primitive':
        return value.value;
      case 'object':
        return this.members(value, path);
      case 'schema': {
        const id = value.schema.members.get('properties')?.value().site?.node.id;
        if (id !== undefined && this.enclosing.filter((other) => other === id).length > 1) return undefined;
        this.enclosing.push(id);
        const json = this.members(jsonSchemaOf(value), path);
        this.enclosing.pop();
        return json;
      }
      case 'array': {
        const known = value.items.filter(({ kind }) => ['primitive', 'object', 'array', 'schema'].includes(kind));
        const isPartial = value.open || known.length < value.items.length;
        // Part of `required` is still true. Part of an enum or a union would forbid what is allowed.
        if (isPartial && path.at(-1) !== 'required') return undefined;
        if (isPartial) this.unknown.push(toPointer(path));
        return known.map((item, index) => this.write(item, [...path, index]) ?? null);
      }
      default:
        return undefined;
    }
  }

  private place(value: StaticJsValue, path: Path, member: ObjectMember | undefined): void {
    // A shared schema is described where it is used, which leaves its other uses alone.
    const site =
      (value.kind === 'schema' ? (member?.written ?? value.site) : (value.site ?? member?.written)) ?? member?.key;
    if (!site) return;
    const origin: Origin = { value: tokenOfSite(site), key: member?.key && tokenOfSite(member.key) };
    if (value.kind === 'primitive' && site === value.site && !path.includes('required')) origin.set = setter(site);
    // What a helper returns is written once for all of its callers.
    const isOwn = site === value.site && member?.written?.node.type !== 'call_expression';
    if (value.kind === 'object' && isOwn && path.at(-1) !== 'properties') origin.add = propertyAdder(site);
    if (value.kind === 'schema' && path.length > 1)
      origin.add = value.dialect?.library.describer?.(site, value.dialect.release);
    this.origins.set(toPointer(path), origin);
  }
}
