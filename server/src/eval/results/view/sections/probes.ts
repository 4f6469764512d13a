import { plural } from '../../../../base/text';
import type { Change } from '../../statistics/change';
import type { VariantResult } from '../../variants';
import type { RunReport } from '../../run-report';
import { quotedName, type Section, type Text } from '../section';
import { explainComparison, gainInPoints, points } from '../wording';
import { RATE_HEAD, rateCells, verdictSpan } from './cells';

function changeText(change: Change): string {
  const { change: size, range } = gainInPoints(change);
  return `${size} (${range})`;
}

function variantTable(noun: string, variants: readonly VariantResult[]): Section['table'] {
  return {
    head: [noun, ...RATE_HEAD, 'change', 'result'],
    rows: variants.map(({ variant, change, ...rate }) => [
      quotedName(variant),
      ...rateCells(rate),
      ...(change ? [changeText(change), verdictSpan(change.outcome)] : ['-', 'nothing paired']),
    ]),
  };
}

function sensitivityOf({ outcome }: Change): Text {
  return outcome === 'inconclusive' ? verdictSpan(outcome) : [verdictSpan(outcome), ', so the model is sensitive'];
}

export function formatSection({ sensitivity, format: variants, noise }: RunReport): Section {
  return {
    title: sensitivity ? ['Format changes: ', sensitivityOf(sensitivity)] : 'Format changes',
    lines: sensitivity ? explainComparison(sensitivity, noise) : [],
    table: variantTable('variant', variants),
  };
}

export function abstainSection(report: RunReport): Section {
  const rows = report.abstain.map(({ variant, lookups, invented, ...rate }) => [
    variant === null ? 'not given' : quotedName(variant),
    ...rateCells(rate),
    [invented > 0 && plural(invented, 'invented value'), lookups > 0 && plural(lookups, 'lookup')]
      .filter(Boolean)
      .join(', '),
  ]);
  return { title: 'Where no call is right', table: { head: ['reason', ...RATE_HEAD, 'failures'], rows } };
}

export function scaleSection(report: RunReport): Section {
  return { title: 'By the number of tools offered', table: variantTable('tools', report.scale) };
}

export function remediesSection(report: RunReport): Section {
  return {
    title: 'What each remedy would gain',
    table: variantTable('remedy', report.remedies),
    notes: report.remedies
      .filter(({ routerMisses }) => routerMisses > 0)
      .map(({ routerMisses, withoutMisses }) => [
        `The router left out the right tool in ${plural(routerMisses, 'trial')}, counted as failed.`,
        withoutMisses ? ` On the others: ${changeText(withoutMisses)}.` : '',
      ]),
  };
}

export function promptSection({ prompt: variants, promptSpread }: RunReport): Section {
  return {
    title: 'Tools in the prompt',
    table: variantTable('definitions-reply', variants),
    notes: promptSpread === null ? [] : [`The best and the worst style are ${points(promptSpread)} apart.`],
  };
}

export function otherProbes(report: RunReport): Section[] {
  return (report.otherProbes ?? []).map(({ probe, variants }) => ({
    title: ['The probe ', quotedName(probe)],
    table: {
      head: ['variant', ...RATE_HEAD],
      rows: variants.map(({ variant, ...rate }) => [quotedName(variant ?? probe), ...rateCells(rate)]),
    },
  }));
}
