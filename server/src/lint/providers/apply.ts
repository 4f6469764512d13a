import { groupBy, memoize } from '../../base/collections';
import { isObject } from '../../base/json';
import { listOf } from '../../base/text';
import { walkSchema } from '../../toolset/schema';
import type { ToolSpec } from '../../toolset/toolset';
import type { Rule, Severity, ToolsetReport } from '../rule';
import type { LintSettings } from '../settings';
import type { Limit, LimitRule, Violation } from './limit';
import { LIMITS } from './limits';
import { PROFILE_NAMES, profilesOf, type Profile, type Profiles } from './profiles';

interface Hit {
  violation: Violation;
  profiles: Profile[];
  severity: Severity;
}

const profilesUnder = memoize((settings: LintSettings) =>
  memoize((spec: ToolSpec) => profilesOf(spec, settings.targets)),
);

function hitsOf(limit: Limit, level: Severity, held: Profiles, check: () => Iterable<Violation> | undefined): Hit[] {
  const severity = limit.severity ?? level;
  // Of a provider that is only likely, only what it would reject is worth a word.
  const profiles = limit.profiles.filter(
    (profile) => held.get(profile) === 'target' || (held.has(profile) && severity === 'error'),
  );
  if (profiles.length === 0) return [];
  const isAdvised = profiles.every((profile) => held.get(profile) === 'advised');
  return Array.from(check() ?? [], (violation) => ({
    violation,
    profiles,
    severity: isAdvised ? 'warning' : (violation.severity ?? severity),
  }));
}

/** What several providers reject is one finding that names them all. */
function merged(hits: Hit[]): ToolsetReport[] {
  if (hits.length === 0) return [];
  const same = groupBy(hits, ({ violation: { tool, path, message } }) => JSON.stringify([tool?.path, path, message]));
  return [...same.values()].flatMap((group) => {
    const [worst] = group.toSorted((a, b) => Number(b.severity === 'error') - Number(a.severity === 'error'));
    if (!worst) return [];
    const { cure, message, ...report } = worst.violation;
    const providers = listOf([
      ...new Set(group.flatMap(({ profiles }) => profiles.map((profile) => PROFILE_NAMES[profile]))),
    ]);
    return {
      ...report,
      severity: worst.severity,
      message: cure === undefined ? message : `${message} is rejected by ${providers}. ${cure}`,
    };
  });
}

/** The rule that reports one kind of row of the table of limits. */
export function limitRule(id: LimitRule, severity: Severity, summary: string): Rule {
  const ofTools = LIMITS.filter((limit) => limit.rule === id && limit.tool);
  const ofLists = LIMITS.filter((limit) => limit.rule === id && limit.list);
  return {
    id,
    severity,
    summary,
    checkTool({ spec, profiles }) {
      const root = isObject(spec.parameters) ? spec.parameters : undefined;
      const written = { spec, root, nodes: root ? walkSchema(root) : [] };
      return merged(ofTools.flatMap((limit) => hitsOf(limit, severity, profiles, () => limit.tool?.(written))));
    },
    checkToolset(tools, settings) {
      const profilesFor = profilesUnder(settings);
      return merged(
        ofLists.flatMap((limit) => {
          const held = tools.filter(({ spec }) => limit.profiles.some((profile) => profilesFor(spec).has(profile)));
          return held[0] ? hitsOf(limit, severity, profilesFor(held[0].spec), () => limit.list?.(held)) : [];
        }),
      );
    },
  };
}
