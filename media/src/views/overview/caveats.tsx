import type { VNode } from 'preact';
import { figure, plural } from '../../../../server/src/base/text';
import type { RunHeader } from '../../../../server/src/eval/results/record';
import { guessedRisks } from '../../../../server/src/eval/results/guessed';
import type { Summary } from '../../../../server/src/eval/results/summary';
import { CallsLink, type Go } from '../../parts/calls-link';
import { Sentence } from '../../parts/sentence';
import { ShortList } from '../../parts/short-list';
import { CAUSE_TITLES } from '../../words';

interface Props {
  summary: Summary;
  header: RunHeader;
  go: Go;
  doubts?: string[];
}

/** What qualifies the run's figures. */
export function Caveats({ summary, header, go, doubts = [] }: Props): VNode {
  const { errors, counts, forced } = summary;
  const { partial = [] } = header.toolset;
  const guesses = guessedRisks(header);
  return (
    <>
      {errors.length > 0 && (
        <section class="notice" aria-label="Errored trials">
          <CallsLink go={go} from="errors" class="link" filter={{ status: 'errored' }}>
            <b>{plural(counts.errored, 'trial')} errored</b>
          </CallsLink>
          <p class="muted">No answer could be judged. They are not model failures, and are left out of every rate.</p>
          {errors.map((error) => (
            <details key={error.cause}>
              <summary>
                {CAUSE_TITLES[error.cause]}: {figure(error.count)}
              </summary>
              <Sentence text={error.message} />
            </details>
          ))}
        </section>
      )}
      {doubts.length > 0 && (
        <section class="notice" aria-label="Doubts about scenarios">
          <b>{plural(doubts.length, 'doubt')} about the scenarios</b>
          <ShortList id="doubts" class="plain" items={doubts} limit={3}>
            {(text) => <Sentence text={text} />}
          </ShortList>
        </section>
      )}
      {partial.length > 0 && (
        <section class="notice" aria-label="Partial definitions">
          <details>
            <summary>
              <b>{plural(partial.length, 'partial definition')}</b>
            </summary>
            {partial.join(', ')}
          </details>
          <p class="muted">
            The model saw only what could be read from the source. For exact results, run on the tools’ MCP server.
          </p>
        </section>
      )}
      {guesses.length > 0 && (
        <details class="muted">
          <summary>{plural(guesses.flatMap(({ tools }) => tools).length, 'side effect')} guessed from wording</summary>
          {guesses.map(({ risk, tools }) => (
            <p key={risk}>
              <b>{risk}</b>: {tools.join(', ')}
            </p>
          ))}
          <p>To correct one, set it under risks in toolgauge.json.</p>
        </details>
      )}
      {forced.length > 0 && (
        <section class="notice" aria-label="Forced changes">
          <details>
            <summary>
              <b>{plural(forced.length, 'change')} that the provider forced</b>
            </summary>
            <ShortList id="forced" class="plain" items={forced} limit={10}>
              {(text) => <Sentence text={text} />}
            </ShortList>
          </details>
        </section>
      )}
    </>
  );
}
