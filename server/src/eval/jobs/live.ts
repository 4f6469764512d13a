import { InputError, unlessInputError } from '../../base/errors';
import { isSecretName, valuesNamed } from '../../base/secrets';
import { code, listOf } from '../../base/text';
import { CONFIG_FILE } from '../../config/project';
import { hasReadOnlyHint } from '../../tools/side-effects/declared';
import { configuredRisks } from '../../tools/side-effects/irreversible';
import type { ToolSpec } from '../../tools/toolset';
import type { LiveMode, LiveServer } from '../conversation/live';
import type { Explorer } from '../exploring';
import { callableAmong, type Permission } from '../runner/live/callable';
import type { McpLiveServer } from '../runner/live/server';
import { tellerOf } from './events';
import type { JobOptions } from './job';
import { budgetOf } from './models';
import type { Subject } from './subject';

type Tools = Pick<Subject, 'toolset' | 'project'>;

function permissionOf({ toolset, project }: Tools, mode: LiveMode, agreed?: readonly string[]): Permission {
  const among = toolset.tools.map(({ spec }) => spec.name).filter((name) => agreed?.includes(name) ?? true);
  return { mode, risks: configuredRisks(toolset, project), among };
}

/** What a job could call on a server with this listing. It starts nothing. */
export function callableTools(subject: Tools, mode: LiveMode, listed: readonly ToolSpec[]): string[] {
  return [...callableAmong(listed, permissionOf(subject, mode)).keys()];
}

/** A job's live server. It is started on first use and once, which calls nothing. */
export class JobServer {
  private started?: Promise<McpLiveServer>;
  private announced?: Promise<LiveServer>;

  constructor(private readonly options: JobOptions) {}

  /** Undefined unless the user has asked for calls. */
  async for(subject: Tools): Promise<LiveServer | undefined> {
    const { live } = this.options;
    return live && (await (this.announced ??= this.start(subject, live)));
  }

  /** What drafts on the server's data, if the user has asked for calls. It starts the server for reads alone, so a job with trials asks `for` it first. */
  async explorerFor(subject: Subject): Promise<Explorer | undefined> {
    const { live } = this.options;
    if (!live) return undefined;
    const listed = subject.toolset.tools.map(({ spec }) => spec);
    const declared = callableAmong(listed, permissionOf(subject, 'read', live.tools));
    const server =
      declared.size > 0 ? await (this.announced ??= this.start(subject, { ...live, mode: 'read' })) : undefined;
    const reads = subject.tools.filter(({ name }) => declared.has(name) && server?.tools.includes(name));
    return new (await import('../exploring')).Explorer(server, reads, tellerOf(this.options));
  }

  async close(): Promise<void> {
    await (await this.started?.catch(() => undefined))?.close();
  }

  private async start(subject: Tools, { mode, server, tools }: NonNullable<JobOptions['live']>): Promise<LiveServer> {
    const { options } = this;
    const { signal, dryRun } = options;
    const { McpLiveServer } = await import('../runner/live/server');
    const { shownAddress } = await import('../../tools/mcp/failure');
    const [env, tell, { timeout }] = [process.env, tellerOf(options), budgetOf(options)];
    const permission = permissionOf(subject, mode, tools);
    this.started = McpLiveServer.start(
      { ...server, secrets: [...(server.secrets ?? []), ...modelSecrets(options)] },
      { ...permission, env, signal, tell, timeoutMs: timeout && timeout * 1000 },
    );
    const live = await this.started;
    const name = `the MCP server \`${shownAddress(server, env)}\``;
    const declare = (tool: string): string =>
      `add ${JSON.stringify({ toolsets: { [subject.toolset.name]: { risks: { [tool]: 'read' } } } })} to ${CONFIG_FILE}`;
    if (live.tools.length === 0) {
      throw new InputError(
        mode === 'all'
          ? `None of these tools is listed by ${name}, so none could be called.`
          : `No tool of ${name} is declared read-only, so none could be called. Give a tool that only reads the annotation \`readOnlyHint: true\`, or ${declare('TOOL')}.`,
      );
    }
    const reach = mode === 'all' ? 'writes included' : 'read-only';
    // In full, since this is the user's one check.
    const called = live.tools.map(code).join(', ');
    tell(
      dryRun
        ? `Live, ${reach}: a dry run calls nothing. Without it, ${name} could get calls of ${called}.`
        : `Live, ${reach}: ${name} may get calls of ${called}. Their results go to the model and into saved files.`,
    );
    const doubted = live.listed.flatMap((spec) =>
      hasReadOnlyHint(spec) &&
      permission.among.includes(spec.name) &&
      !live.tools.includes(spec.name) &&
      !permission.risks.has(spec.name)
        ? spec.name
        : [],
    );
    if (doubted[0] !== undefined) {
      tell(
        `Not called, since the rest of the definition contradicts \`readOnlyHint\`: ${listOf(doubted.map(code))}. If such a tool only reads, ${declare(doubted[0])}.`,
      );
    }
    return live;
  }
}

/** The keys that the job's models were given by other ways than the environment. */
function modelSecrets({ agents, drafter }: JobOptions): string[] {
  const choices = [...(unlessInputError(() => agents?.()) ?? []), unlessInputError(() => drafter?.())];
  return choices.flatMap((choice) =>
    [...valuesNamed(choice?.headers ?? {}, isSecretName), choice?.apiKey ?? []].flat(),
  );
}
