import { groupBy, memoize } from '../../base/collections';
import { isObject } from '../../base/json';
import { listOf } from '../../base/text';
import { walkSchema } from '../../base/schema/schema';
import type { ToolSpec } from '../../tools/toolset';
import type { LintSettings, Rule, Severity, ToolsetReport } from '../rule';
import type { ProviderLimit, LimitRule, LimitViolation } from './limit';
import { LIMITS } from './limits';
import { PROFILE_NAMES, profilesOf, type Profile, type Profiles } from './profiles';

interface Hit {
  violation: LimitViolation;
  profiles: Profile[];
  severity: Severity;
}

const profilesUnder = memoize((settings: LintSettings) =>
  memoize((spec: ToolSpec) => profilesOf(spec, settings.targets)),
);

/** A row of the table as it bears on tools with some profiles. */
interface Binding {
  limit: ProviderLimit;
  profiles: Profile[];
  severity: Severity;
  isAdvised: boolean;
}

function bind(limit: ProviderLimit, level: Severity, held: Profiles): Binding[] {
  const severity = limit.severity ?? level;
  // Of a provider that is only likely, only what it would reject is worth a word.
  const profiles = limit.profiles.filter(
    (profile) => held.get(profile) === 'target' || (held.has(profile) && severity === 'error'),
  );
  return profiles.length > 0
    ? [{ limit, profiles, severity, isAdvised: profiles.every((profile) => held.get(profile) === 'advised') }]
    : [];
}

function hitOf({ profiles, severity, isAdvised }: Binding, violation: LimitViolation): Hit {
  return { violation, profiles, severity: isAdvised ? 'warning' : (violation.severity ?? severity) };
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
  const rows = LIMITS.filter((limit) => limit.rule === id);
  const bindingsOf = memoize((held: Profiles) =>
    rows.flatMap((limit) => (limit.tool ? bind(limit, severity, held) : [])),
  );
  return {
    id,
    severity,
    summary,
    checkTool({ spec, profiles }) {
      const root = isObject(spec.parameters) ? spec.parameters : undefined;
      const written = { spec, root, nodes: root ? walkSchema(root) : [] };
      const hits: Hit[] = [];
      for (const binding of bindingsOf(profiles))
        for (const violation of binding.limit.tool?.(written) ?? []) hits.push(hitOf(binding, violation));
      return merged(hits);
    },
    checkInstructions: (text, { targets }) =>
      targets.length === 0 || targets.includes('mcp')
        ? rows.flatMap((limit) => [...(limit.instructions?.(text) ?? [])])
        : [],
    checkToolset(tools, settings) {
      const profilesFor = profilesUnder(settings);
      const hits = rows.flatMap((limit) => {
        const held = limit.list
          ? tools.filter(({ spec }) => limit.profiles.some((profile) => profilesFor(spec).has(profile)))
          : [];
        const [binding] = held[0] ? bind(limit, severity, profilesFor(held[0].spec)) : [];
        return binding ? Array.from(limit.list?.(held) ?? [], (violation) => hitOf(binding, violation)) : [];
      });
      return merged(hits);
    },
  };
}
