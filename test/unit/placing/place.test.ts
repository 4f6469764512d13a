import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { SourceFile } from '../../../server/src/base/syntax/source';
import { editTool } from '../../../server/src/tools/editing/edit';
import { locate } from '../../../server/src/tools/locate';
import { listingOf, listingUri } from '../../../server/src/tools/mcp/listing';
import { placeTools } from '../../../server/src/tools/placing/place';
import { piecesOf } from '../../../server/src/tools/placing/scanner';
import { isOwnSource } from '../../../server/src/tools/search/own-files';

const ABOUT = 'Look up the next high tide at a harbour.';
const tool = (name, description, properties) => ({ name, description, inputSchema: { type: 'object', properties } });
const HARBOUR = { type: 'string', description: 'Name of the harbour.' };
const FIND = tool('find_tide', ABOUT, { harbour: HARBOUR, max_days: { type: 'integer' } });
const BOOK = tool('book_berth', 'Reserve a berth for one night.', { harbour: HARBOUR, max_days: { type: 'integer' } });
const PATHS = {
  name: ['name'],
  about: ['description'],
  harbour: ['parameters', 'properties', 'harbour'],
  said: ['parameters', 'properties', 'harbour', 'description'],
  days: ['parameters', 'properties', 'max_days'],
};

/** A mark such as «name» stands before the place of that part of `find_tide`. A part without one stays on the list. */
function check(marked: Record<string, string>, listed: object[] = [FIND, BOOK], lineBreak = '\n') {
  const wanted = Object.fromEntries(Object.keys(PATHS).map((part) => [part, 'list']));
  const sources = Object.entries(marked).map(([path, written]) => {
    const text = written.replaceAll('\n', lineBreak);
    const clean = (part: string) => part.replace(/«\w+»/g, '');
    for (const { 1: part, index } of text.matchAll(/«(\w+)»/g))
      wanted[part] = `/${path}@${clean(text.slice(0, index)).length}`;
    return new SourceFile(`/${path}`, clean(text));
  });
  const [placed] = placeTools(listingOf(listingUri('port'), { tools: listed as never }).tools, sources);
  const places = Object.entries(PATHS).map(([part, path]) => {
    const { source, span } = locate(placed, path, 'value');
    return [part, sources.includes(source) ? `${source.path}@${span.offset}` : 'list'];
  });
  expect(Object.fromEntries(places)).toEqual(wanted);
  return placed;
}

const STYLES: Record<string, Record<string, string>> = {
  'Go options, after a sibling with the same parameters': {
    'main.go': `func main() {
	s.AddTool(mcp.NewTool("book_berth",
		mcp.WithDescription("Reserve a berth for one night."),
		mcp.WithString("harbour", mcp.Description("Name of the harbour.")),
		mcp.WithNumber("max_days"),
	), book)
	tide := mcp.NewTool(«name»"find_tide",
		mcp.WithDescription(«about»"Look up the next " +
			"high tide at a harbour."),
		mcp.WithString(«harbour»"harbour", mcp.Required(), mcp.Description(«said»\`Name of the harbour.\`)),
		mcp.WithNumber(«days»"max_days"),
	)
	log.Print('"', "find_tide")
}`,
  },
  'Go struct tags in another file, by way of the handler': {
    'main.go': `func main() {
	mcp.AddTool(server, &mcp.Tool{Name: «name»"find_tide", Description: «about»"${ABOUT}"}, findTide)
	mcp.AddTool(server, &mcp.Tool{Name: "book_berth", Description: "Reserve a berth for one night."}, book)
}
func book(ctx context.Context, args BookArgs) {}
func findTide(ctx context.Context, args TideArgs) Tide {
	return lookup(args.Harbour, args.MaxDays)
}`,
    'types.go': `type BookArgs struct {
	Harbour string \`json:"harbour" jsonschema:"Name of the harbour."\`
	Days    int    \`json:"max_days"\`
}
type Tide struct {
	Days int \`json:"max_days"\`
}
type TideArgs struct {
	Port string \`json:«harbour»"harbour" jsonschema:"required,description=«said»Name of the harbour."\`
	Days int    \`json:«days»"max_days,omitempty"\`
}`,
  },
  'Go constants, a format and a list of structs': {
    'names.go': `const (
	tideName = «name»"find_tide"
	harbourHelp = «said»"Name of the harbour."
)`,
    'tools.go': `var all = []mcp.Tool{
	{
		Name: "book_berth",
		Description: "Reserve a berth for one night.",
		Properties: props{"harbour": {Description: harbourHelp}, "max_days": {}},
	},
	{
		Name: tideName,
		Description: fmt.Sprintf(«about»"Look up the next high tide at %s.", where),
		Required: []string{"max_days"},
		Properties: props{«harbour»"harbour": {Description: harbourHelp}, «days»"max_days": {}},
	},
}`,
  },
  'C# attributes': {
    'TideTools.cs': `[McpServerToolType]
public static class TideTools
{
    [McpServerTool(Name = «name»"find_tide"), Description(«about»"${ABOUT}")]
    public static string FindTide([Description(«said»"Name of the harbour.")] string «harbour»harbour) => "";
}`,
  },
  'C# methods that give the name, with verbatim and raw strings': {
    'Tools.cs': `class Tools
{
    [McpServerTool, Description("Reserve a berth for one night.")]
    public string BookBerth([Description("Name of the harbour.")] string harbour, int maxDays) => @"C:\\";

    [McpServerTool]
    [Description(«about»"""
        Look up the next high tide
        at a harbour.
        """)]
    public async Task<string> «name»FindTideAsync(
        [Description(«said»@"Name of the ""harbour"".")] string «harbour»harbour,
        int? «days»maxDays = null)
    {
        return await api.FindTide(harbour, maxDays);
    }
}`,
  },
  'Java annotations': {
    'Tides.java': `class Tides {
  @Tool(description = «about»"Look up the next high tide "
      + "at a h\\u0061rbour.")
  public String «name»findTide(@ToolParam(description = «said»"Name of the harbour.") String «harbour»harbour, int «days»maxDays) {
    return service.findTide(harbour);
  }
}`,
  },
  'Java with a schema in a string': {
    'Main.java': `class Main {
  void main() {
    String schema = """
      {"type": "object", "properties": {
        «harbour»"harbour": {"type": "string", "description": «said»"Name of the harbour."},
        «days»"max_days": {"type": "integer"}}}
      """;
    var tide = new McpSchema.Tool(«name»"find_tide", «about»"${ABOUT}", schema);
  }
}`,
  },
  'Rust doc comments, beside lifetimes and tests': {
    'main.rs': `pub struct TideRequest<'a> {
    /// «said»Name of the harbour.
    pub «harbour»harbour: &'a str,
    pub «days»max_days: Option<u32>,
}
impl Port {
    /// «about»Look up the next high tide
    /// at a harbour.
    #[tool]
    async fn «name»find_tide(&self, Parameters(request): Parameters<TideRequest>) -> String {
        let max_days: u32 = 1;
        query(Query { max_days: days }, r#"a " b"#)
    }
}
#[cfg(test)]
mod tests {
    fn copy() { Tool::new("find_tide", "${ABOUT}") }
}`,
  },
  'Python that no reader knows': {
    'port.py': `@registry.expose
def «name»find_tide(«harbour»harbour, «days»max_days: int = 1):
    """«about»Look up the next high tide at a harbour.

    Args:
        harbour: «said»Name of the harbour.
    """
`,
  },
  'TypeScript that no reader knows': {
    'port.ts': `expose(«name»'find_tide', {
  help: «about»\`Look up the next high tide at \${where}.\`,
  takes: { «harbour»harbour: field.text(«said»'Name of the harbour.'), «days»maxDays: field.whole() },
});`,
  },
};

