import fs from 'node:fs';
import path from 'node:path';
import { afterAll, afterEach, beforeAll, expect, test } from '@jest/globals';
import { type Browser, chromium, type Locator, type Page } from 'playwright-core';
import type { Stack } from './stack.js';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome'];
const onPath = (process.env.PATH ?? '')
  .split(path.delimiter)
  .flatMap((folder) => NAMES.map((name) => path.join(folder, name)));
const CHROMIUM = process.env.CHROMIUM ?? onPath.find((file) => fs.existsSync(file));
const MISSING = 'The tests of the console need Chromium. Put it on PATH, or its path in CHROMIUM.';

if (!CHROMIUM && process.env.CI) throw new Error(MISSING);
if (!CHROMIUM) console.warn(MISSING);

/** Without Chromium it is skipped, except in CI. */
export const browserTest = CHROMIUM ? test : test.skip;

/** The console as a user works it: by roles and labels. */
export class ConsoleTab {
  constructor(readonly page: Page) {}

  /** The one inside the open dialog, if there is one. */
  async press(name: string) {
    const dialog = this.page.getByRole('dialog');
    await ((await dialog.count()) > 0 ? dialog : this.page).getByRole('button', { name, exact: true }).click();
  }

  follow(name: string) {
    return this.page.getByRole('link', { name, exact: true }).last().click();
  }

  /** Playwright's `check` wants the change at once, but a choice that is kept in the URL shows a moment later. */
  async choose(name: string) {
    await this.page.getByRole('radio', { name }).click();
    await this.page.getByRole('radio', { name, checked: true }).waitFor();
  }

  /** Waits until the text is shown. */
  sees(text: string | RegExp, within: Page | Locator = this.page) {
    return within.getByText(text).first().waitFor();
  }

  async send(message: string) {
    const box = this.page.getByRole('textbox', { name: 'Message' });
    await box.fill(message);
    await box.press('Enter');
  }
}

/**
 * Gives a function that opens the console by a sign-in link, and goes to a page. A test fails if a script throws,
 * if the page breaks its content security policy, or if it asks for anything outside the gateway.
 */
export function useConsole(stack: Stack): (key: string, route?: string) => Promise<ConsoleTab> {
  let browser: Browser;
  const faults: string[] = [];
  beforeAll(async () => void (browser = await chromium.launch({ executablePath: CHROMIUM })));
  afterEach(async () => {
    await Promise.all(browser.contexts().map((context) => context.close()));
    expect(faults.splice(0)).toEqual([]);
  });
  afterAll(() => browser?.close());

  return async (key, route) => {
    const page = await browser.newPage({ reducedMotion: 'reduce' });
    page.on('pageerror', (error) => faults.push(error.message));
    page.on(
      'console',
      (message) => /Content Security Policy|Trusted/.test(message.text()) && faults.push(message.text()),
    );
    page.on('request', (request) => request.url().startsWith(`${stack.url}/`) || faults.push(request.url()));
    await page.goto(`${stack.url}/#key=${key}`);
    if (route) {
      await page.getByRole('heading', { name: 'Agents', exact: true }).waitFor();
      await page.goto(`${stack.url}/#${route}`);
    }
    return new ConsoleTab(page);
  };
}
