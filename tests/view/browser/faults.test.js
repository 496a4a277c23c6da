// What goes wrong only in a browser: focus, timing, and a file that is not whole.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import {
  closeBrowser,
  drawn,
  follow,
  hover,
  project,
  ready,
  scratchFile,
  tickOf,
  view,
  visit,
} from "./harness.js";

after(closeBrowser);

const long = view(
  scratchFile(
    "toml",
    `
    ticks = 6000
    map.layers = [{ rows = "..#.." }]
    spawn = [{ name = "a", at = [0, 0] }, { name = "b", at = [4, 0] }, { name = "c", at = [1, 0] }, { name = "d", at = [1, 0] }]
    event = [{ tick = 30, despawn = "d" }]
    expect = [{ tick = 3217, sees = ["a", "b"] }]`,
  ),
);

const isPlaying = async (page) => {
  await drawn(page);
  return (await page.textContent("#play")) === "Pause";
};

test("a click on a failure's mark lands on its tick, and one under the mark does not", async () => {
  await visit(long, "", async (page) => {
    const { x, y, width } = await page.locator("#scrub").boundingBox();
    const mark = x + 6 + ((width - 12) * 3217) / 6000;
    await page.mouse.click(mark + 4, y + 8);
    assert.equal(await tickOf(page), 3217);
    await page.mouse.click(mark + 7, y + 35);
    assert.ok((await tickOf(page)) > 3217);
  });
});

test("with Follow on, each layout shows the entity's floor", async () => {
  await visit(
    view(project("scenarios/bridge.toml")),
    "#tick=2&select=under&layout=side",
    async (page) => {
      await page.click("#follow");
      await page.selectOption("#layout", "alone");
      assert.match(await hover(page), /^\[2, 1, 1\]/);
      await page.keyboard.press("l");
      assert.match(await hover(page), /^\[2, 1, 1\]/);
    },
  );
});

test("Space plays after a click on the Follow box, and ticks the box after Tab", async () => {
  await visit(long, "#select=a", async (page) => {
    await page.click("#follow");
    await page.keyboard.press("Space");
    assert.deepEqual([await isPlaying(page), await page.isChecked("#follow")], [true, true]);
    await page.focus("#deselect");
    await page.keyboard.press("Shift+Tab");
    await page.keyboard.press("Space");
    assert.deepEqual([await isPlaying(page), await page.isChecked("#follow")], [true, false]);
  });
});

test("a slow click on a listed entity works while playing", async () => {
  await visit(long, "#tick=40&select=a", async (page) => {
    const { x, y } = await page.locator("#sees button").boundingBox();
    await page.click("#play");
    await page.mouse.move(x + 9, y + 9);
    await page.mouse.down();
    const pressed = await tickOf(page);
    await page.waitForFunction((tick) => document.getElementById("tick").value > tick + 2, pressed);
    await page.mouse.up();
    await page.waitForFunction(() => document.getElementById("who").textContent === "c #3");
  });
});

test("choosing an entity that has gone leads to its last tick, and says so", async () => {
  await visit(long, "#tick=500", async (page) => {
    await page.click("#groups button:last-child");
    assert.equal(await tickOf(page), 29);
    assert.equal(await page.textContent("#status"), "d #4 has gone: this is its last tick, 29.");
  });
});

test("the address keeps up while playing, so a reload keeps the camera", async () => {
  await visit(long, "", async (page) => {
    await page.selectOption("#speed", "4");
    for (const key of ["Space", "+"]) await page.keyboard.press(key);
    await page.waitForFunction(() => /tick=[1-9].*camera=/.test(location.hash));
    assert.ok(await isPlaying(page));
    const cell = await hover(page, 200);
    await page.reload();
    await ready(page);
    assert.equal(await hover(page, 200), cell);
  });
});

test("only follow=1 follows", async () => {
  await visit(long, "#select=a&follow=0", async (page) => {
    assert.equal(await page.isChecked("#follow"), false);
    await follow(page, "#select=a&follow=1");
    assert.equal(await page.isChecked("#follow"), true);
  });
});

test("a page that was cut short says so, wherever the cut is", async () => {
  const whole = readFileSync(long, "utf8");
  for (const place of ["<style>", 'id="data-frames"', "class Player"]) {
    await visit(
      scratchFile("html", whole.slice(0, whole.indexOf(place) + 30)),
      "",
      async (page) => {
        assert.match(await page.textContent("body"), /^This page was cut short/);
      },
    );
  }
});

test("the busiest cell is brighter than a busy one", async () => {
  const spawn = (count, at) => `{ count = ${count}, range = 0, at = [${at}] }`;
  const quiet = Array.from({ length: 198 }, (_, cell) =>
    spawn(1, [cell % 18, 1 + Math.floor(cell / 18)]),
  );
  const scenario = `ticks = 0\nmap.size = [18, 12]\nspawn = [${[spawn(20, [0, 0]), spawn(10, [1, 0]), ...quiet]}]`;
  await visit(
    view(scratchFile("toml", scenario)),
    "#heat=presence&camera=1,0.5,80",
    async (page) => {
      assert.match(await page.textContent("#heat-high"), /^20\b/);
      const [busiest, busy] = await page.evaluate(() => {
        const stage = document.getElementById("stage");
        const { data } = stage
          .getContext("2d")
          .getImageData(stage.width / 2 - 8, stage.height / 2 - 30, 17, 1);
        return [data[1], data[16 * 4 + 1]];
      });
      assert.ok(busiest > busy + 50, `${busiest} and ${busy}`);
    },
  );
});
