import {
  ANTHROPIC_STRICT_FORMATS,
  ANTHROPIC_STRICT_REFUSES,
  BEDROCK_STRICT_REFUSES,
  GEMINI_PARAMETER_NAME,
  OPENAI_STRICT_FORMATS,
  OPENAI_STRICT_REFUSES,
} from '../../tools/keyword-support';
import { HOST_TEXT_LIMIT } from '../../tools/host-limits';
import { COMBINATORS } from '../../base/schema/schema';
import * as envelopes from './checks/envelopes';
import * as gemini from './checks/gemini';
import * as names from './checks/names';
import * as schemas from './checks/schemas';
import * as strict from './checks/strict';
import type { ProviderLimit } from './limit';

/** Where each limit comes from, and as of when. None was tried against a live provider. */
export const SOURCES = {
  openaiSdk: { asOf: '2026-12', where: 'https://github.com/openai/openai-node (7.79.0)' },
  openaiSpec: { asOf: '2026-08', where: 'https://github.com/openai/openai-openapi' },
  openaiStrict: { asOf: '2026-11', where: 'https://developers.openai.com/api/docs/guides/structured-outputs' },
  azure: { asOf: '2026-12', where: 'https://github.com/MicrosoftDocs/azure-ai-docs (function calling)' },
  anthropic: { asOf: '2026-12', where: 'https://platform.claude.com/docs/agents-and-tools/tool-use/define-tools' },
  anthropicStrict: {
    asOf: '2026-12',
    where: 'https://platform.claude.com/docs/en/build-with-claude/structured-outputs/schema-rules',
  },
  anthropicSearch: {
    asOf: '2026-12',
    where: 'https://platform.claude.com/docs/en/agents-and-tools/tool-use/tool-search-tool',
  },
  gemini: { asOf: '2026-12', where: 'https://github.com/googleapis/js-genai (2.32.0)' },
  bedrock: {
    asOf: '2026-12',
    where: 'https://docs.aws.amazon.com/bedrock/latest/APIReference/API_runtime_ToolSpecification.html',
  },
  bedrockStrict: {
    asOf: '2026-12',
    where: 'https://docs.aws.amazon.com/bedrock/latest/userguide/structured-output.html',
  },
  mcp: { asOf: '2026-08', where: 'https://github.com/modelcontextprotocol/modelcontextprotocol (revision 2026-07-28)' },
  mcpSdk: { asOf: '2026-12', where: 'https://github.com/modelcontextprotocol/typescript-sdk (1.32.3)' },
  vscode: { asOf: '2026-12', where: 'https://github.com/microsoft/vscode (languageModelToolsContribution.ts)' },
  copilot: { asOf: '2026-03', where: 'https://github.com/microsoft/vscode-copilot-chat (toolSchemaNormalizer.ts)' },
  claudeCode: { asOf: '2026-12', where: 'https://code.claude.com/docs/en/mcp' },
  reports: { asOf: '2025-03 to 2026-09', where: 'Public bug reports that quote the error of the provider or host' },
} as const;

