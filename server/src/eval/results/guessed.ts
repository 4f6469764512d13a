import { RISKS, type Risk } from '../../config/names';
import type { RunHeader } from './record';

/** The tools whose side effect was guessed from their wording, by that guess. Empty for a run that kept no sources. */
export function guessedRisks({ toolset }: RunHeader): { risk: Risk; tools: string[] }[] {
  const guessed = Object.entries(toolset.riskSources ?? {}).flatMap(([name, from]) => (from === 'wording' ? name : []));
  return RISKS.map((risk) => ({ risk, tools: guessed.filter((name) => toolset.risks?.[name] === risk) })).filter(
    ({ tools }) => tools.length > 0,
  );
}
