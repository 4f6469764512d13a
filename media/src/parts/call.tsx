import type { VNode } from 'preact';
import { parseArguments } from '../../../server/src/base/arguments';
import type { ExpectedCall, FailureKind, Problem, Reply } from '../../../server/src/eval/results/record-parts';
import type { TrialRecord } from '../../../server/src/eval/results/record';
import { failsByQuirk, passesLeniently } from '../../../server/src/eval/results/scores';
import { argumentLines, type ArgumentLine } from '../argument-lines';
import { KindBadge } from './kinds';

/** The kinds whose fault is the call as a whole, not one of its arguments. */
const WHOLE_CALL: readonly FailureKind[] = [
  'unwanted-call',
  'no-call',
  'unknown-tool',
  'wrong-count',
  'wrong-tool',
  'skipped-step',
];

const isCallAtFault = (problems: readonly Problem[]): boolean => problems.some(({ kind }) => WHOLE_CALL.includes(kind));
const pointersOf = (problems: readonly Problem[]): string[] => problems.flatMap(({ parameter }) => parameter || []);

export function ExpectedCalls({ calls, problems }: { calls: ExpectedCall[]; problems: readonly Problem[] }): VNode {
  return (
    <div class="call-box" data-side="expected">
      {calls.length === 0 && <Note text="No call" faulty={problems.length > 0} />}
      {calls.map(({ tool, args = {} }) => {
        const own = problems.filter((problem) => problem.tool === tool);
        return (
          <Call name={tool} nameAtFault={isCallAtFault(own)} lines={argumentLines(args, pointersOf(own), 'expected')} />
        );
      })}
    </div>
  );
}

interface ActualProps {
  reply: Pick<Reply, 'calls' | 'text' | 'unparsable'>;
  problems: readonly Problem[];
}

export function ActualCalls({ reply, problems }: ActualProps): VNode {
  return (
    <div class="call-box" data-side="actual">
      {reply.calls.length === 0 && <Note text={reply.unparsable ?? 'No call'} faulty={problems.length > 0} />}
      {reply.calls.map((call, index) => (
        <ActualCall
          name={call.name}
          written={call.arguments}
          problems={problems.filter((each) => each.call === index)}
        />
      ))}
      {reply.text.trim() && <p class="call-text">{reply.text.trim()}</p>}
    </div>
  );
}

/** `problems` are its own. */
export function ActualCall({ name, written, problems }: { name: string; written: string; problems: Problem[] }): VNode {
  const args = parseArguments(written);
  const lines: ArgumentLine[] = args
    ? argumentLines(args, pointersOf(problems), 'actual')
    : [{ depth: 0, name: 'arguments', value: written, style: 'words', faulty: true }];
  return <Call name={name} nameAtFault={isCallAtFault(problems)} lines={lines} />;
}

/** How a trial ended, in a word. */
export function Outcome({ trial, kind }: { trial: TrialRecord; kind: FailureKind | null }): VNode {
  if (trial.status === 'errored') return <span class="badge">errored</span>;
  if (failsByQuirk(trial)) return <KindBadge kind="quirk" />;
  if (!passesLeniently(trial)) return <KindBadge kind={kind ?? 'passed'} />;
  return (
    <span>
      <KindBadge kind="passed" /> <span class="muted">despite {kind ?? trial.kind}</span>
    </span>
  );
}

export function AnyCall(): VNode {
  return (
    <div class="call-box" data-side="expected">
      <Note text="Any call" faulty={false} />
    </div>
  );
}

function Note({ text, faulty }: { text: string; faulty: boolean }): VNode {
  return (
    <CodeLine faulty={faulty} depth={0}>
      <span data-style="words">{text}</span>
    </CodeLine>
  );
}

function Call({ name, nameAtFault, lines }: { name: string; nameAtFault: boolean; lines: ArgumentLine[] }): VNode {
  return (
    <div class="call-lines">
      <CodeLine faulty={nameAtFault} depth={0}>
        <b>{name}</b>
      </CodeLine>
      {lines.map((line) => (
        <CodeLine faulty={line.faulty} depth={line.depth + 1}>
          <span>
            {line.name}: <span data-style={line.style}>{line.value}</span>
          </span>
        </CodeLine>
      ))}
    </div>
  );
}

function CodeLine({ faulty, depth, children }: { faulty: boolean; depth: number; children: VNode }): VNode {
  const Tag = faulty ? 'mark' : 'div';
  // Preact sets a style object through the CSSOM, which the CSP allows.
  return (
    <Tag class="call-line" style={{ '--depth': depth }}>
      {children}
    </Tag>
  );
}
