import { plural } from '../../base/text';
import type { Progress } from '../../models/model';
import type { ToolDefinition } from '../../tools/definition';
import type { LiveServer } from '../conversation/live';
import { briefsOf } from '../drafting/brief';
import { draftCases, draftingPlan, type Drafted, type DraftJob } from '../drafting/draft';
import type { RealData } from '../drafting/real-data';
import type { Dispatcher } from '../runner/dispatcher';
import {
  explore,
  exploringRequest,
  foundParagraph,
  MAX_EXPLORING_REPLIES,
  MAX_FOUND_CHARACTERS,
  type Explored,
} from './explore';
import { Reads } from './reads';
import { withTrueSpellings } from './spellings';
import { triedDraft, withOwnResult } from './tried';

const MAX_TOLD_REFUSALS = 10;

/** Drafts on a live server's data. It explores once, however often it drafts. */
export class Explorer {
  private explored?: Explored;
  private isCounted = false;
  private readonly toldRefusals = new Set<string>();

  constructor(
    private readonly server: LiveServer | undefined,
    /** Those of its tools that are declared read-only. */
    private readonly tools: readonly ToolDefinition[],
    private readonly tell: (message: string) => void,
  ) {}

  /** `draftingPlan` for a server with much to find. The first plan counts the exploring itself. */
  plan(job: DraftJob): ReturnType<typeof draftingPlan> {
    if (this.tools.length === 0 || briefsOf(job).length === 0) return draftingPlan(job);
    const lines = (share: number): string[] => ['word '.repeat((MAX_FOUND_CHARACTERS * share) / 5)];
    const real: RealData = {
      found: foundParagraph(lines(1)),
      tried: (draft) => Promise.resolve(draft),
      finished: (draft) => Promise.resolve(draft),
    };
    const { requests, placeholders } = draftingPlan({ ...job, real });
    const exploring = Array.from({ length: this.isCounted ? 0 : MAX_EXPLORING_REPLIES }, (_, index) =>
      exploringRequest(this.tools, job.agent, lines(index / MAX_EXPLORING_REPLIES)),
    );
    this.isCounted = true;
    return { requests: [...exploring, ...requests], placeholders };
  }

  /** `draftCases` on real data, where there can be any. The server is let go before this ends. */
  async draftCases(
    job: DraftJob,
    drafter: Dispatcher,
    result: Drafted,
    onProgress: (progress: Progress) => void,
  ): Promise<void> {
    const draft = (real?: RealData): Promise<void> => draftCases({ ...job, real }, drafter, result, onProgress);
    if (briefsOf(job).length === 0) return draft();
    if (!this.server || this.tools.length === 0) {
      if (!this.explored)
        this.tell(
          'No tool is declared read-only, so the server is not explored, and the cases are drafted on made-up data. Give its reads `readOnlyHint`, or name them under `risks` in toolgauge.json.',
        );
      this.explored = { reads: [], lines: [] };
      return draft();
    }
    const session = await this.server.open();
    const reads = new Reads(this.tools, session, drafter.signal);
    try {
      if (!this.explored) {
        onProgress({ phase: 'draft', message: 'Exploring the server' });
        this.explored = await explore(reads, job.agent, drafter, job.cachedAs);
        this.tellOf(this.explored, drafter);
      }
      result.isRealData = true;
      await draft(realData(reads, this.explored));
    } finally {
      this.tellNewRefusals(reads);
      await session.close();
    }
  }

  private tellNewRefusals({ refusals }: Reads): void {
    const untold = [...refusals].filter(([key]) => !this.toldRefusals.has(key));
    for (const [key] of untold) this.toldRefusals.add(key);
    for (const [, refusal] of untold.slice(0, MAX_TOLD_REFUSALS))
      this.tell(`The server refused a call that its schema admits, ${refusal}`);
    if (untold.length > MAX_TOLD_REFUSALS)
      this.tell(`It gave ${plural(untold.length - MAX_TOLD_REFUSALS, 'other refusal')}.`);
  }

  private tellOf({ reads, fault }: Explored, { model }: Dispatcher): void {
    if (fault !== undefined) this.tell(`${model.id} could not go on exploring. ${fault}`);
    this.tell(`Explored the server with ${plural(reads.length, 'read')}.`);
  }
}

function realData(reads: Reads, explored: Explored): RealData {
  return {
    found: foundParagraph(explored.lines),
    tried: (draft, entry) => triedDraft(draft, entry, reads, explored.reads),
    async finished(settled, tried) {
      const expect = settled.expect.map((call, index) =>
        withTrueSpellings(call, { tool: call.tool, args: tried.expect[index]?.args ?? {} }, reads),
      );
      return withOwnResult({ ...settled, expect: await Promise.all(expect) });
    },
  };
}
