import { join } from 'node:path';
import axe from 'axe-core';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { launch } from './harness.ts';

const DESK = { width: 1280, height: 800 };

/** Gives a way to open an address. A test fails if the page throws, breaks the policy or asks another origin. */
export function pages() {
  let browser: Awaited<ReturnType<typeof launch>>;
  let page: Awaited<ReturnType<typeof browser.newPage>>;
  const [faults, asked] = [[], []];
  beforeAll(async () => {
    browser = await launch();
    page = await browser.newPage({ reducedMotion: 'reduce', viewport: DESK });
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('console', (line) => /Content.Security.Policy/.test(line.text()) && faults.push(line.text()));
    page.on('request', (request) => asked.push(new URL(request.url()).origin));
  });
  afterAll(() => browser.close());
  return async (origin, path = '/') => {
    onTestFinished(async () => {
      await page.goto('about:blank');
      expect([...faults.splice(0), ...asked.splice(0).filter((other) => other !== origin)]).toEqual([]);
    });
    await page.goto(origin + path);
    return page;
  };
}

/** Checks a view in dark on a phone and in light on a desk. With SCREENSHOTS=FOLDER, it also saves pictures. */
export async function audit(page, name) {
  await page.waitForFunction(() => !document.querySelector('.loading'));
  if (!(await page.evaluate('!!window.axe'))) await page.evaluate(axe.source);
  const looks = [
    // Only these rules depend on the colours and the width.
    [
      'dark',
      { width: 375, height: 800 },
      ['color-contrast', 'link-in-text-block', 'scrollable-region-focusable'],
    ],
    ['light', DESK, undefined],
  ];
  for (const [colorScheme, size, runOnly] of looks) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize(size);
    if (process.env.SCREENSHOTS)
      await page.screenshot({
        path: join(process.env.SCREENSHOTS, `${name}-${colorScheme}.png`),
        fullPage: true,
      });
    const found = await page.evaluate(
      async (options) => {
        const { violations } = await window.axe.run(options);
        const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
        return {
          serious: serious.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
          width: document.documentElement.scrollWidth,
        };
      },
      { resultTypes: ['violations'], ...(runOnly && { runOnly }) },
    );
    expect(found).toEqual({ serious: [], width: size.width });
  }
}

export const sees = (page, text) => page.getByText(text).filter({ visible: true }).first().waitFor();
export const press = (page, name) =>
  page
    .getByRole('button', { name, exact: true })
    .or(page.getByRole('link', { name, exact: true }))
    .first()
    .click();
