import { render } from 'preact';
import type { ReportData } from '../../server/src/eval/results/run-report';
import { App } from './app';
import { editorHost } from './hosts/editor';
import { standaloneHost } from './hosts/standalone';
import './panel.css';

const report = document.getElementById('report-data')?.textContent;
const host = report ? standaloneHost(JSON.parse(report) as ReportData) : editorHost();

render(<App host={host} />, document.body.appendChild(document.createElement('div')));
