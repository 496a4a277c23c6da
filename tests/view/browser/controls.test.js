// Each control, used as a reader would use it.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import {
  closeBrowser,
  drawn,
  follow,
  hover,
  listsIn,
  listsOf,
  picture,
  project,
  ready,
  scratchFile,
  tickOf,
  traceOf,
  typeNumber,
  view,
  visit,
} from "./harness.js";

after(closeBrowser);

const EVERYTHING = project("tests/recordings/everything.toml");
const [bridge, everything] = [view(project("scenarios/bridge.toml")), view(EVERYTHING)];

test("it plays, pauses, and plays faster to the end with the right sets", async () => {
  await visit(everything, "#select=1", async (page) => {
    await page.selectOption("#speed", "0.25");
    await page.click("#play");
    await page.waitForFunction(() => document.getElementById("tick").value !== "0");
    await page.keyboard.press("Space");
    const paused = await tickOf(page);
    await page.waitForTimeout(900);
    assert.equal(await tickOf(page), paused);
    assert.ok(paused < 48);

    await page.selectOption("#speed", "8");
    await page.click("#play");
    await page.waitForFunction(() => document.getElementById("tick").value === "48");
    assert.equal(await page.textContent("#play"), "Play");
    assert.deepEqual(await listsOf(page), listsIn(traceOf(EVERYTHING)[48].entities, 1));
  });
});

test("it steps and scrubs", async () => {
  await visit(everything, "#select=6", async (page) => {
    await page.click("#forward");
    await page.click("#forward");
    await page.click("#back");
    assert.equal(await tickOf(page), 1);
    for (const [key, tick] of [
      ["Shift+ArrowRight", 11],
      ["End", 48],
      ["ArrowRight", 48],
      ["Home", 0],
    ]) {
      await page.keyboard.press(key);
      assert.equal(await tickOf(page), tick, key);
    }
    const { x, y, width } = await page.locator("#scrub").boundingBox();
    await page.mouse.move(x + width * 0.9, y + 20);
    await page.mouse.down();
    await page.mouse.move(x + width / 2, y + 20, { steps: 5 });
    await page.mouse.up();
    assert.equal(await tickOf(page), 24);
    assert.deepEqual(await listsOf(page), listsIn(traceOf(EVERYTHING)[24].entities, 6));
    await typeNumber(page, "#tick", 31);
    await page.keyboard.press("Enter");
    await drawn(page);
    assert.equal(await page.inputValue("#scrub"), "31");
  });
});

test("a click selects the one on the deck, or the one drawn beside it who is under it", async () => {
  await visit(bridge, "#tick=2&camera=2.5,1.5,80", async (page) => {
    for (const [dx, dy, who, sees] of [
      [0, 0, "over #1", ["2"]],
      [-20, 16, "under #2", ["1"]],
    ]) {
      await hover(page, dx, dy);
      await page.mouse.down();
      await page.mouse.up();
      assert.deepEqual((await listsOf(page)).sees, sees);
      assert.equal(await page.textContent("#who"), who);
    }
    await page.keyboard.press("Escape");
    await drawn(page);
    assert.ok(await page.isHidden("#inspector"));
  });
});

