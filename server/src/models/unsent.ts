import { ownOutputSchema, type NativeFields, type ToolDefinition } from '../tools/definition';

const FIELDS = {
  input_examples: '`input_examples`',
  defer_loading: '`defer_loading`',
  cache_control: '`cache_control`',
  allowed_callers: '`allowed_callers`',
  output_schema: 'output schemas',
  namespace: 'namespaces',
} satisfies Partial<Record<keyof NativeFields, string>>;

type Field = keyof typeof FIELDS;

function isUsed({ native }: ToolDefinition, field: Field): boolean {
  return Boolean(field === 'output_schema' ? ownOutputSchema(native) : native?.[field]);
}

/** What a reply's `forced` says of the native fields that these tools have, and that `route` does not send. */
export function unsentFields(tools: readonly ToolDefinition[], route: string, sent: readonly Field[] = []): string[] {
  const own = tools.filter(({ native }) => native);
  // One sentence for each, so that trials which offer different tools are counted under the same ones.
  return (Object.keys(FIELDS) as Field[])
    .filter((field) => !sent.includes(field) && own.some((tool) => isUsed(tool, field)))
    .map((field) => `${route} cannot take ${FIELDS[field]}, so the tools were sent without.`);
}
