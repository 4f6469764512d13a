import { toPointer } from '../../../base/json';
import { requiredNames } from '../../../base/schema/schema';
import { code, literal } from '../../../base/text';
import { around } from '../../../base/words/prose';
import { foldName } from '../../../base/words/words';
import type { Scalar } from '../../../tools/readers/handlers/facts';
import type { Tool } from '../../../tools/toolset';
import { at, type Rule } from '../../rule';
import { describedIn, handledIn, withHandler, type Described } from './handled';

const STATED =
  /(?:\bdefaults?(?: value)?(?: to| is|\s?[:=])?|默认值?[为是:：]?)\s?(?:['"`]([^'"`\n]{1,60})['"`]|(-?\d+(?:,\d{3})*(?:\.\d+)?)|([\w-]+))(.{0,12})/i;
const DEPENDS =
  /\b(?:if|when|unless|for|otherwise|or)\b(?! (?:not |un)(?:specified|provided|given|set)| omitted)|如果/i;
/** "30 seconds" may be a default of 30000. */
const UNIT = /^\s?(?:[kmg]i?b?\b|%|[smhd]\b|sec|min|hour|day|week|month|year|万|秒|分|小时|天)/i;
const SCALES = [1000, 1024, 1024 ** 2, 1e6, 60, 6e4, 3600, 36e5, 86_400, 864e5, 24, 7, 30, 365, 12, 0.01, 1e4];

/** The one default that a description states outright, if it is of the type of `taken` and not that in other units. */
function statedDefault({ text, facets }: Described, taken: Scalar): Scalar | undefined {
  const match = STATED.exec(text);
  if (!match || text.match(/default|默认/gi)?.length !== 1) return undefined;
  if (DEPENDS.test(around(text, match.index)[1]) || /^\W*(?:if|when|for)\b/i.test(around(text, match.index)[0]))
    return undefined;
  const [, quoted, digits, word = '', after = ''] = match;
  if (typeof taken === 'boolean') return /^(?:true|false)$/i.test(word) ? /^t/i.test(word) : undefined;
  if (typeof taken === 'string')
    return (
      quoted ?? (facets.some((facet) => Array.isArray(facet.enum) && facet.enum.includes(word)) ? word : undefined)
    );
  if (digits === undefined) return undefined;
  const value = Number(digits.replaceAll(',', ''));
  return UNIT.test(after) && SCALES.some((scale) => Math.abs(value * scale - taken) < 1e-9) ? undefined : value;
}

/** A `default:` member only tells. A signature or a `.default()` puts the value in, and the code's own is never taken. */
function onlyTells({ code: written }: Tool, { node }: Described): boolean {
  const key = written?.origins.get(toPointer(at(node, 'default')))?.key;
  return key !== undefined && /^["']?default["']?\s*:/.test(key.source.text.slice(key.offset, key.offset + 20));
}

export const defaultMismatch: Rule = {
  id: 'default-mismatch',
  severity: 'warning',
  summary: 'A default that differs from the one that the handler takes.',
  *checkToolset(tools) {
    for (const handled of handledIn(tools)) {
      const [tool, { fallbacks }] = handled;
      for (const fallback of fallbacks) {
        const { key, value: taken } = fallback;
        const parameter = describedIn(tool.spec).get(key);
        // An empty value mostly stands for none, until later code decides.
        if (!parameter || taken === '' || taken === 0) continue;
        const { node } = parameter;
        const preset = node.schema.default ?? undefined;
        if (requiredNames(node.parent?.schema ?? {}).includes(key)) continue;
        if (preset !== undefined && !onlyTells(tool, parameter)) continue;
        const stated = preset ?? statedDefault(parameter, taken);
        if (stated === undefined || typeof stated === 'object' || typeof stated !== typeof taken) continue;
        if (stated === taken || (typeof stated === 'string' && foldName(stated) === foldName(String(taken)))) continue;
        yield withHandler(handled, fallback, 'The default in the code', (where) => ({
          path: preset === undefined ? parameter.textPath : at(node, 'default'),
          message: `${code(key)} is said to default to ${literal(stated)}, but the code takes ${literal(taken)} (${where}). Make them agree.`,
        }));
      }
    }
  },
};
