import { parseArguments } from '../../server/src/base/arguments';
import { entriesOf, fromPointer, member } from '../../server/src/base/json';
import { code, listOf } from '../../server/src/base/text';
import type { RunHeader, TrialRecord } from '../../server/src/eval/results/record';
import {
  entryFor,
  inEveryItem,
  isFreed,
  isListed,
  routeOf,
  withoutMembers,
  type Case,
  type ExpectedCall,
  type Problem,
  type RouteCall,
  type RouteStep,
} from '../../server/src/eval/results/record-parts';
import type { RouteEdit } from '../../server/src/protocol';
import { asExpected, isInvalid } from './case-edits';
import { plainBreach } from './plain-breach';

type Toolset = Pick<RunHeader['toolset'], 'tools' | 'risks'>;

export interface Offer {
  edit: RouteEdit;
  /** The fault cut the trial short. With this edit it goes on, and the calls that were open must still be made. */
  goesOn?: boolean;
}

/**
 * The changes to its case that a failed trial invites, or why there is none. By the last of them, the very same replies
 * pass.
 */
export function acceptanceOf(trial: TrialRecord, testCase: Case, toolset: Toolset): Offer[] | { refusal: string } {
  if (trial.status !== 'failed') return [];
  const steps = routeOf(trial, testCase);
  const calls = steps.filter((step) => step.type === 'call');
  const refusal = refusalOf(trial, calls, toolset);
  if (refusal !== undefined) return { refusal };

  const reads = (tool: string): boolean => toolset.risks?.[tool] === 'read' || !!testCase.via?.includes(tool);
  const isExpected = (tool: string): boolean => trial.expected.some((each) => each.tool === tool);
  // A read that was no look-up can be made one only through `via`.
  const acts = calls.filter(({ tool, isLookup }) =>
    isExpected(tool) ? !isLookup : !(trial.detour?.includes(tool) || (testCase.via && reads(tool))),
  );
  // A step that changes something is allowed only while `before` demands it.
  const { before: dropped = [] } = skippedBy(acts, steps, testCase, reads);
  const made = calls.filter((call) => acts.includes(call) || (dropped.includes(call.tool) && !reads(call.tool)));
  const sent = calls.map(({ tool, arguments: written }) => ({ tool, args: parseArguments(written) ?? {} }));

  /** `held` are the calls that `before` and `confirm` will be held against. */
  const offer = (answer: RouteCall[], held: RouteCall[], widened: Partial<RouteEdit>): Offer[] => {
    const skipped = skippedBy(held, steps, testCase, reads);
    const strays = namesOf(calls.filter((call) => !answer.includes(call) && !trial.detour?.includes(call.tool)));
    // A step that is no longer demanded stays allowed. One that writes is so only in `via`, beside all the reads.
    const kept = (skipped.before ?? []).filter(
      (tool) => reads(tool) || (toolset.risks?.[tool] !== 'irreversible' && !isExpected(tool)),
    );
    const others = testCase.via ? strays : toolset.tools.map(({ name }) => name).filter(reads);
    const allowed = !testCase.via && kept.every(reads) ? [] : [...others, ...kept];
    const via = [...new Set(allowed)].filter((tool) => !testCase.via?.includes(tool));
    const changes = { ...widened, ...(via.length > 0 && { via }), ...skipped };
    return Object.keys(changes).length > 0 ? [{ edit: { type: 'also', case: testCase.id, sent, ...changes } }] : [];
  };

  const faults = made.flatMap(({ problems }) => problems).filter(({ kind }) => kind !== 'skipped-step');
  const free = faults.flatMap((problem) => addedArgument(problem, trial) ?? []);
  const open = without(namesOf(trial.expected), namesOf(made));
  const isOnTrack = free.length === faults.length && made.length + open.length === trial.expected.length;
  const loosened = isOnTrack ? offer(made, made, free.length > 0 ? { free } : {}) : [];
  if (open.length === 0 && loosened.length > 0) return loosened;
  // A trial of an earlier release may have failed for what is no fault now.
  if (open.length === 0 && isOnTrack && trial.expected.length > 0)
    return { refusal: 'The case takes this route as it stands. Rerun it.' };

  // Where nothing was changed, the last reads are the answer. Without them, doing nothing would pass.
  const hasWritten = made.some(({ tool }) => !reads(tool));
  const last = hasWritten ? [] : calls.filter(({ reply }) => reply === calls.at(-1)?.reply);
  // A tool that writes is no step on the way once an answer names it.
  const isNamedWrite = (tool: string): boolean => !reads(tool) && last.some((call) => call.tool === tool);
  const answer = calls.filter((call) => made.includes(call) || last.includes(call) || isNamedWrite(call.tool));
  const held = calls.filter(({ tool }) => answer.some((call) => call.tool === tool));
  return [
    ...(trial.reply?.calls.length ? loosened.map((each) => ({ ...each, goesOn: true })) : []),
    ...offer(answer, held, { calls: answer.map((call) => expectedOf(call, testCase)) }),
  ];
}

/** Each of `taken` takes out one. */
const without = (names: readonly string[], taken: readonly string[]): readonly string[] =>
  taken.reduce((left, name) => (left.includes(name) ? left.toSpliced(left.indexOf(name), 1) : left), names);

