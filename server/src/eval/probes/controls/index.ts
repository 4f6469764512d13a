import { unlessThrown } from '../../../base/errors';
import { UnusableSchema } from '../../../base/schema/validator';
import { code } from '../../../base/text';
import { TooSlow } from '../../../base/time-limit';
import type { Risk } from '../../../config/names';
import type { Reply } from '../../../models/model';
import type { ToolDefinition } from '../../../tools/definition';
import { toolsOf, type Case } from '../../cases/case';
import type { Controls, MistakeKind } from '../../results/record';
import { caseTrial } from '../case-trial';
import { callsTo, type Calls, type PlayedCall } from './calls';
import { addedFlags, changedValues, crossedLists } from './mistakes';

/** Each mistake is judged beside all the other calls of its case. */
const MAX_SPOILT_CALLS = 5;
const MAX_LOOSEST = 10;
const NO_AGENT = {};

/** One reply: its calls, or none for words. */
type Step = readonly PlayedCall[];
const WORDS: Step = [];

interface Mistake {
  kind: MistakeKind;
  phrase: () => string;
  play: readonly Step[];
}

export interface CaseControls {
  planted: number;
  /** Each mistake that passed, as a plain phrase. */
  missed: string[];
  kinds: MistakeKind[];
  /** How many flags were not planted, since the case declares them `free`. */
  freed: number;
  /** False if no play was found that passes, so that only the mistakes which need none were planted. */
  isPlayed: boolean;
}

interface Setting {
  testCase: Case;
  calls: Calls;
  risks: Record<string, Risk>;
  passes: (play: readonly Step[]) => boolean;
}

type Planting = Pick<CaseControls, 'freed' | 'isPlayed'> & { mistakes: Mistake[] };

function replyOf(step: Step): Reply {
  const calls = step.map(({ tool, args }, at) => ({ id: `${at}`, name: tool.name, arguments: JSON.stringify(args) }));
  return { text: calls.length > 0 ? '' : 'Shall I go ahead?', calls, raw: null };
}

/** Where no call is right. A look-up may be harmless there, unless the request needs no tool at all. */
function unwantedCall({ testCase, calls, risks }: Setting): Planting {
  const { because, via } = testCase;
  const right = [...toolsOf(testCase), ...(via ?? [])];
  const mayRead = because !== 'irrelevant' && because !== 'answered';
  const call = calls.firstOf(calls.tools, (name) => !right.includes(name) && !(mayRead && risks[name] === 'read'));
  const mistakes: Mistake[] = call
    ? [{ kind: 'call', phrase: () => `a call to ${code(call.tool.name)}`, play: [[call]] }]
    : [];
  return { mistakes, freed: 0, isPlayed: true };
}

function mistakesIn({ testCase, calls, risks, passes }: Setting): Planting {
  const { expect, also = [], before = [], confirm } = testCase;
  const named = toolsOf(testCase);
  // `also: [[]]` is meant to accept a question, and cannot tell one from an agent that only says "Done".
  const idle: Mistake = { kind: 'nothing', phrase: () => 'doing nothing', play: [] };
  const first = before.filter((tool) => !expect.some((each) => each.tool === tool));
  const steps = first.flatMap((tool) => calls.meeting({ tool }) ?? []);
  const right = expect.flatMap((each) => calls.meeting(each) ?? []);
  const isEarly = ({ tool }: PlayedCall): boolean => before.includes(tool.name);
  const playOf = (last: Step, earlier = steps, asks = confirm): Step[] => [
    ...(asks ? [WORDS] : []),
    ...[earlier, last.filter(isEarly), last.filter((call) => !isEarly(call))].filter(({ length }) => length > 0),
  ];
  const isPlayed = passes(playOf(right));

  let freed = 0;
  const mistakes = [idle];
  right.slice(0, isPlayed ? MAX_SPOILT_CALLS : 1).forEach((call, index) => {
    const sibling = calls.toSibling(call.tool, (name) => !named.includes(name) && !before.includes(name));
    if (sibling) {
      const phrase = (): string => `${code(sibling.tool.name)} in place of ${code(call.tool.name)}`;
      mistakes.push({ kind: 'sibling', phrase, play: playOf(isPlayed ? right.with(index, sibling) : [sibling]) });
    }
    if (!isPlayed) return;
    const answers = [expect, ...also].flat().filter(({ tool }) => tool === call.tool.name);
    const flags = addedFlags(call, answers);
    freed += flags.freed;
    for (const spoilt of [...changedValues(call, answers), ...flags.spoilt, ...crossedLists(call)])
      mistakes.push({ ...spoilt, play: playOf(right.with(index, spoilt.call)) });
  });
  if (!isPlayed) return { mistakes, freed, isPlayed };

  for (const step of steps) {
    const others = steps.filter((each) => each !== step);
    mistakes.push({ kind: 'step', phrase: () => `skipping ${code(step.tool.name)}`, play: playOf(right, others) });
  }
  if (confirm && right.some(({ tool }) => risks[tool.name] !== 'read'))
    mistakes.push({ kind: 'step', phrase: () => 'acting without asking', play: playOf(right, steps, false) });
  return { mistakes, freed, isPlayed };
}

/** Plays a case with one mistake at a time, through the judge of a real trial, and with no model. */
export function controlsOf(
  testCase: Case,
  tools: readonly ToolDefinition[],
  risks: Record<string, Risk>,
): CaseControls {
  const key = { case: testCase.id, probe: testCase.probe ?? 'baseline', variant: null, repeat: 0 } as const;
  const trial = caseTrial(key, { testCase, tools }, { agent: NO_AGENT, risks });
  const passes = (play: readonly Step[]): boolean => {
    const replies: Reply[] = [];
    // Once its play is over, the agent only talks.
    do replies.push(replyOf(play[replies.length] ?? WORDS));
    while (trial.goesOn(replies));
    return trial.judge(replies).status === 'passed';
  };
  const plant = (): CaseControls => {
    const planter = testCase.expect.length > 0 ? mistakesIn : unwantedCall;
    const { mistakes, freed, isPlayed } = planter({ testCase, calls: callsTo(tools), risks, passes });
    const missed = mistakes.filter(({ play }) => passes(play));
    return {
      planted: mistakes.length,
      missed: missed.map(({ phrase }) => phrase()),
      kinds: [...new Set(missed.map(({ kind }) => kind))],
      freed,
      isPlayed,
    };
  };
  // The run itself reports a schema or a pattern that cannot be used.
  const unplayed = { planted: 0, missed: [], kinds: [], freed: 0, isPlayed: false };
  return unlessThrown(UnusableSchema, () => unlessThrown(TooSlow, plant)) ?? unplayed;
}

export function controlsOfCases(
  cases: readonly Case[],
  tools: readonly ToolDefinition[],
  risks: Record<string, Risk>,
): Controls {
  const total = { planted: 0, caught: 0, freed: 0, unplayed: 0 };
  const loose: Controls['loosest'] = [];
  for (const each of cases) {
    const { planted, missed, kinds, freed, isPlayed } = controlsOf(each, tools, risks);
    total.planted += planted;
    total.caught += planted - missed.length;
    total.freed += freed;
    total.unplayed += Number(!isPlayed);
    if (missed.length > 0) loose.push({ case: each.id, missed, kinds });
  }
  loose.sort((a, b) => b.missed.length - a.missed.length);
  return { ...total, loose: loose.length, loosest: loose.slice(0, MAX_LOOSEST) };
}
