import type { VNode } from 'preact';
import { memoize } from '../../../../server/src/base/collections';
import { code } from '../../../../server/src/base/text';
import type { Run } from '../../../../server/src/eval/results/record';
import { evidenceOf, type Evidence } from '../../../../server/src/eval/results/evidence';
import type { PanelHost } from '../../messages';
import { CallsLink, type Go } from '../../parts/calls-link';
import { PanelSection } from '../../parts/section';
import { Sentence } from '../../parts/sentence';
import { ShortList } from '../../parts/short-list';

const findingsOf = memoize(evidenceOf);

export function FixFirst({ run, host, go }: { run: Run; host: PanelHost; go: Go }): VNode | null {
  const findings = findingsOf(run);
  if (findings.length === 0) return null;
  return (
    <PanelSection title="Fix first">
      <ShortList id="findings" class="findings" items={findings} limit={3}>
        {(finding) => <Finding finding={finding} host={host} go={go} />}
      </ShortList>
    </PanelSection>
  );
}

function Finding({ finding, host, go }: { finding: Evidence; host: PanelHost; go: Go }): VNode {
  const { tool, kind, parameter, text, advice, onDrafts, filter, count } = finding;
  // Improve cannot change a name.
  const needsRename = kind === 'unknown-tool';
  return (
    <>
      <p>
        {tool !== undefined && !text.includes(code(tool)) && (
          <>
            In <code>{tool}</code>,{' '}
          </>
        )}
        <Sentence text={text} />.
      </p>
      <p class="muted">
        {advice}
        {needsRename && !host.isStandalone && ' Go to its definition and press F2, which renames it in the cases too.'}
        {onDrafts && ' This rests on drafted cases that nobody has accepted.'}
      </p>
      <div class="links">
        <CallsLink go={go} from="findings" class="link" filter={filter}>
          {count === 1 ? 'Show the call' : 'Show the calls'}
        </CallsLink>
        {tool !== undefined && !host.isStandalone && (
          <>
            <button
              class="link"
              onClick={() =>
                host.send({ type: 'reveal', tool, parameter: parameter?.replaceAll('/*', '/0'), focus: true })
              }
            >
              Go to definition
            </button>
            {!needsRename && (
              <button class="link" aria-label={`Improve ${tool}`} onClick={() => host.send({ type: 'improve', tool })}>
                Improve
              </button>
            )}
          </>
        )}
      </div>
    </>
  );
}
