// Drives the installed Chromium and Firefox, one at a time, with the network off.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after, before, describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";

import puppeteer from "puppeteer-core";

/** How long a condition may take to come true. Only a failing test waits this long. */
const PATIENCE = 120_000;

export const DESKTOP = { width: 1280, height: 800 };
export const PHONE = { width: 390, height: 844 };

function installed(...names) {
  const folders = process.env.PATH.split(delimiter);
  const found = names.flatMap((name) => folders.map((it) => join(it, name))).find(existsSync);
  return found ?? assert.fail(`${names[0]} is not on the PATH`);
}

/** Both start as on a system with a dark theme. */
const BROWSERS = {
  chromium: () => ({
    browser: "chrome",
    executablePath: process.env.CHROMIUM ?? installed("chromium", "google-chrome"),
    args: [
      "--blink-settings=preferredColorScheme=0",
      "--disable-gpu",
      "--disable-quic",
      "--no-first-run",
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-sync",
      "--host-resolver-rules=MAP * ~NOTFOUND",
      ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
    ],
  }),
  firefox: () => ({
    browser: "firefox",
    executablePath: process.env.FIREFOX ?? installed("firefox", "firefox-esr"),
    extraPrefsFirefox: {
      "ui.systemUsesDarkTheme": 1,
      "network.dns.disabled": true,
      "network.proxy.type": 0,
      "network.captive-portal-service.enabled": false,
      "network.connectivity-service.enabled": false,
      "browser.region.network.url": "",
      "browser.safebrowsing.provider.mozilla.updateURL": "",
      "datareporting.healthreport.uploadEnabled": false,
      "dom.push.connection.enabled": false,
      "media.gmp-manager.updateEnabled": false,
      "services.settings.server": "data:,#remote-settings-dummy/v1",
    },
  }),
};

/**
 * Declares tests once for each browser, or for those that `MURO_BROWSERS` names.
 * Each test is given `open(address, viewport)`.
 */
export function inBrowsers(declare, names = Object.keys(BROWSERS)) {
  const wanted = process.env.MURO_BROWSERS?.split(",") ?? names;
  for (const name of names.filter((it) => wanted.includes(it))) {
    describe(name, () => {
      let browser;
      before(async () => {
        browser = await puppeteer.launch({ ...BROWSERS[name](), timeout: PATIENCE });
      });
      after(() => browser?.close());
      declare((title, body) => test(title, (t) => body((...where) => open(t, browser, ...where))));
    });
  }
}

/** A page that fails its test on an error, or on a request for anything but its own file. */
async function open(t, browser, address, viewport = DESKTOP) {
  const page = await browser.newPage();
  page.setDefaultTimeout(PATIENCE);
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("request", (it) => /^(file|data|about):/.test(it.url()) || faults.push(it.url()));
  t.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await page.setViewport(viewport);
  await page.goto(address);
  return page;
}

/** Asserts that `read` comes to give `expected`. */
export async function eventually(read, expected) {
  const deadline = Date.now() + PATIENCE;
  let found = await read();
  while (!isDeepStrictEqual(found, expected) && Date.now() < deadline) {
    await sleep(25);
    found = await read();
  }
  assert.deepEqual(found, expected);
}

/** The text of each visible element that matches. */
export const texts = (page, selector) =>
  page.evaluate(
    (selector) =>
      [...document.querySelectorAll(selector)]
        .filter((it) => it.checkVisibility({ visibilityProperty: true }))
        .map((it) => it.textContent),
    selector,
  );

export const text = async (page, selector) => (await texts(page, selector))[0];

/** Clicks the first visible element that matches, and has this text if one is given. */
export async function click(page, selector, label) {
  const find = (selector, label) =>
    [...document.querySelectorAll(selector)].find(
      (it) =>
        it.checkVisibility({ visibilityProperty: true }) && (!label || it.textContent === label),
    );
  const element = await page.waitForFunction(find, { polling: 25 }, selector, label ?? "");
  await element.evaluate((it) => it.scrollIntoView({ block: "center", inline: "nearest" }));
  await element.click();
}

export async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

/** Makes a change to the address in the page, and waits until the page has seen it. */
const navigate = (page, to) =>
  page.evaluate((to) => {
    const seen = new Promise((done) =>
      addEventListener("hashchange", () => done(), { once: true }),
    );
    if (typeof to === "number") history.go(to);
    else location.href = to;
    return seen;
  }, to);

export const back = (page) => navigate(page, -1);
export const forward = (page) => navigate(page, 1);
export const visit = navigate;

export const focused = (page) =>
  page.evaluate(() => document.activeElement.id || document.activeElement.name);
