import { asText, valueAt, type Json } from '../base/json';
import { figure, plural } from '../base/text';
import type { Candidate, Improvement } from '../eval/results/improvement';
import { CASE_GROUPS } from '../eval/results/compare';
import { tableCell } from '../eval/results/view/cells';
import type { Section } from '../eval/results/view/section';
import { quotedName, quote, sentenceOf, type Text } from '../eval/results/view/text';
import { describeChange, explainComparison, percent, verdictSpan } from '../eval/results/view/wording';

/** Whole, since it is what the user is asked to accept. */
const shown = (value: Json): Text => quote(asText(value), Infinity);

function diffOf({ description, parameters }: Improvement['original'], { edits }: Candidate): Text[] {
  return edits.flatMap(({ set, value }): Text[] => {
    const before = valueAt({ description, parameters }, set);
    return [
      [quotedName(set.join('.')), ':'],
      ...(before === undefined ? [] : [[{ text: '  - ', style: 'red' } as const, shown(before)]]),
      [{ text: '  + ', style: 'green' }, shown(value)],
    ];
  });
}

function evidenceOf({ comparison, caveat, tokens }: Candidate): Text[] {
  return [
    ...(caveat === undefined ? [] : [sentenceOf(caveat)]),
    ...CASE_GROUPS.flatMap((group) => {
      const change = comparison[group];
      if (!change) return [];
      return group === comparison.change?.on && caveat === undefined
        ? explainComparison(change, null, group)
        : describeChange(change, group);
    }),
    `The definition goes from about ${figure(tokens.before)} to ${plural(tokens.after, 'token')}.`,
  ];
}

export function improvementSections({ tool, model, original, cases, candidates, notes = [] }: Improvement): Section[] {
  const tried = `${plural(candidates.length, 'edit')}, tried beside the original on ${plural(cases, 'fresh case')}.`;
  return [
    {
      title: [quotedName(tool), ' on ', quotedName(model)],
      major: true,
      lines: candidates.length > 0 ? [`${tried} The cases are model-written, and nobody has reviewed them.`] : [],
      notes: notes.map(sentenceOf),
    },
    ...candidates.map((candidate, index): Section => ({
      title: `Edit ${index + 1}`,
      verdict: verdictSpan(candidate.outcome),
      lines: [
        ...(candidate.reason ? [['Reason given: ', quote(candidate.reason)]] : []),
        ...diffOf(original, candidate),
        ...evidenceOf(candidate),
      ],
      rows: candidate.tools.map(({ name, n, before, after }) => ({
        cells: [
          tableCell('tool', quotedName(name)),
          tableCell('cases', figure(n)),
          tableCell('before', percent(before)),
          tableCell('after', percent(after)),
        ],
      })),
      notes: candidate.unwritable === undefined ? [] : [sentenceOf(candidate.unwritable)],
    })),
  ];
}
