import { isObject, type JsonObject } from '../../../../base/json';
import { DEFINITION_FORMATS } from '../../../../models/prompted/definitions';
import { spacedJson } from '../../../../models/prompted/format';
import type { Configuration, SourceLanguage } from './configurations';

const WORDINGS = {
  classic: {
    role: 'You turn requests into function calls.',
    task: 'Read the request, and make every call that it needs from the functions below: one call, or several. When no function fits, or the request leaves out a required argument, make no call and explain that in words.',
    reply: 'A reply that makes calls holds nothing else, and has exactly this shape:',
    functions: (notation: string) => `These are the functions, written in ${notation}:`,
  },
  experimental: {
    role: 'A program will run whatever function calls you write.',
    task: 'Work out which of the listed functions would get the user what they want, and how often each must run. Should none be of use, or a required argument be unknown, tell the user so instead of calling.',
    reply: 'The program cannot read prose, so send it the calls alone, laid out like this:',
    functions: (notation: string) => `What the program can run (${notation}):`,
  },
};

const XML_TYPES =
  'A type is string, integer, float, boolean, array, tuple or dict. Write the last three as Python literals, and escape every value as XML requires.';
const REPLIES: Record<Configuration['reply'], { shape: string; note?: string }> = {
  python: { shape: '[first_function(argument="text", other_argument=2), second_function()]' },
  json: {
    shape:
      '[{"function": "first_function", "parameters": {"argument": "text", "other_argument": 2}}, {"function": "second_function", "parameters": {}}]',
  },
  'verbose-xml': {
    shape:
      '<functions><function name="first_function"><params><param name="argument" value="text" type="string"/><param name="other_argument" value="2" type="integer"/></params></function><function name="second_function"><params></params></function></functions>',
    note: XML_TYPES,
  },
  'concise-xml': {
    shape:
      '<functions><function name="first_function"><param name="argument" type="string">text</param><param name="other_argument" type="integer">2</param></function><function name="second_function"></function></functions>',
    note: XML_TYPES,
  },
};

const NAMES = { python: 'Python', java: 'Java', javascript: 'JavaScript', json: 'JSON', xml: 'XML' };

export function systemPromptFor(docs: JsonObject[], configuration: Configuration, language: SourceLanguage): string {
  const wording = WORDINGS[configuration.wording];
  const { shape, note } = REPLIES[configuration.reply];
  const isMarkdown = configuration.layout === 'markdown';
  const block = (text: string, notation = ''): string => (isMarkdown ? `\`\`\`${notation}\n${text}\n\`\`\`` : text);
  const sections = {
    Role: [wording.role],
    Task: [wording.task],
    // The shape is never fenced: a model would copy the fence, and the decoder refuses one that names a language.
    Reply: [
      wording.reply,
      configuration.isTagged ? `<TOOLCALL>${shape}</TOOLCALL>` : shape,
      note,
      language !== 'python' && `Give each argument as a string that holds its value in ${NAMES[language]} syntax.`,
    ],
    Functions: [
      wording.functions(NAMES[configuration.docs]),
      block(docsText(docs, configuration.docs), configuration.docs),
    ],
  };
  return Object.entries(sections)
    .map(([title, lines]) => [isMarkdown && `## ${title}`, ...lines].filter(Boolean).join('\n'))
    .join('\n\n');
}

function docsText(docs: JsonObject[], notation: Configuration['docs']): string {
  if (notation === 'json') return spacedJson(docs);
  const tools = docs.map(({ name, description, parameters }) => ({
    name: typeof name === 'string' ? name : '',
    description: typeof description === 'string' ? description : undefined,
    parameters: isObject(parameters) ? parameters : {},
  }));
  return DEFINITION_FORMATS[notation](tools).trim();
}
