import type { ReportData } from '../../server/src/eval/results/run-report';
import { editorHost } from './hosts/editor';
import { standaloneHost } from './hosts/standalone';

const report = document.getElementById('report-data')?.textContent;

/** A page has one host for as long as it lives: the report file that it is in, or else the editor. */
export const host = report ? standaloneHost(JSON.parse(report) as ReportData) : editorHost();
