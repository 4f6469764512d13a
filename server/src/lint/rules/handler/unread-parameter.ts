import { code } from '../../../base/text';
import { groupBy } from '../../../base/collections';
import { at, type Rule } from '../../rule';
import { describedIn, handledIn, withHandler, WRAPPER_SIGN, type Described } from './handled';

/** Parameters that are there for the model to write, or for whoever watches the call. */
const FOR_THE_RECORD =
  /^_|^(?:thoughts?|thinking|reason(?:ing)?|rationale|explanation|justification|intent|purpose|dummy|unused|placeholder|random_?string|noop)$/i;
const OWNED_UP =
  /\b(?:unused|ignored|not (?:\w+ )?(?:used|implemented|supported)|no effect|deprecated|reserved|dummy|compatib|future use|no-op)/i;
/** A caption for the call, which the host shows and the handler has no use for. */
const CAPTION =
  /\b(?:what|why) (?:this|the) (?:\w+ ){0,2}(?:does|do|is doing|tries|is for|is needed)\b|\b(?:shown|displayed) (?:to the user|in the ui)\b|\bfor (?:display|the ui|logging)\b/i;

function isMeantSo({ name, text, facets }: Described): boolean {
  return (
    FOR_THE_RECORD.test(name) ||
    OWNED_UP.test(text) ||
    CAPTION.test(text) ||
    facets.some((facet) => facet.deprecated === true || 'const' in facet) ||
    // With one possible value, there is no choice to ignore.
    (facets.flatMap((facet) => facet.enum ?? []).length === 1 &&
      facets.every((facet) => facet.enum !== undefined || (facet.type ?? 'null') === 'null'))
  );
}

export const unreadParameter: Rule = {
  id: 'unread-parameter',
  severity: 'warning',
  summary: 'A parameter that the handler never reads.',
  *checkToolset(tools) {
    const all = handledIn(tools).flatMap((handled) => handled[1].unread.map((unread) => ({ handled, unread })));
    for (const [key, same] of groupBy(all, ({ unread }) => unread.key)) {
      for (const { handled, unread } of same.length < WRAPPER_SIGN ? same : []) {
        const parameter = describedIn(handled[0].spec).get(key);
        if (!parameter || isMeantSo(parameter)) continue;
        yield withHandler(handled, unread, 'The handler', (where) => ({
          path: at(parameter.node),
          part: 'key',
          message: `The handler (${where}) never reads ${code(key)}, so a model that sets it is ignored without knowing. Use it or remove it.`,
        }));
      }
    }
  },
};
