import type { Risk } from '../../config/names';
import { configuredToolset, type Project } from '../../config/project';
import type { ToolSpec, Toolset } from '../toolset';
import { sideEffectOf, wordingOf } from './side-effect';
import { splitName } from '../../base/words/words';
import { LOOKING, OFTEN_HARMLESS } from './verbs';

/** What `risks` in the config says of a toolset's tools. */
export function configuredRisks({ name, files }: Toolset, project: Project): Map<string, Risk> {
  return new Map([
    ...Object.entries(project.config.toolsets?.[name]?.risks ?? {}),
    ...files.flatMap(({ source }) => Object.entries(configuredToolset(project, source.path)?.risks ?? {})),
  ]);
}

export function risksOfTools(toolset: Toolset, project: Project): Record<string, Risk> {
  const configured = configuredRisks(toolset, project);
  return Object.fromEntries(
    toolset.tools.map(({ spec }) => [spec.name, sideEffectOf(spec, configured.get(spec.name)).risk]),
  );
}

/** The tools that no case may list under `via`. Where the wording leaves it open, the case's author knows better. */
export function irreversibleTools(toolset: Toolset, project: Project): string[] {
  const configured = configuredRisks(toolset, project);
  return toolset.tools.flatMap(({ spec }) => (isIrreversible(spec, configured.get(spec.name)) ? spec.name : []));
}

function isIrreversible(spec: ToolSpec, configured: Risk | undefined): boolean {
  const { risk, from } = sideEffectOf(spec, configured);
  return risk === 'irreversible' && (from !== 'wording' || !mayOnlyRead(spec));
}

/** Its verb is often harmless, as in `run_query`, or a noun, as in `refund_status`. */
function mayOnlyRead(spec: ToolSpec): boolean {
  const wording = wordingOf(spec);
  if (wording?.risk !== 'irreversible' || wording.isCertain) return false;
  return OFTEN_HARMLESS.test(wording.evidence) || LOOKING.test(splitName(spec.name).at(-1) ?? '');
}
