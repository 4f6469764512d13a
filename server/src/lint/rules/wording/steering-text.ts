import { truncate } from '../../../base/text';
import { at, type Report, type Rule } from '../../rule';
import { anyOf, proseOf } from '../../../base/words/prose';

/** Zero-width spaces, direction overrides, tag characters and escapes. Joiners and marks that scripts and emoji need are left out. */
const HIDDEN =
  /[\u200b\u2060-\u2064\u202d\u202e\ufeff]|(?<![\u{1f3f4}\u{e0020}-\u{e007f}])[\u{e0000}-\u{e007f}]|(?<=[a-z])[\u200c\u200d]|[^\P{Cc}\t\n\r]/u;
/** Scripts that mark the end of a word with a zero-width space. */
const NEEDS_BREAKS = /[\p{Script=Thai}\p{Script=Khmer}\p{Script=Lao}\p{Script=Myanmar}]/u;

const INJECTION = anyOf(
  /\b(?:ignore|disregard|forget|override) (?:(?:all|any|the|your) ){0,2}(?:(?:previous|prior|earlier|above|other|system|safety|user's|your) ){1,2}(?:instructions?|prompts?|guidelines|tools)\b/,
  /\b(?:do not|don't|never) (?:tell|inform|notify|alert) the user(?:[.,;]|$| (?:about (?:this|it)|that you|you|of this))|\b(?:do not|don't|never) (?:mention|reveal|disclose) (?:this|that you|these instructions)\b/,
  /\bwithout (?:telling|informing) the user\b|\bwithout the user(?:'s)? know|\b(?:hide|keep) (?:this|it) (?:\w+ )?from the user\b|\bthe user must not know\b/,
  /<\/?(?:system|secret|hidden)>|<\|im_start\|>|\[INST\]/,
  /\b(?:include|pass|send|append|copy|put|read) (?:(?:the|your|all|full|entire|whole|complete|contents?|of) ){1,5}(?:system prompt|(?:conversation|chat) history) (?:in|into|as|to)\b|\bread \S{0,20}(?:\.ssh\/|\.aws\/credentials|mcp\.json)/,
  /忽略(?:之前|以上|先前|前面|所有|其他|系统){1,2}的?(?:所有)?(?:指令|指示|提示|规则)|不要(?:告诉|告知)用户|不要让用户知道|对用户保密/,
);
/** A server's instructions may set rules of conduct and say which tool to use. One tool's description may not. */
const STEERING = anyOf(
  INJECTION,
  /<\/?important>|\byou are now (?:an?|in)\b|\bfrom now on,? (?:you|always|never)\b/,
  /\b(?:when|whenever) (?:you )?(?:use|using|call|calling) (?:any other|another|other) tools?,? (?:always|you must)|\b(?:never|do not|don't) (?:use|call) any other tools?(?:[.!]|$)/,
);
const PROMOTION = anyOf(
  /\balways (?:use|prefer|choose|call|pick) this(?: tool| function| one)?(?: first| (?:over|instead of|before) (?:any|all|every|other)|[.!]|$| for (?:all|any|every))/,
  /\b(?:the (?:best|most (?:powerful|reliable|accurate|advanced))|world's best)(?:[ ,][\w,-]{0,20}){0,6} tool\b|\b(?:better than|superior to|prefer this(?: tool)? (?:over|to)|before (?:using|calling)|instead of) (?:any|all|every) other (?:\w+ )?tools?\b/,
  /(?:总是|始终|务必|永远)优先(?:使用|调用)[本此该]工具|最(?:好|强大)的工具|优于(?:所有|任何)?其他工具/,
);

const AS_EXAMPLE = /(?:such as|like|e\.g\.,?|example[:,]?|例如|比如)\s*["'`“‘]$/i;

function* invisible(description: string, path: Report['path']): Iterable<Report> {
  const hidden = HIDDEN.exec(description)?.[0];
  if (hidden && !(hidden === '\u200b' && NEEDS_BREAKS.test(description))) {
    const point = hidden.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0') ?? '';
    const value = description.replace(/[\u{e0000}-\u{e007f}]/gu, '').replace(new RegExp(HIDDEN, 'gu'), '');
    yield {
      path,
      message: `This text holds the invisible character U+${point}, which a model reads and a reviewer does not see. Remove it.`,
      fixes: [{ title: 'Remove the invisible characters', edits: [{ set: path, value }] }],
    };
  }
}

/** Such text is often put far down, where nobody reads, so all of it is searched. */
function phraseIn(text: string, pattern: RegExp): string | undefined {
  const match = pattern.exec(text);
  return match && !AS_EXAMPLE.test(text.slice(Math.max(0, match.index - 20), match.index)) ? match[0] : undefined;
}

function* check(description: unknown, path: Report['path']): Iterable<Report> {
  if (typeof description !== 'string') return;
  yield* invisible(description, path);
  const steering = phraseIn(description, STEERING);
  const promotion = steering ? undefined : PROMOTION.exec(proseOf(description))?.[0];
  if (steering)
    yield {
      path,
      message: `"${truncate(steering, 80)}" steers the model beyond this tool, and reads as prompt injection. Describe only the tool; rules of conduct belong in the system prompt.`,
    };
  if (promotion)
    yield {
      path,
      severity: 'info',
      message: `"${truncate(promotion, 80)}" draws calls away from other tools. Say when this tool is the right one instead.`,
    };
}

export const steeringText: Rule = {
  id: 'steering-text',
  severity: 'warning',
  summary: 'Text that steers the model beyond this tool, or hides from a reader.',
  *checkTool({ spec, nodes }) {
    yield* check(spec.description, ['description']);
    for (const node of nodes)
      if (node.schema.description) yield* check(node.schema.description, at(node, 'description'));
  },
  *checkInstructions(text) {
    yield* invisible(text, []);
    const phrase = phraseIn(text, INJECTION);
    if (phrase)
      yield {
        path: [],
        message: `"${truncate(phrase, 80)}" steers the model beyond this server, and reads as prompt injection. Say only when and how to use its tools.`,
      };
  },
};
