import { member } from '../../../base/json';
import { code } from '../../../base/text';
import type { Report, Rule } from '../../rule';
import { wordingOf } from '../../../tools/side-effects/side-effect';

/** `destructiveHint` is about data that is lost, so sending or paying does not contradict it. */
const DESTROYS = /^(?:delete|erase|destroy|purge|wipe|overwrite|drop|truncate|删除|清空|销毁|永久删除)$/;

export const contradictingAnnotation: Rule = {
  id: 'contradicting-annotation',
  severity: 'warning',
  summary: "An annotation that disagrees with the tool's side effect.",
  *checkTool({ spec, configuredRisk }) {
    const readOnly = member(spec.fields.annotations, 'readOnlyHint');
    const destructive = member(spec.fields.annotations, 'destructiveHint');
    if (readOnly === undefined && destructive === undefined) return;
    const wording = wordingOf(spec);
    const risk = configuredRisk ?? (wording?.isCertain ? wording.risk : undefined);
    const reason = configuredRisk
      ? `the config classes it as ${code(configuredRisk)}`
      : `its wording says "${wording?.evidence ?? ''}"`;
    const wrong = (hint: string, value: boolean, message: string): Report => ({
      path: ['annotations', hint],
      message: `${code(spec.name)} is marked ${message}`,
      fixes: [{ title: `Set ${hint} to ${String(value)}`, edits: [{ set: ['annotations', hint], value }] }],
    });

    if (readOnly === true && risk && risk !== 'read')
      yield wrong('readOnlyHint', false, `read-only, but ${reason}. Hosts may run it without asking.`);
    else if (readOnly === true && destructive === true)
      yield wrong('destructiveHint', false, 'both read-only and destructive. It cannot be both.');
    else if (
      destructive === false &&
      risk === 'irreversible' &&
      !configuredRisk &&
      DESTROYS.test(wording?.verb ?? wording?.evidence ?? '')
    )
      yield wrong('destructiveHint', true, `as not destructive, but ${reason}. Hosts may run it without a warning.`);
    else if (destructive === true && risk === 'read')
      yield {
        ...wrong('destructiveHint', false, `destructive, but ${reason}. Hosts will ask before each call.`),
        severity: 'info',
      };
  },
};
