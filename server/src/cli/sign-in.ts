import type { Browser } from '../tools/mcp/account';
import { tell } from './output';

/** The user opens the page, so nothing is sent to a browser that they did not choose. */
export const terminalBrowser: Browser = {
  offer({ server, callback }) {
    if (!process.stdin.isTTY || !process.stderr.isTTY) throw new Error('there is no terminal');
    tell(`The MCP server \`${server}\` needs a sign-in. Open this page in a browser on this machine:`);
    return callback;
  },
  open: tell,
};
