import { code } from '../../../../base/text';
import { evidenceOf } from '../../evidence';
import { serverEvidence } from '../../live/evidence';
import { summarizeLive } from '../../live/summary';
import type { Run } from '../../record';
import type { Section } from '../section';
import { given, quotedName, sentenceOf } from '../text';

/** Apart from a run's view, since each reader adds its own next steps: the panel buttons, and the CLI commands. */
export function fixFirst(run: Run): Section {
  const ofServer = serverEvidence(summarizeLive(run)).filter(
    ({ kind }) => kind === 'refused' || kind === 'hidden-error',
  );
  return {
    id: 'fix-first',
    title: 'Fix first',
    items: [...evidenceOf(run), ...ofServer].map(
      ({ tool, parameter, kind, text, advice, onDrafts, filter, blames }) => ({
        text: [
          tool === undefined || text.includes(code(tool)) ? '' : ['In ', quotedName(tool), ', '],
          sentenceOf(`${text}.`),
        ],
        details: given(
          advice.includes('`') ? sentenceOf(advice) : advice,
          onDrafts && 'This rests on drafted cases that nobody has accepted.',
        ),
        filter,
        ...(tool !== undefined &&
          !blames && {
            cause: {
              tool,
              parameter: parameter?.replaceAll('/*', '/0'),
              needsRename: kind === 'unknown-tool',
              ...(filter.served && { isUnmeasured: true }),
            },
          }),
      }),
    ),
  };
}
