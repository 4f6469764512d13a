import { code } from '../../../base/text';
import { ModelFault } from '../../../models/fault';
import type { ServerFailure } from '../../../tools/mcp/client';

const MAX_FAILURES_OF_TOOL = 3;
/** Processes or sessions that are lost. `inARow` is with no answer between. */
const MAX_LOSSES = { inARow: 5, inAll: 20 };

const fault = (message: string): ModelFault => new ModelFault('mcp-server', message);

/** Counts a server's failures, tells the first, and says when a tool or the whole server is to be given up. */
export class ServerFaults {
  private readonly ofTool = new Map<string, number>();
  private losses = 0;
  private lossesInARow = 0;
  private last = '';
  private hasTold = false;

  constructor(private readonly tell: (message: string) => void) {}

  /** Throws if the server, or this tool of it, is no longer called. */
  check(tool?: string): void {
    if (this.lossesInARow >= MAX_LOSSES.inARow || this.losses >= MAX_LOSSES.inAll)
      throw fault(`The MCP server failed ${this.losses} times, and is no longer called. Last, it ${this.last}`);
    if (tool !== undefined && (this.ofTool.get(tool) ?? 0) >= MAX_FAILURES_OF_TOOL)
      throw fault(
        `The MCP server failed on ${MAX_FAILURES_OF_TOOL} calls of ${code(tool)} in a row, so that tool is no longer called.`,
      );
  }

  answered(tool: string): void {
    this.ofTool.delete(tool);
    this.lossesInARow = 0;
  }

  lost({ what }: ServerFailure): void {
    this.losses++;
    this.lossesInARow++;
    this.last = what;
  }

  /** The fault of the call's trial. It is saved, and so has neither the server's address nor its output. */
  failed(tool: string, { what, message }: ServerFailure): ModelFault {
    if (!this.hasTold) this.tell(message);
    this.hasTold = true;
    this.ofTool.set(tool, (this.ofTool.get(tool) ?? 0) + 1);
    return fault(`The MCP server ${what}`);
  }
}
