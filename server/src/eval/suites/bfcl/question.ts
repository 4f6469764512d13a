import { memoize } from '../../../base/collections';
import { entriesOf, itemsOf } from '../../../base/json';
import { stringOf } from '../../../models/content';
import type { ChatMessage, ModelRequest, Reply } from '../../../models/model';
import type { SuiteEntry } from '../../conversation/trial';
import type { ToolDefinition } from '../../../tools/definition';
import { plainSchema } from '../schema';
import type { Marked, Question } from '../suite';
import { bfclAnswers } from './answers';
import { FORMAT_SENSITIVITY, languageOfCategory } from './categories';
import { officialError } from './check';
import type { BfclRow } from './data';
import type { Form } from './forms';
import { systemPromptFor } from './prompt';
import { nativeTool, shownDoc } from './tools';

const SETTINGS = { temperature: 0.001 };

const shownDocs = memoize((row: BfclRow) => row.docs.map((doc) => shownDoc(doc, languageOfCategory(row.category))));

/** Kept by row and by spelling, so that all questions of a case share one array. */
const toolsFor = memoize((spell: Form['spell']) =>
  memoize((row: BfclRow): ToolDefinition[] =>
    shownDocs(row).map(({ name, description, parameters }) => ({
      name: spell(name),
      description: stringOf(description),
      parameters: plainSchema(parameters),
    })),
  ),
);

const answersFor = memoize((spell: Form['spell']) =>
  memoize((row: BfclRow): Question['answers'] => {
    const calls = itemsOf(row.answer?.row.ground_truth).flatMap(entriesOf);
    const spelled = calls.map(([name, allowed]) => ({
      [spell(row.docs.length === 1 ? (row.docs[0]?.name ?? name) : name)]: allowed,
    }));
    return bfclAnswers(spelled, row.category, toolsFor(spell)(row));
  }),
);

export class BfclQuestion implements Question {
  readonly entry: SuiteEntry;
  private built?: ModelRequest;

  /** With a `variant`, it is a question of format sensitivity. */
  constructor(
    private readonly row: BfclRow,
    private readonly form: Form,
    readonly variant: string | null = null,
  ) {
    this.entry = { id: row.id, category: variant === null ? row.category : FORMAT_SENSITIVITY };
  }

  get tools(): readonly ToolDefinition[] {
    return toolsFor(this.form.spell)(this.row);
  }

  get answers(): Question['answers'] {
    return answersFor(this.form.spell)(this.row);
  }

  get request(): ModelRequest {
    return (this.built ??= requestFor(this.row, this.form));
  }

  mark(given: Reply): Marked {
    const { decoded, reply } = this.form.read(given, this.row);
    return { official: officialError(this.row, decoded, this.form.spell), reply };
  }
}

function requestFor(row: BfclRow, { configuration, spell }: Form): ModelRequest {
  if (!configuration) {
    let tools: ToolDefinition[] | undefined;
    return {
      messages: row.messages,
      // A saved reply is shown with its messages, and never needs these.
      get tools(): ToolDefinition[] {
        return (tools ??= shownDocs(row).map((doc) => nativeTool({ ...doc, name: spell(doc.name) })));
      },
      settings: SETTINGS,
    };
  }
  const prompt = systemPromptFor(shownDocs(row), configuration, languageOfCategory(row.category));
  return { messages: withSystem(prompt, row.messages), tools: [], settings: SETTINGS, prompted: false };
}

/** A case's own system message follows the prompt in the same message, as many chat templates take only one. */
function withSystem(prompt: string, messages: ChatMessage[]): ChatMessage[] {
  const [first, ...rest] = messages;
  return first?.role === 'system'
    ? [{ role: 'system', content: `${prompt}\n\n${stringOf(first.content)}` }, ...rest]
    : [{ role: 'system', content: prompt }, ...messages];
}
