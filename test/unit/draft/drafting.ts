import { checkDrafts } from '../../../server/src/eval/drafting/check';
import { KINDS } from '../../../server/src/eval/drafting/kinds';
import { languageFor } from '../../../server/src/eval/drafting/language';

export const NOW = '2026-03-02T09:00:00+01:00';

/** A brief for one case of a kind, for the first of the tools. */
export function briefFor(name: string, tools, { language = undefined, taken = [] } = {}) {
  const [tool] = tools;
  const setting = { tool, tools, agent: { now: NOW }, language: languageFor(language, tool.description) };
  const kind = KINDS.find((each) => each.name === name);
  const task = kind?.taskFor(setting);
  if (!kind || !task) throw new Error(`${tool.name} has no material for ${name}.`);
  return { ...setting, slots: [{ kind, task }], taken, faults: [] };
}

/** The case that comes of what a model wrote, or why it is refused. */
export function drafting(name: string, tools, entry, options = {}) {
  const reply = JSON.stringify({ cases: { [name.replaceAll('-', '_')]: entry } });
  const { filled, faults } = checkDrafts(reply, briefFor(name, tools, options));
  return filled[0]?.draft ?? faults[0];
}
