import { mkdir, mkdtemp, readFile, realpath, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import type { FrameLocator, Locator, Page } from 'playwright-core';
import { afterEach, expect, vi } from 'vitest';
import { launchHost, type Host, type HostOptions } from './host';

const THEME_CLASSES = {
  'Dark Modern': 'vscode-dark',
  'Light Modern': 'vscode-light',
  'Dark High Contrast': 'vscode-high-contrast',
};

/** What a user does in VS Code, and what they see there. Every step waits for its own effect. */
export class Editor {
  readonly page: Page;
  /** The page inside the Toolgauge view. */
  readonly panel: FrameLocator;

  private constructor(
    readonly host: Host,
    readonly workspace: string,
    private readonly root: string,
  ) {
    this.page = host.page;
    this.page.setDefaultTimeout(30_000);
    this.panel = this.page.frameLocator('iframe.webview').frameLocator('#active-frame');
  }

  /** Opens a new folder that holds `files`. */
  static async open(files: Record<string, string>, options: Omit<HostOptions, 'profile' | 'workspace'> = {}) {
    const root = await realpath(await mkdtemp(join(tmpdir(), 'toolgauge-')));
    const workspace = join(root, 'bike-shop');
    for (const [name, text] of Object.entries(files)) {
      await mkdir(dirname(join(workspace, name)), { recursive: true });
      await writeFile(join(workspace, name), text);
    }
    const editor = new Editor(
      await launchHost({ ...options, profile: join(root, 'profile'), workspace }),
      workspace,
      root,
    );
    try {
      await editor.page.locator('.explorer-folders-view .monaco-list-row').first().waitFor({ timeout: 90_000 });
    } catch (error) {
      await editor.close();
      throw error;
    }
    return editor;
  }

  async close() {
    await this.host.close();
    await rm(this.root, { recursive: true, force: true, maxRetries: 5 });
  }

  /** Makes the next run ask the model. */
  async emptyCache() {
    await rm(join(this.workspace, '.toolgauge/cache'), { recursive: true, force: true });
  }

  get quickInput(): Locator {
    return this.page.locator('.quick-input-widget');
  }

  get toolsets(): Locator {
    return this.page.locator('.pane', { has: this.page.locator('.pane-header', { hasText: 'Toolsets' }) });
  }

  get dialog(): Locator {
    return this.page.locator('.monaco-dialog-box');
  }

  get problems(): Locator {
    return this.page.locator('.markers-panel');
  }

  /** Clicks an item of the open picker. */
  async pick(label: string | RegExp) {
    await this.quickInput.locator('.monaco-list-row .label-name', { hasText: label }).first().click();
  }

  /** Waits for the input box with this title, and answers it. */
  async answer(title: string | RegExp, text: string) {
    await this.quickInput.locator('.quick-input-title', { hasText: title }).waitFor();
    await this.quickInput.locator('.quick-input-box input').fill(text);
    await this.page.keyboard.press('Enter');
  }

  /** Answers the file dialog with this title. Enter while it lists a folder can leave it deaf to any further one. */
  async choosePath(title: string, path: string) {
    const heading = this.quickInput.locator('.quick-input-title', { hasText: title });
    const input = this.quickInput.locator('.quick-input-box input');
    let shown: string | undefined;
    const isSettled = async () => {
      if ((await input.inputValue()) !== path) {
        shown = undefined;
        await input.fill(path);
        return false;
      }
      const before = shown;
      shown = await this.quickInput.locator('.quick-input-list').innerText();
      return shown === before && (await this.quickInput.locator('.monaco-progress-container.active').count()) === 0;
    };
    await heading.waitFor();
    await this.quickInput.locator('.monaco-list-row', { hasText: '..' }).first().waitFor();
    // The dialog shows that it is busy only after 800 ms.
    await expect.poll(isSettled, { timeout: 30_000, interval: 1000 }).toBe(true);
    await input.press('Enter');
    await heading.waitFor({ state: 'hidden' });
  }

  private async quickOpen(text: string, label: string) {
    await this.page.locator('.command-center-center').click();
    await this.quickInput.locator('.quick-input-box input').fill(text);
    await this.pick(label);
  }

  async command(title: string) {
    await this.quickOpen(`>${title}`, title);
  }

  async openFile(name: string) {
    await this.quickOpen(name, name);
    await this.page.locator(`.editor-instance .monaco-editor[data-uri$="/${name}"] .view-line`).first().waitFor();
  }

  async goToLine(line: number, column = 1) {
    await this.quickOpen(`:${line}:${column}`, `line ${line}`);
    await this.page.locator('[id="status.editor.selection"]', { hasText: `Ln ${line},` }).waitFor();
  }

  /** The line of the cursor, from 1. */
  async cursorLine(): Promise<number> {
    return Number(/Ln (\d+)/.exec(await this.page.locator('[id="status.editor.selection"]').innerText())?.[1]);
  }

  /** Takes a quick fix for the finding at the cursor. */
  async quickFix(title: string | RegExp) {
    await this.page.locator('.lightBulbWidget, [class*="codicon-gutter-lightbulb"]').first().waitFor();
    const row = this.page.locator('.action-widget .monaco-list-row', { hasText: title }).first();
    // VS Code drops the request for the menu if diagnostics arrive meanwhile.
    const openMenu = async () => {
      if (!(await row.isVisible())) await this.page.keyboard.press('ControlOrMeta+.');
      return row.waitFor({ timeout: 3000 }).then(
        () => true,
        () => false,
      );
    };
    await expect.poll(openMenu, { timeout: 30_000 }).toBe(true);
    await this.screenshot('quick fix');
    // The menu ignores the pointer until it has moved.
    await row.hover({ force: true });
    await row.click();
  }

  /** A row of the Toolsets view. */
  treeRow(label: string | RegExp): Locator {
    return this.toolsets.locator('.monaco-list-row', { has: this.page.locator('.label-name', { hasText: label }) });
  }

  async fold(label: string | RegExp, state: 'open' | 'shut') {
    const row = this.treeRow(label);
    // A click is lost if the tree is refreshed under it.
    const settle = async () => {
      const isRight = (await row.getAttribute('aria-expanded')) === String(state === 'open');
      if (!isRight) await row.locator('.monaco-tl-twistie').click();
      return isRight;
    };
    await expect.poll(settle, { timeout: 30_000, interval: 500 }).toBe(true);
  }

  /** Clicks a button that a row of the Toolsets view shows under the pointer. */
  async treeButton(label: string | RegExp, button: string) {
    await this.treeRow(label).hover();
    await this.treeRow(label).getByRole('button', { name: button }).click();
  }

  lens(title: string): Locator {
    return this.page.locator('.codelens-decoration a', { hasText: title });
  }

  /** The page holds lenses in the order in which they came into view, so one is found by its line. */
  lensAbove(line: string, title: string): Locator {
    return this.page
      .locator(`.codelens-decoration a:text("${title}"):above(.view-line:has-text("${line}"), 30)`)
      .first();
  }

  /** A click is lost if the lenses are drawn again under it, as they are a moment after each run. */
  async clickLens(lens: Locator, hasWorked: () => boolean) {
    const click = async () => {
      if (!hasWorked()) await lens.click();
      return vi.waitUntil(hasWorked, 5000).then(
        () => true,
        () => false,
      );
    };
    await expect.poll(click, { timeout: 60_000 }).toBe(true);
  }

  squiggles(severity?: 'error' | 'warning' | 'info'): Locator {
    return this.page.locator(severity ? `.squiggly-${severity}` : '[class*="squiggly-"]');
  }

  notification(text: string | RegExp): Locator {
    return this.page.locator('.notification-toast', { hasText: text });
  }

  /** The first row of the panel's page that holds `text`. */
  row(text: string): Locator {
    return this.panel.locator('button.row, button.call-row', { hasText: text }).first();
  }

  /** A tool's row in the panel's overview. */
  toolRow(name: string): Locator {
    return this.region('Tools').locator('button.row', { hasText: name });
  }

  button(name: string | RegExp): Locator {
    return this.panel.getByRole('button', { name, exact: true });
  }

  /** A file of the workspace, as it is on disk. */
  read(name: string): Promise<string> {
    return readFile(join(this.workspace, name), 'utf8');
  }

  region(name: string): Locator {
    return this.panel.getByRole('region', { name, exact: true });
  }

  /** Waits for a run of this many trials to be over. */
  async finished(trials: number) {
    await this.panel
      .locator('footer')
      .getByText(new RegExp(`^${trials} trials`))
      .waitFor();
    await this.region('Progress').waitFor({ state: 'detached' });
  }

  async setTheme(name: keyof typeof THEME_CLASSES) {
    await this.command('Preferences: Color Theme');
    await this.quickInput.getByPlaceholder(/Color Theme/).fill(name);
    await this.pick(name);
    await this.panel.locator(`body.${THEME_CLASSES[name]}`).waitFor();
  }

  /** Reloads the window while the Toolgauge view is showing. */
  async reload() {
    await Promise.all([this.page.waitForEvent('load'), this.command('Developer: Reload Window')]);
    await this.panel.locator('main').waitFor({ timeout: 90_000 });
  }

  async screenshot(name: string) {
    await this.page.screenshot({ path: `test-results/${name.replace(/\W+/g, '-').toLowerCase()}.png` });
  }
}

/** Keeps a picture of the editor as each failed test left it. */
export function photographFailures(editor: () => Editor) {
  afterEach(async ({ task }) => {
    if (task.result?.state === 'fail') await editor().screenshot(`failed ${task.name}`);
  });
}

/** Asserts on an element's text, retrying until it holds. */
export function expectText(locator: Locator) {
  return expect.poll(async () => (await locator.allInnerTexts()).join(' ').replace(/\s+/g, ' '), { timeout: 30_000 });
}
