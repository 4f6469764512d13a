import { groupBy } from '../../../../base/collections';
import { figure, plural } from '../../../../base/text';
import { disputedCaseIds } from '../../disputed';
import type { Controls, MistakeKind } from '../../../verdicts/controls';
import type { RunReport } from '../../run-report';
import { caseScores, isAsWritten, schemaCaseIds } from '../../scores';
import { changesOf, fewestPairs } from '../../statistics/change';
import { judgedOn } from '../../verdicts';
import type { Item, Section } from '../section';
import { given, quotedName, sentenceOf } from '../text';
import { percent } from '../wording';

const MAX_PRINTED = 3;
const MAX_MISSED = 4;
const NEARLY_NONE = 0.15;

const TIGHTENING: Record<MistakeKind, string> = {
  nothing: 'replace `also: [[]]` with `answers`',
  sibling: 'name the harmless look-ups in `via`',
  value: 'list each value under `args`, with a matcher that refuses nonsense',
  flag: 'name the harmless arguments in `free`',
  crossed: 'give paired lists in order, with the other order under `also`',
  step: 'check its `before` and `confirm`',
  call: 'name the harmless look-ups in `via`',
};

function looseCase({ case: id, missed: all, kinds }: Controls['loosest'][number]): Item {
  const missed = [...new Set(all)];
  const more = missed.length > MAX_MISSED ? `; and ${figure(missed.length - MAX_MISSED)} more` : '';
  return {
    text: [quotedName(id), ' passes with ', sentenceOf(`${missed.slice(0, MAX_MISSED).join('; ')}${more}.`)],
    details: [sentenceOf(`To tighten it, ${kinds.map((kind) => TIGHTENING[kind]).join('; ')}.`)],
  };
}

/** How well the cases would tell a wrong call from a right one. It says nothing of the model. */
export function controls({ header }: RunReport): Section[] {
  if (!header.controls) return [];
  const { planted, caught, freed, unplayed, loose, loosest } = header.controls;
  const share = planted > 0 ? ` (${percent(caught / planted)})` : '';
  return [
    {
      title: 'Controls',
      about: 'Each case was played with one mistake at a time, and with no model.',
      lines: given(
        `The cases catch ${figure(caught)} of ${plural(planted, 'planted mistake')}${share}.`,
        loose > 0 && `${plural(loose, 'case')} let some through. The loosest:`,
      ),
      items: loosest.map(looseCase),
      limit: MAX_PRINTED,
      notes: given(
        freed > 0 && `Not planted, since a case declares them free: ${plural(freed, 'flag')}.`,
        unplayed > 0 && `No passing call was found for ${plural(unplayed, 'case')}, whose values went untested.`,
      ),
    },
  ];
}

/** Asks the comparison's own test whether a fix that mended every failure would come out better. */
export function noRoomForGain({ header, trials, complete, isRunning }: RunReport): Section[] {
  if (!complete || isRunning === true || header.shard || !header.controls) return [];
  const leftOut = new Set([...schemaCaseIds(header), ...disputedCaseIds({ header, trials })]);
  const counted = trials.filter((trial) => !leftOut.has(trial.case));
  const noCall = new Set(header.cases.filter(({ expect }) => expect.length === 0).map(({ id }) => id));
  const groups = [
    ...groupBy(caseScores(counted.filter(isAsWritten)), ([id]) => noCall.has(id)).values(),
    [...caseScores(judgedOn('outcome', counted))],
  ].map((scores) => scores.map(([, before]) => ({ before, after: [1] })));
  const all = groups.flat();
  const failing = all.filter(({ before }) => before < 1).length;
  const needed = fewestPairs(1);
  // A run of a few cases, or one that mostly fails, lacks cases and not hard ones.
  if (all.length < needed || failing * 2 > all.length) return [];
  if (failing > 0 && changesOf(groups).some((change) => change?.outcome === 'better')) return [];
  const cause = failing / all.length <= NEARLY_NONE ? 'The model passes nearly everything' : 'Too few cases fail';
  return [
    {
      title: 'These cases can show no gain',
      lines: [
        `${cause}: ${figure(all.length - failing)} of ${plural(all.length, 'case')} pass. No fix could come out better, since that takes ${needed} or more mended cases of one kind.`,
      ],
      notes: ['They can still show a loss. To test a fix, add more or harder cases, or run a weaker model.'],
    },
  ];
}
