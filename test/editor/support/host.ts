import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { cp, mkdir, readFile, writeFile } from 'node:fs/promises';
import { basename, delimiter, dirname, join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { promisify } from 'node:util';
import { downloadAndUnzipVSCode, runVSCodeCommand } from '@vscode/test-electron';
import { _electron, chromium, type Page } from 'playwright-core';

export interface HostOptions {
  /** An empty folder for the profile. */
  profile: string;
  workspace: string;
  settings?: Record<string, unknown>;
  /** Leaves workspace trust on, so that the folder opens in Restricted Mode. */
  restricted?: boolean;
  env?: Record<string, string>;
  /** The folders of further extensions to install. */
  extensions?: string[];
}

/** A real VS Code, with the packaged extension installed in a fresh profile. */
export interface Host {
  page: Page;
  /** The text of the file that holds machine-scoped settings. */
  machineSettings(): Promise<string>;
  close(): Promise<void>;
}

const VSIX = resolve('toolgauge.vsix');
const VIEWPORT = { width: 1280, height: 860 };
const QUIET_SETTINGS = {
  'workbench.startupEditor': 'none',
  'workbench.tips.enabled': false,
  'workbench.reduceMotion': 'on',
  // A tooltip under the resting pointer would cover the next thing to click.
  'workbench.hover.delay': 600_000,
  'workbench.colorTheme': 'Dark Modern',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'security.workspace.trust.startupPrompt': 'never',
  'window.dialogStyle': 'custom',
  'editor.minimap.enabled': false,
  'editor.autoClosingBrackets': 'never',
  'editor.autoClosingQuotes': 'never',
  'editor.autoSurround': 'never',
  'chat.disableAIFeatures': true,
  'git.enabled': false,
  'json.schemaDownload.enable': false,
  'telemetry.telemetryLevel': 'off',
  'extensions.ignoreRecommendations': true,
  'extensions.autoCheckUpdates': false,
  'update.mode': 'none',
};

export async function launchHost(options: HostOptions): Promise<Host> {
  if (!existsSync(VSIX)) throw new Error('toolgauge.vsix is missing. Run `npm run package` first.');
  const codeServer = process.env.TOOLGAUGE_CODE_SERVER || onPath('code-server');
  return codeServer ? launchCodeServer(resolve(codeServer), options) : launchDesktop(options);
}

function onPath(...programs: string[]): string | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return programs.flatMap((program) => folders.map((folder) => join(folder, program))).find(existsSync);
}

async function prepareProfile({ profile, settings, extensions = [] }: HostOptions, settingsFolders: string[]) {
  for (const folder of settingsFolders) {
    await mkdir(join(profile, 'data', folder), { recursive: true });
    await writeFile(join(profile, 'data', folder, 'settings.json'), JSON.stringify({ ...QUIET_SETTINGS, ...settings }));
  }
  for (const folder of extensions) await cp(folder, join(profile, 'extensions', basename(folder)), { recursive: true });
  return [`--user-data-dir=${join(profile, 'data')}`, `--extensions-dir=${join(profile, 'extensions')}`];
}

const trustFlags = ({ restricted }: HostOptions) => (restricted ? [] : ['--disable-workspace-trust']);

async function launchCodeServer(program: string, options: HostOptions): Promise<Host> {
  const executablePath = onPath('chromium', 'chromium-browser', 'google-chrome');
  if (!executablePath) throw new Error('code-server needs a browser: put chromium on the PATH.');
  const flags = [
    ...(await prepareProfile(options, ['User', 'Machine'])),
    `--config=${join(options.profile, 'config.yaml')}`,
  ];
  const env = {
    ...process.env,
    // code-server needs the Node that it ships with. Under another, extensions silently never start.
    PATH: dirname(program) + delimiter + process.env.PATH,
    XDG_DATA_HOME: options.profile,
    EXTENSIONS_GALLERY: '{}',
    ...options.env,
  };
  await promisify(execFile)(program, [...flags, '--install-extension', VSIX], { env });

  const serve = ['--auth=none', '--bind-addr=127.0.0.1:0', '--disable-telemetry', '--disable-update-check'];
  // A process group of its own, so that its extension hosts end with it.
  const server = spawn(program, [...flags, ...serve, ...trustFlags(options)], {
    env,
    detached: true,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const exited = once(server, 'exit');
  const stop = async () => {
    if (server.exitCode === null) process.kill(-server.pid!, 'SIGKILL');
    await exited;
  };
  try {
    const port = await new Promise<string>((found, reject) => {
      createInterface(server.stdout).on('line', (line) => {
        const match = /listening on http:\/\/127\.0\.0\.1:(\d+)/.exec(line);
        if (match) found(match[1]!);
      });
      void exited.then(() => reject(new Error('code-server ended before it listened.')));
    });
    const browser = await chromium.launch({ executablePath });
    const page = await browser.newPage({ viewport: VIEWPORT, locale: 'en-US' });
    await page.goto(`http://localhost:${port}/?folder=${encodeURIComponent(options.workspace)}`, { timeout: 90_000 });
    return {
      page,
      machineSettings: () => readFile(join(options.profile, 'data/Machine/settings.json'), 'utf8'),
      close: () => browser.close().finally(stop),
    };
  } catch (error) {
    await stop();
    throw error;
  }
}

async function launchDesktop(options: HostOptions): Promise<Host> {
  const flags = await prepareProfile(options, ['User']);
  const executablePath = await downloadAndUnzipVSCode();
  await runVSCodeCommand([...flags, '--install-extension', VSIX]);

  const env = { ...process.env, ...options.env } as Record<string, string>;
  // Set in VS Code's own terminal, where it would start Electron as plain Node.
  delete env.ELECTRON_RUN_AS_NODE;
  const quiet = ['--no-sandbox', '--skip-welcome', '--skip-release-notes', '--use-inmemory-secretstorage'];
  const app = await _electron.launch({
    executablePath,
    env,
    args: [...flags, ...quiet, ...trustFlags(options), options.workspace],
  });
  const page = await app.firstWindow();
  await page.setViewportSize(VIEWPORT);
  return {
    page,
    machineSettings: () => readFile(join(options.profile, 'data/User/settings.json'), 'utf8'),
    close: () => app.close(),
  };
}