const namesOf = (calls: readonly { tool: string }[]): string[] => calls.map(({ tool }) => tool).sort();

function refusalOf(trial: TrialRecord, calls: readonly RouteCall[], { tools }: Toolset): string | undefined {
  const cannot = 'This route cannot be accepted';
  if (trial.variant === 'removed' || trial.routerMiss)
    return `${cannot}: the right tool was not on offer, so it answers another question than the case's.`;
  if (trial.problems.some(isInvalid) || trial.reply?.unparsable !== undefined)
    return `${cannot}: an invalid call is wrong whatever a case expects.`;
  // The verdict says nothing of the arguments of a call that was not expected.
  for (const { tool, arguments: written } of calls) {
    const [schema, args] = [tools.find(({ name }) => name === tool)?.parameters, parseArguments(written)];
    if (!schema || !args) return `${cannot}: the call to ${code(tool)} is invalid.`;
    const breach = plainBreach(schema, args);
    if (breach !== undefined) return `${cannot}: the call to ${code(tool)} is invalid, by its ${code(breach)}.`;
    if (!asExpected(tool, written)) return `${cannot}: a case cannot name a parameter that starts with \`$\`.`;
  }
  return undefined;
}

/** The parameter of a problem, if all that is wrong with it is that `free` does not list it. */
function addedArgument(problem: Problem, { expected }: TrialRecord): { tool: string; parameter: string } | undefined {
  const path = fromPointer(problem.parameter ?? '');
  const own = expected.filter(({ tool }) => tool === problem.tool);
  if (problem.kind !== 'wrong-value' || problem.tool === null || !member(problem.expected, '$absent')) return undefined;
  if (own.some(({ args }) => isListed(args, path))) return undefined;
  return { tool: problem.tool, parameter: entryFor(inEveryItem(path)) };
}

/** What the case leaves free for that tool stays free. A case that bars added arguments bars them here too. */
function expectedOf({ tool, arguments: written }: RouteCall, { expect }: Case): ExpectedCall {
  const model = expect.find((each) => each.tool === tool);
  const free = model ? model.free : expect.some((each) => each.free) ? [] : undefined;
  const args = withoutMembers(
    asExpected(tool, written)?.args,
    (path) => isFreed(free, path) && !isListed(model?.args, path),
  );
  return { tool, ...(entriesOf(args).length > 0 && { args }), ...(free && { free }) };
}

function skippedBy(
  held: readonly RouteCall[],
  steps: readonly RouteStep[],
  testCase: Case,
  reads: (tool: string) => boolean,
): Pick<RouteEdit, 'before' | 'confirm'> {
  const { before = [], confirm, messages = [] } = testCase;
  const firstAct = held.find(({ tool }) => !before.includes(tool));
  const lacks = (act: RouteCall | undefined, isStep: (step: RouteStep) => boolean): boolean =>
    act !== undefined && !steps.some((step) => step.reply < act.reply && isStep(step));
  const given = messages.flatMap(({ tool_calls = [] }) => tool_calls.map((call) => call.function.name));
  const skipped = before.filter(
    (tool) => !given.includes(tool) && lacks(firstAct, (step) => step.type === 'call' && step.tool === tool),
  );
  if (skipped.length > 0) {
    // A step that is no longer demanded is held to the other demands, like any call.
    const more = skippedBy(held, steps, { ...testCase, before: [...without(before, skipped)] }, reads);
    return { ...more, before: [...skipped, ...(more.before ?? [])] };
  }
  const firstChange = held.find(({ tool }) => !reads(tool));
  return confirm === true && lacks(firstChange, ({ type }) => type === 'answer') ? { confirm } : {};
}

const quoted = (names: readonly string[]): string => listOf([...new Set(names)].map(code));

/** The button says what the case will no longer demand. */
export function acceptLabel({ edit: { before = [], confirm, via }, goesOn }: Offer): string {
  const removed = [...(before.length > 0 ? [`${listOf(before)} First`] : []), ...(confirm ? ['Confirmation'] : [])];
  if (removed.length > 0) return `${goesOn ? 'Allow' : 'Accept'}, and No Longer Demand ${listOf(removed)}`;
  if (goesOn) return via ? 'Allow This Look-up' : 'Allow This Argument';
  return 'Accept as Also Right';
}

/** What an edit writes, in sentences. */
export function acceptWords({ edit, goesOn }: Offer, expected: ExpectedCall[]): string {
  const { calls, free, via, before, confirm } = edit;
  const answer = calls?.length
    ? `its ${quoted(namesOf(calls))} ${calls.length > 1 ? 'calls' : 'call'}`
    : 'an answer in words';
  const changes = [
    calls && `adds ${answer} to \`also\``,
    free && `adds ${quoted([...new Set(free.map(({ parameter }) => parameter))])} to \`free\``,
    via && `adds ${quoted(via)} to \`via\``,
    before && `takes ${quoted(before)} out of \`before\``,
    confirm && 'removes `confirm`',
  ].filter((change) => typeof change === 'string');
  if (goesOn) return `Allowing it ${listOf(changes)}. The model can then go on.`;
  const open = calls ? without(namesOf(expected), namesOf(calls)) : [];
  const loss = open.length > 0 ? ` The case then passes without ${quoted(open)}.` : '';
  return `Accepting this route ${listOf(changes)}.${loss}`;
}
