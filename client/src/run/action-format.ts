import * as z from 'zod/mini';
import type { PanelAction, PanelState } from '../../../media/src/messages';
import type { Json } from '../../../server/src/base/json';
import type { ProbeId } from '../../../server/src/config/probes';

const REMEDIES = ['setKey', 'selectModel', 'usePromptMode'] as const;

const text = z.string();
const texts = z.array(text);
const about = z.optional(z.enum(['try', 'improve']));
const calls = z.array(z.object({ tool: text, args: z.optional(z.record(text, z.custom<Json>())) }));
/** The server holds the rest of a message to the format of a case file. */
const message = z.looseObject({ role: z.enum(['system', 'developer', 'user', 'assistant', 'tool']) });

const caseEdit = z.discriminatedUnion('type', [
  z.object({ type: z.literal('accept'), case: text }),
  z.object({ type: z.literal('also'), case: text, calls }),
  z.object({ type: z.literal('via'), case: text, tools: texts }),
  z.object({ type: z.literal('add'), user: text, messages: z.optional(z.array(message)), expect: calls }),
]);

const format = z.discriminatedUnion('type', [
  z.object({
    type: z.enum([
      'ready',
      'benchmark',
      'chooseProbes',
      'cancel',
      'openExample',
      'showLog',
      ...REMEDIES,
      'exportHtml',
      'startImprove',
      'retryImprove',
      'improveMore',
      'undoImprove',
      'dismissImprove',
    ]),
  }),
  z.object({ type: z.literal('mend'), remedy: z.enum(REMEDIES) }),
  z.object({ type: z.enum(['runAgain', 'openCases']), about }),
  z.object({ type: z.literal('reveal'), tool: text, parameter: z.optional(text), focus: z.boolean(), about }),
  z.object({ type: z.literal('revealCase'), case: text }),
  z.object({ type: z.literal('rerun'), cases: texts.check(z.minLength(1)), probes: texts }),
  z.object({ type: z.literal('editCase'), edit: caseEdit }),
  z.object({
    type: z.literal('copyCurl'),
    trial: z.object({
      case: text,
      probe: z.custom<ProbeId>((id) => typeof id === 'string'),
      variant: z.nullable(text),
      repeat: z.number(),
    }),
  }),
  z.object({ type: z.literal('try'), user: text }),
  z.object({ type: z.literal('openRun'), file: z.optional(text) }),
  z.object({ type: z.literal('compare'), before: text, after: text }),
  z.object({ type: z.literal('improve'), tool: text }),
  z.object({ type: z.literal('acceptImprove'), candidate: z.int() }),
]);

/** Fails to compile once there is an `Action` that the format lacks. */
type Complete<T> = PanelAction extends T ? T : never;

/** The page shows text from models and other people's files, so nothing that it sends is taken on trust. */
export function parseAction(sent: unknown, { file, history }: PanelState): PanelAction | undefined {
  const action: Complete<z.infer<typeof format>> | undefined = format.safeParse(sent).data;
  const named =
    action?.type === 'compare' ? [action.before, action.after] : action?.type === 'openRun' ? [action.file] : [];
  const isKnown = (path?: string): boolean =>
    path === undefined || path === file || (history ?? []).some((run) => run.file === path);
  return named.every(isKnown) ? action : undefined;
}
