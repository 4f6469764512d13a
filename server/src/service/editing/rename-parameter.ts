import { InputError } from '../../base/errors';
import { fromPointer, isObject, toPointer, type JsonObject } from '../../base/json';
import { code } from '../../base/text';
import { inFirstItem } from '../../eval/cases/free';
import { parseJson } from '../../base/syntax/json';
import type { SourceFile } from '../../base/syntax/source';
import { memberOf, membersOf, type SyntaxNode } from '../../base/syntax/tree';
import {
  argumentFacets,
  declares,
  facetsOf,
  memberFacets,
  propertyNames,
  resolveRef,
  walkSchema,
  type SchemaNode,
} from '../../base/schema/schema';
import type { Tool } from '../../tools/toolset';
import { argumentKeys, isPointer, type CallSite, type Facets } from './calls';
import type { Name } from './mentions';
import { itemsAt, nodeAt } from './nodes';
import { renameInDescriptions } from './descriptions';
import { facetsAround, memberIn, schemaOf } from './reference';
import type { Respelling } from './respelling';

const KEYED_BY_NAME = ['properties', 'dependentRequired', 'dependentSchemas', 'dependencies'];
const OUTPUT_KEYS = ['outputSchema', 'output_schema', 'response', 'responseJsonSchema', 'response_json_schema'];

/** The rename of one parameter of one tool. */
export class ParameterRename {
  private readonly schema: JsonObject;
  private readonly nodes: SchemaNode[];
  /** The schemas that speak of the object that has the parameter. */
  private readonly owners: Set<JsonObject>;

  constructor(
    readonly tool: Tool,
    parameter: SchemaNode,
    private readonly respelling: Respelling,
  ) {
    this.schema = schemaOf(tool);
    this.nodes = walkSchema(this.schema);
    const groups = this.nodes.map((node) => facetsAround(this.schema, node).map(({ schema }) => schema));
    this.owners = new Set(groups.filter((group) => group.some((schema) => schema === parameter.parent?.schema)).flat());
    if ([...this.owners].some((owner) => declares(owner, respelling.to))) {
      throw new InputError(`${code(tool.spec.name)} already has a parameter ${code(respelling.to)} there.`);
    }
  }

  /** In its own tool, and in what the other tools that are `offered` with it say of it. */
  inTools(offered: readonly Tool[]): void {
    const name = { ...this.asMentioned(), tools: new Set(offered.map(({ spec }) => spec.name)) };
    this.inTool(name);
    for (const sibling of offered.filter((each) => each !== this.tool))
      renameInDescriptions(this.respelling, sibling, {
        ...name,
        isInSibling: true,
        isShadowed: this.isShadowed(this.nodes[0]),
      });
  }

  private inTool(name: Name): void {
    const { tool, respelling } = this;
    const { source } = tool.list;
    const describe = (text: SyntaxNode | undefined, scope: SchemaNode | undefined): void =>
      respelling.prose(source, text, { ...name, isShadowed: this.isShadowed(scope) });

    describe(memberIn(tool, ['description'])?.value, this.nodes[0]);
    for (const example of itemsAt(memberIn(tool, ['input_examples'])?.value)) this.inArguments(source, example);
    for (const node of this.nodes) {
      const written = memberIn(tool, ['parameters', ...node.path])?.value;
      describe(nodeAt(written, 'description'), node);
      if (this.owners.has(node.schema)) this.inOwner(written);
      this.inRef(nodeAt(written, '$ref'));
      const samples = [
        ...['default', 'const', 'example'].map((keyword) => nodeAt(written, keyword)),
        ...['examples', 'enum'].flatMap((keyword) => itemsAt(written, keyword)),
      ];
      for (const key of samples.flatMap((sample) => this.keysIn(sample, facetsOf(this.schema, node))))
        respelling.token(source, key);
    }
  }

  inCall(source: SourceFile, { args, free, pointer }: CallSite): void {
    this.inArguments(source, args);
    if (this.isOwner(argumentFacets(this.schema, [])))
      for (const name of itemsAt(free)) this.respelling.token(source, name);
    for (const each of [pointer, ...itemsAt(free)]) this.inPointer(source, each);
  }

