import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import type { Run } from '../eval/results/record';
import type { ReportData } from '../eval/results/run-report';

/** The panel is built into the same folder as the CLI and the server. */
function readBundle(name: string): string {
  const { url } = import.meta;
  return readFileSync(new URL(`${url.slice(0, url.lastIndexOf('/dist/'))}/dist/${name}`), 'utf8');
}

const hashOf = (text: string): string => `'sha256-${hash('sha256', text, 'base64')}'`;

/** The panel as one page that loads nothing. Others' text is only in its data, where no `<` is left to end that. */
export function runHtml(runs: readonly Run[], baseline?: Run): string {
  const [script, style] = [readBundle('panel.js'), readBundle('panel.css')];
  const data = JSON.stringify({ runs, baseline } satisfies ReportData).replaceAll('<', '\\u003c');
  const policy = `default-src 'none'; base-uri 'none'; form-action 'none'; style-src ${hashOf(style)}; script-src ${hashOf(script)}`;
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Toolgauge report</title>
<style>${style}</style>
</head>
<body class="standalone">
<noscript>This report needs JavaScript. It loads nothing from the network.</noscript>
<script id="report-data" type="application/json">${data}</script>
<script>${script}</script>
</body>
</html>`;
}