test("the search finds a name, and goes to a tick on which it lives", async () => {
  await visit(everything, "", async (page) => {
    await page.keyboard.press("/");
    await page.keyboard.type("nobody");
    assert.match(await page.textContent("#search-matches"), /Nobody/);
    await page.fill("#search", "DEER");
    await page.keyboard.press("Enter");
    const born = traceOf(EVERYTHING).find(({ entities }) =>
      entities.some(({ name }) => name === "deer"),
    );
    assert.equal(await tickOf(page), born.tick);
    assert.match(await page.textContent("#who"), /^deer #/);
  });
});

test("it pans and zooms by mouse and by key", async () => {
  await visit(everything, "#camera=4.5,3.5,40", async (page) => {
    assert.match(await hover(page), /^\[4, 3, 1\]/);
    await page.mouse.down();
    await hover(page, -40, 40);
    await page.mouse.up();
    assert.match(await hover(page), /^\[5, 2, 1\]/);
    await page.mouse.wheel(0, Math.round(-400 * Math.LN2));
    await drawn(page);
    assert.match(await hover(page, -80), /^\[4, 2, 1\]/);
    await page.keyboard.press("s");
    await drawn(page);
    assert.match(await hover(page), /^\[5, 3, 1\]/);
    await page.keyboard.press("0");
    await drawn(page);
    assert.match(await hover(page, 5, 5), /^\[8, 4, 1\]/);
  });
});

test("each layout looks different, and a layer can be taken off", async () => {
  await visit(bridge, "#camera=3.5,1.5,80", async (page) => {
    assert.match(await hover(page), /^\[3, 1, 2\] floor .* ramp to \[3, 0, 1\]/);
    await page.keyboard.press("ArrowDown");
    await drawn(page);
    assert.match(await hover(page), /^\[3, 1, 1\] floor .* no step to \[3, 0, 1\]/);
    await page.keyboard.press("ArrowUp");
    const pictures = new Set();
    for (const layout of ["tilted", "side", "alone", "stacked"]) {
      await page.keyboard.press("l");
      pictures.add(await picture(page));
      assert.equal(await page.inputValue("#layout"), layout);
    }
    assert.equal(pictures.size, 4);
  });
});

test("doors, stairs and portals follow the tick, both ways", async () => {
  await visit(everything, "", async (page) => {
    const cells = [
      [3, 10, 3, /open door/],
      [4, 10, 3, /closed door/],
      [21, 1, 1, /portal to \[12, 5, 1\]/],
      [20, 1, 1, /^(?!.*portal)/],
      [34, 6, 3, /^\[6, 3, 1\]/],
      [33, 6, 3, /^\[6, 3, 2\]/],
      [0, 13, 1, /stairs down/],
      [0, 10, 3, /open door/],
    ];
    for (const [tick, x, y, expected] of cells) {
      await follow(page, `#tick=${tick}&camera=${x + 0.5},${y + 0.5},40`);
      assert.match(await hover(page), expected, `tick ${tick}`);
    }
  });
});

test("the heat map sums over every tick", async () => {
  await visit(bridge, "#camera=2.5,1.5,80&layer=1", async (page) => {
    const plain = await picture(page);
    await page.selectOption("#heat", "presence");
    assert.notEqual(await picture(page), plain);
    assert.match(await hover(page), /ticks spent: 2/);
    assert.match(await hover(page, 0, 80), /ticks spent: 0/);
  });
});

test("shots and broadcasts are listed on their tick", async () => {
  await visit(everything, "#tick=2", async (page) => {
    assert.match(await page.textContent("#events"), /guard #6 says .all's "well". to \d+ watcher/);
  });
  await visit(view(project("scenarios/archers.toml"), ["--to", 12]), "#tick=12", async (page) => {
    const events = [];
    for (let step = 0; step < 3; step++) {
      events.push(await page.textContent("#events"));
      await page.click("#back");
      await drawn(page);
    }
    assert.match(events.join(), /A shot by sergeant #\d+ is blocked at \[18, 6, 1\]/);
  });
});

test("a failed expectation is on the timeline, and a key and a click away", async () => {
  const scenario = scratchFile(
    "toml",
    `
    ticks = 20
    map.layers = [{ rows = ".#." }]
    spawn = [{ name = "a", at = [0, 0] }, { name = "b", at = [2, 0] }]
    expect = [{ tick = 10, sees = ["a", "b"] }]`,
  );
  await visit(view(scenario), "#select=a", async (page) => {
    assert.equal(await page.textContent("#missed"), "b #2");
    const marks = await page.evaluate(() => {
      const track = document.getElementById("track");
      const { data } = track.getContext("2d").getImageData(0, 8, track.width, 1);
      return [0.25, 0.5].map((part) => data[4 * Math.floor(track.width * part)] === 255);
    });
    assert.deepEqual(marks, [false, true]);
    await page.keyboard.press("]");
    assert.equal(await tickOf(page), 10);
    assert.match(await page.textContent("#events"), /^Failed: /);
    await page.keyboard.press("Home");
    await page.click("#failures button");
    assert.equal(await tickOf(page), 10);
  });
});

test("the address keeps the tick, the selection and the view", async () => {
  await visit(everything, "", async (page) => {
    for (const key of ["Shift+ArrowRight", "n", "n", "l", "h", "+"]) await page.keyboard.press(key);
    await page.waitForFunction(() =>
      /tick=10&select=2&layout=tilted.*heat=presence&camera/.test(location.hash),
    );
    const lists = await listsOf(page);
    await page.reload();
    await ready(page);
    assert.equal(await tickOf(page), 10);
    assert.equal(await page.textContent("#who"), "walker #2");
    assert.equal(await page.inputValue("#layout"), "tilted");
    assert.deepEqual(await listsOf(page), lists);
  });
});

test("a link that does not fit the page gets a message", async () => {
  await visit(bridge, "#tick=99&layout=constructor&camera=a,,-1&heat=x&layer=9", async (page) => {
    assert.equal(await page.textContent("#status"), "This page has no tick 99.");
    await follow(page, "#select=ghost");
    assert.equal(await page.textContent("#status"), "This page has no entity ghost.");
  });
});

test("names and messages stay text", async () => {
  const name = "</script><!--<img src=x onerror=console.log(1)>&amp; \u9f8d";
  const scenario = scratchFile(
    "toml",
    `
    name = '${name}'
    ticks = 1
    map.size = [4, 4]
    spawn = [{ name = '${name}', at = [0, 0] }, { name = "__proto__", at = [1, 1] }]
    event = [{ tick = 1, broadcast = { who = '${name}', message = '${name}' } }]
    expect = [{ tick = 1, not_sees = ['${name}', "__proto__"] }]`,
  );
  await visit(view(scenario), "#tick=1&select=2", async (page) => {
    for (const id of ["title", "sees", "groups", "events", "failures"]) {
      assert.ok((await page.textContent(`#${id}`)).includes(name), id);
    }
    assert.equal(await page.locator("img").count(), 0);
  });
});

test("a page with one tick and nobody in it takes every key", async () => {
  await visit(view(scratchFile("toml", "ticks = 0\nmap.size = [1, 1]")), "", async (page) => {
    for (const key of [
      ..."nphhhhllll[],.wasdfcvy+-0",
      "PageDown",
      "Space",
      "End",
      "ArrowUp",
      "?",
    ]) {
      await page.keyboard.press(key);
      assert.equal(await tickOf(page), 0);
    }
    assert.ok(await page.isVisible("#help"));
  });
});