describe.each(['\n', '\r\n'])('with lines that end in %j', (lineBreak) => {
  test.each(Object.keys(STYLES))('%s', (style) => void check(STYLES[style], [FIND, BOOK], lineBreak));
});

describe('stays on the list', () => {
  const definition = `var a = mcp.Tool{Name: "find_tide", Description: "${ABOUT}"}\n`;

  test('a tool that is defined twice', () => void check({ 'a.go': definition, 'b.go': definition }));

  test('a tool that is only called, dispatched or registered by name', () =>
    void check({
      'client.go': `func run() {
	session.CallTool(ctx, &mcp.CallToolParams{Name: "find_tide", Arguments: args{"harbour": "Brest"}})
	server.AddTool("find_tide", handle)
	switch name {
	case "find_tide":
		FindTide(harbour)
	}
}`,
    }));

  test('a parameter that only the handler or another tool names, and a description that has changed', () =>
    void check({
      'main.go': `func add() {
	s.AddTool(mcp.NewTool(«name»"find_tide", mcp.WithDescription("Say when the water is high.")), func(r Request) {
		lookup(r.GetString("harbour"), r.Params["max_days"])
	})
	s.AddTool(mcp.NewTool("book_berth", mcp.WithDescription("Reserve a berth for one night."), mcp.WithNumber("max_days")))
}`,
    }));
});

test('a tool that was found is not edited', () => {
  expect(editTool(check(STYLES['C# attributes']), [{ set: ['description'], value: 'New.' }])).toBeUndefined();
});

test('tests, snapshots and copies are not the place', () => {
  const own = [
    'main.go',
    'src/Latest.cs',
    'tools/test/run.go',
    'src/build/tools.rs',
    'pkg/evals/tools.go',
    'target/a.ts',
  ];
  const others = ['a_test.go', 'src/test/A.java', 'App.Tests/A.cs', 'TideTests.cs', 'vendor/a.go', 'target/a.rs'];
  const all = [
    ...own,
    ...others,
    '__snapshots__/a.ts',
    'a.spec.ts',
    'test_a.py',
    'app/src/test/A.java',
    'evals/a.py',
    'tools.json',
  ];
  expect(all.filter((path) => isOwnSource('/port', `/port/${path}`))).toEqual(own);
});

test('any text is scanned into pieces that are in order and within it, and can be searched', () => {
  const signs = [...'"\'`\\/*#@$(){}[]+=:, \n', '"""', 'r#"', '//', 'json:"', 'find_tide', 'Tool', ABOUT, '\\u{FFFFF}'];
  const texts = fc.array(fc.constantFrom(...signs), { maxLength: 40 }).map((parts) => parts.join(''));
  const { tools } = listingOf(listingUri('port'), { tools: [FIND] });
  const property = fc.property(texts, fc.constantFrom('go', 'cs', 'java', 'rs', 'py', 'ts'), (text, extension) => {
    const source = new SourceFile(`/a.${extension}`, text);
    const offsets = piecesOf(source).map(({ offset }) => offset);
    expect(offsets).toEqual(offsets.toSorted((a, b) => a - b));
    expect(piecesOf(source).filter((piece, at) => piece.index !== at || piece.offset >= text.length)).toEqual([]);
    expect(placeTools(tools, [source])[0].spec).toBe(tools[0].spec);
  });
  fc.assert(property, { seed: 17, numRuns: 500 });
});