const isResponses = (envelope: string): boolean => envelope === 'openai-responses';
const isNotResponses = (envelope: string): boolean => !isResponses(envelope);
const LOOKAROUND = /\(\?<?[=!]/;

/** Every provider limit that can be seen in a definition. Of several on one thing, the tightest comes first. */
// prettier-ignore
export const LIMITS: readonly ProviderLimit<keyof typeof SOURCES>[] = [
  { rule: 'provider-name', profiles: ['openai'], source: 'openaiSdk', tool: names.nameCharacters('\\w-', 'Use only letters, digits, `_` and `-`.') },
  { rule: 'provider-name', profiles: ['anthropic'], source: 'anthropic', tool: names.nameCharacters('\\w-', 'Use only letters, digits, `_` and `-`.') },
  { rule: 'provider-name', profiles: ['bedrock'], source: 'bedrock', tool: names.nameCharacters('\\w-', 'Use only letters, digits, `_` and `-`.') },
  { rule: 'provider-name', profiles: ['vscode'], source: 'vscode', tool: names.nameCharacters('\\w-', 'Use only letters, digits, `_` and `-`.') },
  { rule: 'provider-name', profiles: ['mcp'], source: 'mcp', severity: 'warning', tool: names.nameCharacters('\\w.-', 'Use only letters, digits, `_`, `.` and `-`.') },
  { rule: 'provider-name', profiles: ['gemini'], source: 'gemini', tool: names.nameCharacters('\\w.:-', 'Use only letters, digits, `_`, `.`, `:` and `-`.') },
  { rule: 'provider-name', profiles: ['gemini'], source: 'gemini', tool: names.nameStartsWithLetter },
  { rule: 'provider-name', profiles: ['openai'], source: 'openaiSdk', tool: names.nameLength(64, isNotResponses) },
  { rule: 'provider-name', profiles: ['bedrock'], source: 'bedrock', tool: names.nameLength(64) },
  { rule: 'provider-name', profiles: ['openai'], source: 'openaiSpec', tool: names.nameLength(128, isResponses) },
  { rule: 'provider-name', profiles: ['anthropic'], source: 'anthropic', tool: names.nameLength(128) },
  { rule: 'provider-name', profiles: ['gemini'], source: 'gemini', tool: names.nameLength(128) },
  { rule: 'provider-name', profiles: ['mcp'], source: 'mcp', severity: 'warning', tool: names.nameLength(128) },
  { rule: 'provider-name', profiles: ['gemini-subset'], source: 'gemini', tool: names.parameterNames(GEMINI_PARAMETER_NAME, 'Use up to 64 letters, digits and `_`, and no digit first.') },
  { rule: 'provider-name', profiles: ['anthropic'], source: 'reports', tool: names.parameterNames(/^[\w.-]{1,64}$/, 'Use up to 64 letters, digits, `_`, `.` and `-`.') },
  { rule: 'provider-name', profiles: ['vscode'], source: 'vscode', list: envelopes.reservedPrefix },

  { rule: 'provider-envelope', profiles: ['openai', 'anthropic', 'gemini', 'bedrock', 'mcp', 'vscode'], source: 'reports', list: envelopes.mixedEnvelopes },
  { rule: 'provider-envelope', profiles: ['openai'], source: 'openaiSdk', tool: envelopes.chatToolType },
  { rule: 'provider-envelope', profiles: ['anthropic'], source: 'anthropic', tool: envelopes.schemaNeeded('anthropic') },
  { rule: 'provider-envelope', profiles: ['anthropic'], source: 'anthropicSearch', tool: envelopes.deferredAndCached },
  { rule: 'provider-envelope', profiles: ['anthropic'], source: 'anthropicSearch', list: envelopes.allDeferred },
  { rule: 'provider-envelope', profiles: ['bedrock'], source: 'bedrock', tool: envelopes.schemaNeeded('bedrock') },
  { rule: 'provider-envelope', profiles: ['mcp'], source: 'mcp', tool: envelopes.schemaNeeded('mcp') },
  { rule: 'provider-envelope', profiles: ['bedrock'], source: 'bedrock', tool: envelopes.emptyDescription },
  { rule: 'provider-envelope', profiles: ['gemini'], source: 'gemini', tool: envelopes.bothGeminiSchemas },
  { rule: 'provider-envelope', profiles: ['vscode'], source: 'vscode', tool: envelopes.vscodeFields },

  { rule: 'provider-schema', profiles: ['openai', 'anthropic', 'gemini', 'bedrock', 'mcp', 'vscode'], source: 'reports', tool: schemas.objectRoot },
  { rule: 'provider-schema', profiles: ['openai', 'anthropic', 'gemini', 'bedrock', 'mcp'], source: 'reports', tool: schemas.rootType },
  { rule: 'provider-schema', profiles: ['vscode'], source: 'copilot', severity: 'warning', tool: schemas.rootTypeOfFilledSchema },
  { rule: 'provider-schema', profiles: ['openai', 'anthropic'], source: 'reports', tool: schemas.rootKeywords(COMBINATORS) },
  { rule: 'provider-schema', profiles: ['openai'], source: 'reports', tool: schemas.rootKeywords(['enum', 'not']) },
  { rule: 'provider-schema', profiles: ['openai'], source: 'reports', tool: schemas.rootProperties },
  { rule: 'provider-schema', profiles: ['openai', 'gemini-subset'], source: 'reports', tool: schemas.arrayItems },
  { rule: 'provider-schema', profiles: ['vscode'], source: 'copilot', tool: schemas.arrayItems },
  { rule: 'provider-schema', profiles: ['openai'], source: 'reports', tool: schemas.patternFeature(/\\p\{/i, '`\\p{…}`') },
  { rule: 'provider-schema', profiles: ['openai'], source: 'reports', tool: schemas.patternFeature(LOOKAROUND, 'lookaround', isResponses) },
  { rule: 'provider-schema', profiles: ['anthropic'], source: 'anthropic', tool: schemas.olderDialect },
  { rule: 'provider-schema', profiles: ['gemini-subset'], source: 'gemini', tool: gemini.subsetKeywords },
  { rule: 'provider-schema', profiles: ['gemini-subset'], source: 'gemini', tool: gemini.singleType },
  { rule: 'provider-schema', profiles: ['gemini-subset'], source: 'gemini', tool: gemini.stringEnum },
  { rule: 'provider-schema', profiles: ['gemini-subset'], source: 'gemini', tool: strict.tuples },
  { rule: 'provider-schema', profiles: ['gemini-subset'], source: 'reports', tool: gemini.propertiesOnObjects },
  { rule: 'provider-schema', profiles: ['gemini-subset'], source: 'reports', severity: 'warning', tool: gemini.objectWithoutProperties },
  { rule: 'provider-schema', profiles: ['mcp'], source: 'mcp', tool: schemas.headerAnnotations },
  { rule: 'provider-schema', profiles: ['mcp'], source: 'mcp', severity: 'warning', tool: schemas.outputRoot },
  { rule: 'provider-schema', profiles: ['mcp'], source: 'mcpSdk', severity: 'warning', tool: schemas.booleanProperty },

  { rule: 'strict-schema', profiles: ['openai-strict'], source: 'openaiStrict', tool: strict.allRequired },
  { rule: 'strict-schema', profiles: ['openai-strict'], source: 'openaiStrict', tool: strict.closedObjects },
  { rule: 'strict-schema', profiles: ['openai-strict'], source: 'openaiStrict', tool: strict.knownFormats(OPENAI_STRICT_FORMATS) },
  { rule: 'strict-schema', profiles: ['openai-strict'], source: 'openaiSdk', tool: strict.refusedKeywords(OPENAI_STRICT_REFUSES) },
  { rule: 'strict-schema', profiles: ['openai-strict'], source: 'openaiSdk', tool: strict.tuples },
  { rule: 'strict-schema', profiles: ['openai-strict'], source: 'openaiSdk', tool: strict.keywordsBesideRef },
  { rule: 'strict-schema', profiles: ['openai-strict'], source: 'openaiSdk', tool: strict.externalReferences },
  { rule: 'strict-schema', profiles: ['openai-strict'], source: 'reports', severity: 'info', tool: strict.onceRefused },
  { rule: 'strict-schema', profiles: ['anthropic-strict'], source: 'anthropicStrict', tool: strict.closedObjects },
  { rule: 'strict-schema', profiles: ['anthropic-strict'], source: 'anthropicStrict', tool: strict.knownFormats(ANTHROPIC_STRICT_FORMATS) },
  { rule: 'strict-schema', profiles: ['anthropic-strict'], source: 'anthropicStrict', tool: strict.refusedKeywords(ANTHROPIC_STRICT_REFUSES) },
  { rule: 'strict-schema', profiles: ['anthropic-strict'], source: 'anthropicStrict', tool: strict.minItemsAboveOne },
  { rule: 'strict-schema', profiles: ['anthropic-strict'], source: 'anthropicStrict', tool: strict.anyOfBesideType },
  { rule: 'strict-schema', profiles: ['anthropic-strict'], source: 'anthropicStrict', tool: strict.scalarEnums },
  { rule: 'strict-schema', profiles: ['anthropic-strict'], source: 'anthropicStrict', tool: strict.recursion },
  { rule: 'strict-schema', profiles: ['anthropic-strict'], source: 'anthropicStrict', tool: strict.externalReferences },
  { rule: 'strict-schema', profiles: ['anthropic-strict'], source: 'anthropicStrict', tool: schemas.patternFeature(LOOKAROUND, 'lookaround') },
  { rule: 'strict-schema', profiles: ['anthropic-strict'], source: 'anthropicStrict', tool: schemas.patternFeature(/\\[1-9]|\\k</, 'a backreference') },
  { rule: 'strict-schema', profiles: ['anthropic-strict'], source: 'anthropicStrict', tool: schemas.patternFeature(/\\b/i, 'a word boundary') },
  { rule: 'strict-schema', profiles: ['bedrock-strict'], source: 'bedrockStrict', tool: strict.closedObjects },
  { rule: 'strict-schema', profiles: ['bedrock-strict'], source: 'bedrockStrict', tool: strict.recursion },
  { rule: 'strict-schema', profiles: ['bedrock-strict'], source: 'bedrockStrict', tool: strict.minItemsAboveOne },
  { rule: 'strict-schema', profiles: ['bedrock-strict'], source: 'bedrockStrict', tool: strict.externalReferences },
  { rule: 'strict-schema', profiles: ['bedrock-strict'], source: 'bedrockStrict', tool: strict.refusedKeywords(BEDROCK_STRICT_REFUSES) },

  { rule: 'provider-limit', profiles: ['openai'], source: 'reports', list: envelopes.toolCount(128, isNotResponses) },
  { rule: 'provider-limit', profiles: ['vscode'], source: 'copilot', list: envelopes.toolCount(128) },
  { rule: 'provider-limit', profiles: ['gemini'], source: 'gemini', list: envelopes.toolCount(512) },
  { rule: 'provider-limit', profiles: ['openai-strict'], source: 'openaiStrict', tool: strict.schemaSize({ properties: 5000, levels: 10, enumValues: 1000, characters: 120_000, largeEnum: [250, 15_000] }) },
  { rule: 'provider-limit', profiles: ['anthropic-strict'], source: 'anthropicStrict', list: strict.strictTotals({ tools: 20, optional: 24, unions: 16 }) },

  { rule: 'implicit-strict', profiles: ['openai'], source: 'openaiSpec', tool: envelopes.strictOmitted },

  { rule: 'description-cut', profiles: ['mcp'], source: 'claudeCode', tool: envelopes.descriptionLength(HOST_TEXT_LIMIT, 'Claude Code cuts it after') },
  { rule: 'description-cut', profiles: ['mcp'], source: 'claudeCode', instructions: envelopes.instructionsLength(HOST_TEXT_LIMIT, 'Claude Code cuts them after') },
  { rule: 'description-cut', profiles: ['openai'], source: 'azure', tool: envelopes.descriptionLength(1024, 'Azure OpenAI documents a limit of') },
  { rule: 'description-cut', profiles: ['vscode'], source: 'copilot', tool: schemas.schemaDescriptionLength(1024) },

  { rule: 'host-quirk', profiles: ['bedrock'], source: 'reports', tool: names.hyphenInName },
  { rule: 'host-quirk', profiles: ['mcp'], source: 'reports', tool: names.nameWithServer(60) },
  { rule: 'host-quirk', profiles: ['mcp'], source: 'reports', list: envelopes.cursorToolCount(80) },
  { rule: 'host-quirk', profiles: ['mcp'], source: 'mcp', tool: schemas.outputDialect },
  { rule: 'host-quirk', profiles: ['vscode'], source: 'copilot', tool: schemas.rootKeywordsDropped },
  { rule: 'host-quirk', profiles: ['vscode'], source: 'copilot', tool: schemas.boundOnlyInSchema },
];
