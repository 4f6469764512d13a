/** A small server in each language, with tools over several files and one flaw of each kind that the tests look for. */
export const TYPESCRIPT_SHOP = {
  'package.json': { name: 'shop' },
  'src/fields.ts': `import { z } from 'zod';

export const delivery = {
  hydration: z.number(),
};
`,
  'src/orders.ts': `import { z } from 'zod';
import { delivery } from './fields.js';
import { server } from './server.js';

server.registerTool('get_order', { description: 'Show the items and the total of one purchase.', inputSchema: { order_id: z.string().describe('The order number.') } }, handle);

server.registerTool(
  'bake_loaf',
  {
    description: 'Put a loaf on the list for the next morning.',
    inputSchema: {
      count: z.number().int().describe('How many loaves.'),
      ...delivery,
    },
  },
  handle,
);
`,
  'src/tracking.ts': `import { z } from 'zod';
import { server } from './server.js';

server.registerTool('fetch_order', { description: 'Show the items and the total of one purchase.', inputSchema: { order_id: z.string().describe('The order number.') } }, handle);
`,
};

export const PARTIAL_TOOL = `import { z } from 'zod';
import { blurb, extraFields, note } from 'elsewhere';

server.registerTool('pack_box', { description: blurb, inputSchema: { label: z.string().describe(note), gift: note, ...extraFields } }, handle);
`;

export const PYTHON_SHOP = `from mcp.server.fastmcp import FastMCP

mcp = FastMCP("bakery")


@mcp.tool()
def bake_loaf(
    hydration: float,
) -> str:
    """Put a loaf on the list for the next morning."""
`;
