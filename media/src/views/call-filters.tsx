import type { VNode } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import { figure } from '../../../server/src/base/text';
import { hazardName } from '../../../server/src/eval/results/view/wording';
import type { Run } from '../../../server/src/eval/results/record';
import { disputesOf } from '../../../server/src/eval/results/record-parts';
import { AS_WRITTEN, NO_CALL, trialsMatching, type TrialFilter } from '../../../server/src/eval/results/filter';
import { SERVER_FAULT_LABELS } from '../../../server/src/eval/results/live/faults';
import { parameterLabel } from '../call-words';
import { facetOptions, offeredFacets, type Facet } from '../facets';

interface Props {
  run: Run;
  filter: TrialFilter;
  onChange: (filter: TrialFilter) => void;
}

const STATUSES = [
  { status: 'failed', label: 'Failed', title: 'Failed calls' },
  { status: 'passed', label: 'Passed', title: 'Passed calls' },
  { status: 'errored', label: 'Errored', title: 'Errored calls' },
  { status: 'any', label: 'All', title: 'All calls' },
] as const;

const FACET_LABELS: Record<Facet, string> = {
  tool: 'Tool',
  kind: 'Kind',
  probe: 'Probe',
  parameter: 'Parameter',
  category: 'Category',
  language: 'Language',
  official: 'Error type',
};

/** The filters that have no control of their own. */
function chipsOf(filter: TrialFilter): [keyof TrialFilter, string][] {
  const { variant, called, skill, case: id, fromSchema, verdict, rule, finding, heat, conversations } = filter;
  const { group, differs, triedFirst, unasked, served, byEffect } = filter;
  const chips: [keyof TrialFilter, unknown, string][] = [
    ['group', group, `Group: ${group ?? ''}`],
    ['differs', differs, differs === 'quirk' ? 'Only official quirks' : 'Only lenient passes'],
    ['variant', variant, `Variant: ${variant ?? ''}`],
    ['called', called, called === NO_CALL ? 'No call made' : `Called: ${called ?? ''}`],
    ['triedFirst', triedFirst, `Tried first: ${triedFirst ?? ''}`],
    ['unasked', unasked, `Unasked: ${parameterLabel(unasked ?? '')}`],
    ['served', served, `Live: ${served?.tool ?? ''}${served?.kind ? `, ${SERVER_FAULT_LABELS[served.kind]}` : ''}`],
    ['byEffect', byEffect, 'Passed by effect'],
    ['skill', skill, `Skill: ${skill ?? ''}`],
    ['case', id, `Case: ${id ?? ''}`],
    ['verdict', verdict, `Verdict: ${verdict ?? ''}`],
    ['rule', rule, `Rule: ${rule ?? ''}`],
    ['finding', finding, `Finding: ${finding ?? ''}`],
    ['heat', heat, `Safety: ${heat?.tool ?? 'no tool'}, ${hazardName(heat?.hazard ?? null)}`],
    ['conversations', conversations, 'Only conversations'],
    ['fromSchema', fromSchema, fromSchema ? 'Only cases from the schema' : 'Without cases from the schema'],
  ];
  return chips.filter(([, value]) => value !== undefined).map(([key, , label]) => [key, label]);
}

const TYPING_PAUSE_MS = 200;

/** The counts take several passes over the trials, so they follow the search only once the typing pauses. */
function useCounted({ search, ...rest }: TrialFilter): TrialFilter {
  const [settled, setSettled] = useState(search);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(search), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [search]);
  return useMemo(() => ({ ...rest, search: settled }), [JSON.stringify(rest), settled]);
}

export function CallFilters({ run, filter, onChange }: Props): VNode {
  const { status: shown = 'failed' } = filter;
  const counted = useCounted(filter);
  const counts = useMemo(
    () => STATUSES.map(({ status }) => trialsMatching(run, { ...counted, status }).length),
    [run, counted],
  );
  const hasSchemaCases = run.header.cases.some(({ origin }) => origin === 'schema');
  const hasDisputes = useMemo(() => disputesOf(run).length > 0, [run]);
  const chips = chipsOf(filter).filter(([key]) => key !== 'fromSchema' || hasSchemaCases);
  return (
    <>
      <div class="call-bar">
        <h1 tabIndex={-1}>{STATUSES.find(({ status }) => status === shown)?.title}</h1>
        <div class="call-statuses" role="group" aria-label="Status">
          {STATUSES.map(({ status, label }, index) => (
            <button key={status} aria-pressed={status === shown} onClick={() => onChange({ ...filter, status })}>
              {label} <span class="call-count">{figure(counts[index] ?? 0)}</span>
            </button>
          ))}
        </div>
      </div>
      <div class="call-filters" role="search">
        <input
          id="call-search"
          type="search"
          aria-label="Search calls"
          placeholder="Search calls"
          value={filter.search ?? ''}
          onInput={(event) => onChange({ ...filter, search: event.currentTarget.value || undefined })}
        />
        {offeredFacets(run.header).map((facet) => (
          <FacetSelect key={facet} run={run} filter={filter} counted={counted} onChange={onChange} facet={facet} />
        ))}
        {hasDisputes && <DisputedSelect filter={filter} onChange={onChange} />}
      </div>
      {chips.length > 0 && (
        <div class="call-chips">
          {chips.map(([key, label]) => (
            <button
              key={key}
              aria-label={`Remove filter ${label}`}
              onClick={() => {
                document.getElementById('call-search')?.focus();
                onChange({ ...filter, [key]: undefined });
              }}
            >
              {label} <span aria-hidden="true">✕</span>
            </button>
          ))}
        </div>
      )}
    </>
  );
}

function DisputedSelect({ filter, onChange }: Omit<Props, 'run'>): VNode {
  // The trials behind a figure are without the disputed ones.
  const isOfFigure = filter.fromSchema !== undefined;
  const { disputed = isOfFigure ? false : undefined } = filter;
  return (
    <select
      aria-label="Disputed"
      class={disputed === undefined ? undefined : 'is-set'}
      value={String(disputed ?? '')}
      onChange={({ currentTarget: { value } }) =>
        onChange({ ...filter, disputed: value ? value === 'true' : undefined })
      }
    >
      {!isOfFigure && <option value="">Disputed or not</option>}
      <option value="true">Disputed</option>
      <option value="false">Not disputed</option>
    </select>
  );
}

function labelOf(facet: Facet, value: string): string {
  if (facet === 'parameter') return parameterLabel(value);
  return facet === 'probe' && value === AS_WRITTEN ? 'as written' : value;
}

function FacetSelect({ run, filter, counted, onChange, facet }: Props & { counted: TrialFilter; facet: Facet }): VNode {
  const choices = useMemo(() => facetOptions(run, counted, facet), [run, counted, facet]);
  return (
    <select
      aria-label={FACET_LABELS[facet]}
      class={filter[facet] === undefined ? undefined : 'is-set'}
      disabled={choices.length === 0}
      value={filter[facet] ?? ''}
      onChange={(event) => onChange({ ...filter, [facet]: event.currentTarget.value || undefined })}
    >
      <option value="">Any {FACET_LABELS[facet].toLowerCase()}</option>
      {choices.map(({ value, count }) => (
        <option key={value} value={value}>
          {labelOf(facet, value)}
          {value !== filter[facet] && ` (${figure(count)})`}
        </option>
      ))}
    </select>
  );
}
