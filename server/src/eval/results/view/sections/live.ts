import { figure, plural } from '../../../../base/text';
import { expectedNote, faultText, filterOfFault, SERVER_ADVICE } from '../../live/evidence';
import { HOST_LIMIT, type ServerFaultKind } from '../../live/faults';
import type { FaultGroup, LiveSummary, ServedTool } from '../../live/summary';
import type { RunReport } from '../../run-report';
import { counted, factCell, nameCell, sampleCell } from '../cells';
import type { Item, Row, Section } from '../section';
import { given, namesOf, quote, quotedName, sentenceOf, type StyledText, type Text } from '../text';
import { duration, percent } from '../wording';

const MAX_ROWS = 20;
const MAX_GROUPS = 10;

const TITLES: Record<Exclude<ServerFaultKind, 'large-result'>, string> = {
  refused: 'Calls that the server refused',
  'hidden-error': 'Errors sent as a success',
  'output-schema': 'Results that break outputSchema',
};

/** For a report's heading. */
export function liveLines({ mode, sent, notSent, byEffect }: LiveSummary): Text[] {
  return given(
    `Live (${mode}): ${plural(sent, 'call')} went to the server.`,
    notSent.length > 0 && ['Judged and never sent: ', namesOf(notSent), '.'],
    byEffect.trials > 0 && [
      {
        text: `${figure(byEffect.trials)} of ${plural(byEffect.outOf, 'passed trial')}`,
        filter: { status: 'passed', byEffect: true },
      },
      ' passed by effect: other arguments gave the expected result.',
    ],
  );
}

/** A table has the words in its head. */
const fact = (text: string, long: string): StyledText => ({ text, long: long.replace('#', text) });

function rowOf({ name, calls, refused, tokens, latencyMs }: ServedTool): Row {
  return {
    filter: { status: 'any', served: { tool: name } },
    cells: [
      nameCell('tool', quotedName(name)),
      sampleCell('calls', counted(calls, 'call')),
      factCell('refused', refused > 0 && fact(figure(refused), '# refused')),
      factCell('results', tokens && { text: figure(tokens.n), long: refused > 0 ? plural(tokens.n, 'result') : '' }),
      factCell('median tokens', tokens && fact(figure(tokens.median), 'median # tokens')),
      factCell('largest', tokens && fact(figure(tokens.max), 'largest #')),
      factCell('over limit', tokens && tokens.overLimit > 0 && fact(figure(tokens.overLimit), '# over the limit')),
      factCell('median time', fact(duration(latencyMs.median), 'median #')),
      factCell('p95', fact(duration(latencyMs.p95), 'p95 #')),
    ],
  };
}

function itemOf(group: FaultGroup): Item {
  const { tool, parameter, args, recovery } = group;
  const note = expectedNote(group);
  return {
    text: sentenceOf(`${faultText(group)}.`),
    details: given(
      ['Sent: ', quote(JSON.stringify(args).slice(0, 300))],
      note && sentenceOf(note),
      recovery.rate !== null &&
        `The model recovered after ${percent(recovery.rate)} of ${plural(recovery.n, 'call')} with a further reply.`,
    ),
    filter: filterOfFault(group),
    cause: { tool, parameter: parameter?.replaceAll('/*', '/0'), needsRename: false, isUnmeasured: true },
  };
}

export function serverResults({ live }: RunReport): Section[] {
  if (!live) return [];
  const { host, tokens } = HOST_LIMIT;
  return [
    {
      title: 'The server’s results',
      about: 'Each distinct call of a case counts once. The server’s side changes no rate and no gate.',
      rows: live.served.map(rowOf),
      limit: MAX_ROWS,
      notes: given(
        live.faults.some(({ kind }) => kind === 'large-result') &&
          `${host} takes at most ${figure(tokens)} tokens of a result by default. ${SERVER_ADVICE['large-result']}`,
      ),
    },
  ];
}

export function serverFaults({ live }: RunReport): Section[] {
  return (Object.keys(TITLES) as (keyof typeof TITLES)[]).flatMap((kind): Section | [] => {
    const items = (live?.faults ?? []).filter((group) => group.kind === kind).map(itemOf);
    if (items.length === 0) return [];
    return { id: 'server', title: TITLES[kind], items, limit: MAX_GROUPS, notes: [sentenceOf(SERVER_ADVICE[kind])] };
  });
}
