import { getOrInsert } from '../../base/collections';
import { canonical, leavesOf, type JsonObject } from '../../base/json';
import { code, truncate } from '../../base/text';
import type { ToolDefinition } from '../../tools/definition';
import { realResult } from '../cases/real-result';
import type { LiveSession, ServerAnswer } from '../conversation/live';
import { findsSomething, isEmptyPage } from '../conversation/same-effect';
import { refusalIn } from '../verdicts/served';

const MAX_WORDS_LENGTH = 200;

export interface Read {
  tool: string;
  args: JsonObject;
}

export interface AnsweredRead extends Read {
  answer: ServerAnswer;
}

export const shownRead = ({ tool, args }: Read): string =>
  `${code(tool)} with ${truncate(JSON.stringify(args), MAX_WORDS_LENGTH / 2)}`;

/** On one line and in quotes, so that they stay the server's. */
export const quoted = (words: string): string =>
  truncate(JSON.stringify(realResult(words, {}, MAX_WORDS_LENGTH)), MAX_WORDS_LENGTH);

/** One message beside what was asked, or a page with no items. A tool may well give more than that for any text. */
function mayBeEmpty({ args, answer: { value } }: AnsweredRead): boolean {
  const asked = leavesOf(args);
  const said = leavesOf(value).filter((leaf) => leaf && leaf !== true && !asked.includes(leaf));
  return !said.join('\n').trim().includes('\n') || isEmptyPage(value);
}

/** Drafting's way to the server. It sends nothing but `tools`, whatever the session would allow. */
export class Reads {
  /** The first call that got each refusal. */
  readonly refusals = new Map<string, string>();
  private readonly made = new Map<string, Promise<ServerAnswer | undefined>>();
  private readonly findings = new Map<ServerAnswer, Promise<boolean>>();

  constructor(
    readonly tools: readonly ToolDefinition[],
    private readonly session: LiveSession,
    private readonly signal: AbortSignal,
  ) {}

  /** Undefined for a call that may not be sent. Many drafts name the same call, and it is made once. */
  make(read: Read): Promise<ServerAnswer | undefined> {
    return getOrInsert(this.made, canonical([read.tool, read.args]), () => this.makeAgain(read));
  }

  async makeAgain(read: Read): Promise<ServerAnswer | undefined> {
    if (!this.tools.some(({ name }) => name === read.tool)) return undefined;
    const answer = await this.session.call(read.tool, read.args, this.signal);
    const refusal = answer && refusalIn(answer);
    if (refusal !== undefined)
      getOrInsert(this.refusals, canonical([read.tool, refusal]), () => `${shownRead(read)}: ${quoted(refusal)}`);
    return answer;
  }

  /** Whether the answer is blank, or what nonsense gets too. The refusals of nonsense are no news. */
  async foundNothing(read: AnsweredRead): Promise<boolean> {
    const { tool, args, answer } = read;
    if (!mayBeEmpty(read)) return false;
    return getOrInsert(this.findings, answer, async () => {
      const compared: ServerAnswer[] = [];
      const call: LiveSession['call'] = async (...given) => {
        const other = await this.session.call(...given);
        if (other) compared.push(other);
        return other;
      };
      const schema = this.tools.find(({ name }) => name === tool)?.parameters ?? {};
      if (await findsSomething({ call, close: () => Promise.resolve() }, tool, args, answer, schema, this.signal))
        return false;
      // With nothing to compare it to, a short answer is for the reviewer to judge.
      return compared.length > 0 || leavesOf(answer.value).join('').trim() === '';
    });
  }
}
