import { expect, test } from 'vitest';
import { lintFile } from '../../server/src/lint/engine';
import { WORDING_RULES } from '../../server/src/lint/rules/wording';
import { loadToolFiles } from '../../server/src/tools/search/load';
import { data } from './shared';

// Both lists are model-labelled: a model read the real toolsets, and noted their flaws and what only looks like one.
const { files } = await loadToolFiles([data('toolsets')]);
const findings = files
  .flatMap((file) => lintFile(file))
  .filter(({ rule }) => WORDING_RULES.some(({ id }) => id === rule));

/** The rules that report `tool.parameter`, or a tool apart from its parameters, at one of these levels. */
function rulesAt(place: string, ...levels: string[]) {
  const [name, parameter] = place.split('.');
  expect(files.flatMap((file) => file.tools.map(({ spec }) => spec.name))).toContain(name);
  return findings
    .filter((each) => each.tool?.spec.name === name && each.parameter === parameter && levels.includes(each.severity))
    .map(({ rule }) => rule);
}

test.each([
  ['firecrawl_crawl.delay', 'missing-parameter-description'],
  ['API-patch-page.archived', 'missing-parameter-description'],
  ['directory_tree.excludePatterns', 'missing-parameter-description'],
  ['maps_around_search.radius', 'unstated-unit'],
  ['maps_regeocode.location', 'unstated-format'],
  ['mark_all_notifications_read.lastReadAt', 'unstated-format'],
  ['get_job_logs.job_id', 'condition-in-prose'],
  ['browser_find.text', 'condition-in-prose'],
  ['sub_issue_write.method', 'missing-enum'],
  ['copilot_getProjectSetupInfo.projectType', 'missing-enum'],
  ['maps_distance.type', 'missing-enum'],
  ['API-get-block-children.page_size', 'limit-in-prose'],
  ['browser_wait_for.time', 'limit-in-prose'],
  ['list_issues.state', 'inconsistent-naming'],
  ['actions_list.per_page', 'inconsistent-naming'],
  ['retrieve_file_content_from_directory.filename', 'inconsistent-naming'],
  ['label_write', 'unknown-mention'],
  ['list_directory_with_sizes', 'overlapping-tools'],
  ['read_file', 'deprecated-tool'],
  ['API-get-user', 'repeated-text'],
])('%s is reported by %s', (place, rule) => {
  expect(rulesAt(place, 'warning', 'info')).toContain(rule);
});

test.each([
  'create_issue.owner',
  'browser_navigate',
  'maps_weather',
  'write_file.content',
  'API-post-search.sort',
  'create_entities.entities',
  'search_files.pattern',
  'press_key.key',
  'book_shipment.service_level',
  'copilot_multiReplaceString',
  'actions_list.method',
  'create_or_update_file.sha',
  'assign_copilot_to_issue.base_ref',
  'maps_direction_walking',
  'maps_direction_driving',
  'star_repository',
  'unstar_repository',
  'API-get-users',
  'click.pageId',
  'get_job_logs.tail_lines',
])('%s gets no warning', (place) => {
  expect(rulesAt(place, 'warning', 'error')).toEqual([]);
  expect(rulesAt(place, 'info').filter((rule) => /^(?:missing-enum|unstated-format)$/.test(rule))).toEqual([]);
});
