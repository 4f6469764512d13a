/** A server in Go, and what it lists. `depth` has no description, which is a finding. */
export const TIDES_GO = `package port

import (
	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

var FindTide = mcp.Tool{
	Name:        "find_tide",
	Description: "Look up the next high tide at a harbour.",
	InputSchema: &jsonschema.Schema{
		Type: "object",
		Properties: map[string]*jsonschema.Schema{
			"harbour": {Type: "string", Description: "Name of the harbour."},
			"depth":   {Type: "integer"},
		},
		Required: []string{"harbour"},
	},
}
`;

export const TIDES = [
  {
    name: 'find_tide',
    description: 'Look up the next high tide at a harbour.',
    inputSchema: {
      type: 'object',
      properties: { harbour: { type: 'string', description: 'Name of the harbour.' }, depth: { type: 'integer' } },
      required: ['harbour'],
    },
  },
];

export const TIDE_CASES = {
  version: 1,
  cases: [
    {
      id: 'three',
      user: 'When is the tide at Brest three metres deep?',
      expect: [{ tool: 'find_tide', args: { harbour: 'Brest', depth: 3 } }],
    },
  ],
};

export const lineOf = (source: string, text: string) => source.slice(0, source.indexOf(text)).split('\n').length;