  private inPointer(source: SourceFile, pointer: SyntaxNode | undefined): void {
    if (!isPointer(pointer)) return;
    const steps = fromPointer(pointer.value);
    const offsets = steps.flatMap((step, index) => {
      const outer = steps.slice(0, index);
      const isIt = step === this.respelling.from && this.isOwner(argumentFacets(this.schema, inFirstItem(outer)));
      return isIt ? toPointer(outer).length + 1 : [];
    });
    this.respelling.inside(source, pointer, offsets);
  }

  private isOwner(facets: Facets): boolean {
    return facets.some(({ schema }) => this.owners.has(schema));
  }

  /** In the arguments of a call: values, or JSON in a string. */
  private inArguments(source: SourceFile, args: SyntaxNode | undefined): void {
    const facets = argumentFacets(this.schema, []);
    if (typeof args?.value === 'string') {
      const offsets = this.keysIn(parseJson(args.value).root, facets).map((key) => key.offset + 1);
      this.respelling.inside(source, args, offsets);
    } else for (const key of this.keysIn(args, facets)) this.respelling.token(source, key);
  }

  private keysIn(value: SyntaxNode | undefined, facets: Facets): SyntaxNode[] {
    return argumentKeys(this.schema, facets, value)
      .filter(({ key, owner }) => key.value === this.respelling.from && this.isOwner(owner))
      .map(({ key }) => key);
  }

  private inOwner(written: SyntaxNode | undefined): void {
    const maps = KEYED_BY_NAME.map((keyword) => nodeAt(written, keyword));
    const tokens = [
      ...maps.map((map) => memberOf(map, this.respelling.from)?.key),
      ...maps.flatMap(membersOf).flatMap(({ value }) => itemsAt(value)),
      ...['required', 'propertyOrdering'].flatMap((keyword) => itemsAt(written, keyword)),
      nodeAt(written, 'discriminator', 'propertyName'),
    ];
    for (const token of tokens) this.respelling.token(this.tool.list.source, token);
  }

  /** A `$ref` such as `#/properties/address` goes through the name. */
  private inRef(ref: SyntaxNode | undefined): void {
    if (typeof ref?.value !== 'string' || !resolveRef(this.schema, ref.value)) return;
    const pointer = `${ref.value}/`;
    const { from } = this.respelling;
    const offsets = this.nodes
      .filter(({ schema }) => this.owners.has(schema))
      .map(({ path }) => `#${toPointer(path)}/properties/`)
      .filter((prefix) => pointer.startsWith(`${prefix}${from}/`))
      .map((prefix) => prefix.length);
    this.respelling.inside(this.tool.list.source, ref, offsets);
  }

  private asMentioned(): Name {
    const { schema, owners, respelling } = this;
    const holdsIt = (node: SchemaNode): boolean => {
      const facets = facetsOf(schema, node);
      return [...facets, ...memberFacets(schema, facets, 0)].some((facet) => owners.has(facet.schema));
    };
    const own = memberFacets(
      schema,
      this.nodes.filter((node) => owners.has(node.schema)),
      respelling.from,
    );
    return {
      kind: 'parameter',
      text: respelling.from,
      tool: this.tool.spec.name,
      isAlsoOutput: OUTPUT_KEYS.map((key) => this.tool.spec.fields[key]).some(
        (output) => isObject(output) && walkSchema(output).some((node) => node.name === respelling.from),
      ),
      parents: this.nodes.filter(holdsIt).map((node) => node.name ?? this.tool.spec.name),
      children: [...own, ...memberFacets(schema, own, 0)].flatMap((facet) => propertyNames(facet.schema)),
    };
  }

  /** Of several parameters with one name, a description means the nearest. */
  private isShadowed(scope: SchemaNode | undefined): boolean {
    const { from } = this.respelling;
    for (let node = scope; node; node = node.parent) {
      const nearest = facetsOf(this.schema, node).find(({ schema }) => declares(schema, from));
      if (nearest) return !this.owners.has(nearest.schema);
    }
    return this.nodes.some(({ schema }) => declares(schema, from) && !this.owners.has(schema));
  }
}
