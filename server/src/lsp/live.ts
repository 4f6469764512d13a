import { isDeepStrictEqual } from 'node:util';
import { InputError } from '../base/errors';
import type { JobOptions } from '../eval/jobs/job';
import { callableTools } from '../eval/jobs/live';
import type { Subject } from '../eval/jobs/subject';
import type { LiveConsent, LiveMode, Selection } from '../protocol';
import { selectedServer } from '../service/selection';
import type { Workspace } from '../service/workspace';
import { withAccount, type SignInHost } from '../tools/mcp/account';

/** In the editor, a live job's definitions are those that its server listed. */
export function callableIn(subject: Subject, mode: LiveMode): string[] {
  return callableTools(
    subject,
    mode,
    subject.toolset.tools.map(({ spec }) => spec),
  );
}

/** The way to a job's server, if what would be started and called is still what the user agreed to. */
export function agreedLive(
  workspace: Workspace,
  selection: Selection,
  subject: Subject,
  { mode, uri, shown, tools, inputs }: LiveConsent,
  signIn: SignInHost,
): JobOptions['live'] {
  const { uri: selected, declared } = selectedServer(workspace, selection);
  const refusal = (what: string): InputError =>
    new InputError(`${what} changed since you agreed to live calls, so nothing was called. Try again.`);
  if (selected !== uri || declared.written !== shown) throw refusal("The server's declaration has");
  if (!isDeepStrictEqual(new Set(callableIn(subject, mode)), new Set(tools)))
    throw refusal('The tools that may be called have');
  return { mode, tools, server: withAccount(declared.resolve(process.env, inputs), process.env, signIn) };
}
