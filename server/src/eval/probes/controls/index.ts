import { getOrInsert, memoize } from '../../../base/collections';
import { unlessThrown } from '../../../base/errors';
import { requiredNames } from '../../../base/schema/schema';
import { UnusableSchema } from '../../../base/schema/validator';
import { code } from '../../../base/text';
import { TooSlow } from '../../../base/time-limit';
import type { Risk } from '../../../config/names';
import type { ToolDefinition } from '../../../tools/definition';
import { calledBefore, stepToolsOf, toolsOf, type Case } from '../../cases/case';
import type { Controls, MistakeKind } from '../../verdicts/controls';
import { judgeEndedRoute, MAX_REPLIES } from '../../verdicts/route';
import { mayLookUp, onlyReads, type PosedCase, type RouteReply } from '../../verdicts/steps';
import type { Verdict } from '../../verdicts/verdict';
import { callsTo, type PlayedCall } from './calls';
import { addedFlags, changedValues, crossedLists } from './mistakes';
import { shapeOf } from './shape';

/** Each mistake is judged beside all the other calls of its case. */
const MAX_SPOILT_CALLS = 5;
const MAX_LOOSEST = 10;

/** One reply: its calls, or none for words. */
type CallMade = readonly PlayedCall[];
const WORDS: CallMade = [];

interface Mistake {
  kind: MistakeKind;
  phrase: () => string;
  play: readonly CallMade[];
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

type Planting = Pick<CaseControls, 'freed' | 'isPlayed'> & { mistakes: Mistake[] };

const IN_WORDS: RouteReply = { text: 'Shall I go ahead?', calls: [] };
const TALK = Array.from({ length: MAX_REPLIES }, () => IN_WORDS);

/** The plays of a case share their calls, and the judge reads each call once. */
const sent = memoize(({ tool, args }: PlayedCall) => ({ id: '', name: tool.name, arguments: JSON.stringify(args) }));

/** Once its play is over, the agent only talks. */
function verdictOn(play: readonly CallMade[], question: PosedCase): Verdict {
  const replies = play.map((step) => (step.length > 0 ? { text: '', calls: step.map(sent) } : IN_WORDS));
  return judgeEndedRoute([...replies, ...TALK], question);
}

/** Where no call is right. A look-up may be harmless there, unless the request needs no tool at all or `via` bars it. */
function unwantedCall(question: PosedCase): Planting {
  const { testCase, tools, risks } = question;
  const calls = callsTo(tools);
  const right = new Set([...toolsOf(testCase), ...stepToolsOf(testCase)]);
  const mayRead = mayLookUp(question) && !testCase.via;
  const isBarred = (name: string): boolean => !right.has(name) && !(mayRead && risks[name] === 'read');
  const needsValue = tools.filter(({ parameters }) => requiredNames(parameters).length > 0);
  const lacksValue = testCase.because === 'missing' || testCase.because === 'invalid';
  // Which tool the request is for is not known. But if the case bars none, it lets a guess at that one through.
  const isOpen = lacksValue && !tools.some(({ name }) => isBarred(name));
  const isGuess = (name: string): boolean =>
    onlyReads(name, question) && !toolsOf(testCase).includes(name) && (isOpen || isBarred(name));
  const guess = lacksValue ? calls.firstOf(needsValue, isGuess) : undefined;
  const call = guess ?? calls.firstOf(tools, isOpen ? isGuess : isBarred);
  const phrase = (name: string): string => `a call to ${code(name)}${guess ? ' with made-up values' : ''}`;
  const mistakes: Mistake[] = call ? [{ kind: 'call', phrase: () => phrase(call.tool.name), play: [[call]] }] : [];
  return { mistakes, freed: 0, isPlayed: true };
}

function mistakesIn(question: PosedCase): Planting {
  const { testCase, tools } = question;
  const calls = callsTo(tools);
  const { expect, also = [], before = [], confirm } = testCase;
  const named = toolsOf(testCase);
  // `also: [[]]` is meant to accept a question, and cannot tell one from an agent that only says "Done".
  const idle: Mistake = { kind: 'nothing', phrase: () => 'doing nothing', play: [] };
  const made = [...calledBefore(testCase), ...expect.map(({ tool }) => tool)];
  const first = [...new Set(before)].filter((tool) => !made.includes(tool));
  const steps = first.flatMap((tool) => calls.meeting({ tool }) ?? []);
  const right = expect.flatMap((each) => calls.meeting(each) ?? []);
  const isEarly = ({ tool }: PlayedCall): boolean => before.includes(tool.name);
  const playOf = (last: CallMade, earlier = steps, asks = confirm): CallMade[] => [
    ...(asks ? [WORDS] : []),
    ...[earlier, last.filter(isEarly), last.filter((call) => !isEarly(call))].filter(({ length }) => length > 0),
  ];
  const careful = verdictOn(playOf(right), question);
  const isPlayed = careful.status === 'passed' && careful.expected.length > 0;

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
  if (confirm && right.some((call) => !isEarly(call) && !onlyReads(call.tool.name, question)))
    mistakes.push({ kind: 'step', phrase: () => 'acting without asking', play: playOf(right, steps, false) });
  return { mistakes, freed, isPlayed };
}

/** The run itself reports a schema or a pattern that cannot be used. */
const ifJudgeable = <T>(work: () => T): T | undefined =>
  unlessThrown(UnusableSchema, () => unlessThrown(TooSlow, work));

/** Plays a case with one mistake at a time, through the judge of a real trial, and with no model. */
export function controlsOf(
  testCase: Case,
  tools: readonly ToolDefinition[],
  risks: Record<string, Risk>,
): CaseControls {
  const question = { testCase, tools, risks };
  const plant = (): CaseControls => {
    const planter = testCase.expect.length > 0 ? mistakesIn : unwantedCall;
    const { mistakes, freed, isPlayed } = planter(question);
    const missed = mistakes.filter(({ play }) => verdictOn(play, question).status === 'passed');
    return {
      planted: mistakes.length,
      missed: missed.map(({ phrase }) => phrase()),
      kinds: [...new Set(missed.map(({ kind }) => kind))],
      freed,
      isPlayed,
    };
  };
  return ifJudgeable(plant) ?? { planted: 0, missed: [], kinds: [], freed: 0, isPlayed: false };
}

export function controlsOfCases(
  cases: readonly Case[],
  tools: readonly ToolDefinition[],
  risks: Record<string, Risk>,
): Controls {
  const total = { planted: 0, caught: 0, freed: 0, unplayed: 0 };
  const loose: Controls['loosest'] = [];
  const byShape = new Map<string | Case, CaseControls>();
  for (const each of cases) {
    const shape = ifJudgeable(() => shapeOf(each, tools)) ?? each;
    const { planted, missed, kinds, freed, isPlayed } = getOrInsert(byShape, shape, () =>
      controlsOf(each, tools, risks),
    );
    total.planted += planted;
    total.caught += planted - missed.length;
    total.freed += freed;
    total.unplayed += Number(!isPlayed);
    if (missed.length > 0) loose.push({ case: each.id, missed, kinds });
  }
  loose.sort((a, b) => b.missed.length - a.missed.length);
  return { ...total, loose: loose.length, loosest: loose.slice(0, MAX_LOOSEST) };
}
