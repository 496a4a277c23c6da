// The page shows what the engine computed: the trace's sets, and the engine's views.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { after, test } from "node:test";
import {
  closeBrowser,
  follow,
  layersim,
  listsIn,
  listsOf,
  parseTrace,
  project,
  scratchFile,
  tickOf,
  traceOf,
  view,
  visit,
} from "./harness.js";

/** @import { Page } from "playwright-core" */
/** @import { Traced } from "./harness.js" */

after(closeBrowser);

const EVERYTHING = project("tests/recordings/everything.toml");

/**
 * Compares the page with some of a trace's entities, in an order that jumps both ways in time.
 * @param {Page} page
 * @param {ReturnType<typeof traceOf>} trace
 * @param {number} most
 * @param {(entity: Traced) => boolean} isShown
 */
async function compare(page, trace, most, isShown = () => true) {
  const all = trace.flatMap(({ tick, entities }) =>
    entities.filter(isShown).map((entity) => ({ tick, entities, entity })),
  );
  assert.ok(all.length > 0);
  for (let turn = 0; turn < Math.min(most, all.length); turn++) {
    const { tick, entities, entity } = all[(turn * 104729) % all.length];
    await follow(page, `#tick=${tick}&select=${entity.id}`);
    assert.deepEqual(
      await listsOf(page),
      listsIn(entities, entity.id),
      `tick ${tick}, id ${entity.id}`,
    );
    assert.ok((await page.textContent("#facts")).startsWith(`At [${entity.pos.join(", ")}]`));
  }
}

for (const file of readdirSync(project("tests/cases")).filter((name) => name.endsWith(".toml"))) {
  test(`the sets of ${file} equal its trace`, async () => {
    const scenario = project(`tests/cases/${file}`);
    await visit(view(scenario), "", (page) => compare(page, traceOf(scenario), 20));
  });
}

test("stepping forth and back keeps the sets, from a full and a compact recording", async () => {
  const trace = traceOf(EVERYTHING);
  for (const [id, flags] of [
    [1, []],
    [6, ["--compact"]],
  ]) {
    const recording = scratchFile("lsr");
    layersim(["run", EVERYTHING, "--record", recording, ...flags]);
    await visit(view(recording), `#select=${id}`, async (page) => {
      for (const [key, ticks] of [
        ["ArrowRight", trace.slice(1)],
        ["ArrowLeft", trace.slice(20, -1).reverse()],
      ]) {
        for (const { tick, entities } of ticks) {
          await page.keyboard.press(key);
          assert.deepEqual(await listsOf(page), listsIn(entities, id), `tick ${tick}`);
        }
      }
    });
  }
});

test("a window has the whole sets of those inside it", async () => {
  const file = view(EVERYTHING, ["--from", 7, "--to", 44, "--area", "3,1,6,5"]);
  const isInside = ({ pos: [x, y] }) => x >= 3 && x < 9 && y >= 1 && y < 6;
  await visit(file, "", async (page) => {
    assert.equal(await tickOf(page), 7);
    assert.equal(await page.textContent("#last"), "of 44");
    assert.match(await page.textContent("#notes"), /area 3,1,6,5/);
    await compare(page, traceOf(EVERYTHING).slice(7, 45), 80, isInside);
  });
});

test("a server's huge ids, and ids that it uses again, come out right", async () => {
  const recording = project("tests/recordings/samples/v1-server-full.lsr");
  const trace = parseTrace(layersim(["replay", recording, "--trace", "-"]));
  await visit(view(recording), "", (page) => compare(page, trace, 120));
});

test("a damaged recording shows what is intact, and says what is lost", async () => {
  const recording = scratchFile("lsr");
  layersim(["run", EVERYTHING, "--record", recording, "--keyframe-every", 8]);
  const bytes = readFileSync(recording);
  bytes[bytes.length >> 1] ^= 255;
  const damaged = scratchFile("lsr", bytes);
  const trace = parseTrace(layersim(["replay", damaged, "--trace", "-"], 3));
  const resumed = trace.find(({ tick }, index) => tick !== index).tick;
  await visit(view(damaged, [], 3), `#tick=${resumed - 1}`, async (page) => {
    assert.equal(await tickOf(page), resumed);
    assert.match(await page.textContent("#events"), /missing/);
    assert.match(await page.textContent("#notes"), /damaged/);
    await compare(page, trace, 40);
  });
});

/**
 * For each column of a layer of that scenario's 16x8 map, whether the page shades it.
 * @param {Page} page
 * @param {string} link
 */
async function shading(page, link) {
  await follow(page, `${link}&layout=alone&camera=8,4,64`);
  return page.evaluate(() => {
    const stage = document.getElementById("stage");
    const pen = new OffscreenCanvas(stage.width, stage.height).getContext("2d", {
      willReadFrequently: true,
    });
    pen.drawImage(stage, 0, 0);
    // Floors are bluish and the light is yellow. Most of a cell's samples miss the lines over it.
    const isLit = (x, y) => {
      const [red, , blue] = pen.getImageData(
        stage.width / 2 + (x - 8) * 64,
        stage.height / 2 + (y - 4) * 64,
        1,
        1,
      ).data;
      return red > blue;
    };
    const spots = [
      [0.07, 0.3],
      [0.3, 0.93],
      [0.93, 0.7],
      [0.7, 0.07],
      [0.07, 0.8],
      [0.2, 0.07],
      [0.8, 0.93],
    ];
    const isShaded = (x, y) => spots.filter(([dx, dy]) => isLit(x + dx, y + dy)).length > 3;
    return Array.from({ length: 8 }, (_, y) =>
      Array.from({ length: 16 }, (_, x) => isShaded(x, y)),
    );
  });
}

test("the shading is the engine's view on each layer, as doors move and terrain changes", async () => {
  await visit(view(EVERYTHING), "", async (page) => {
    const counts = { ".": 0, ":": 0 };
    for (const tick of [3, 4, 9, 14, 26, 34, 19, 8]) {
      for (const [who, layer] of [
        ["archer", 1],
        ["archer", 2],
        ["guard", 1],
      ]) {
        const text = layersim([
          "render",
          EVERYTHING,
          "--tick",
          tick,
          "--watch",
          who,
          "--layer",
          layer,
          "--area",
          "0,0,16,8",
          "--bare",
        ]);
        const shaded = await shading(page, `#tick=${tick}&select=${who}&layer=${layer}`);
        for (const [y, row] of text.split("\n").entries()) {
          for (const [x, cell] of [...row].entries()) {
            if (!(cell in counts)) continue;
            counts[cell]++;
            assert.equal(
              shaded[y][x],
              cell === ":",
              `${who} on tick ${tick} at [${x}, ${y}, ${layer}]`,
            );
          }
        }
      }
    }
    assert.ok(counts["."] > 200 && counts[":"] > 200);
  });
});

test("when not all views fit, the watched are shaded and the page says so", async () => {
  const scenario = scratchFile(
    "toml",
    `
    ticks = 3
    map.size = [400, 400]
    spawn = [{ name = "owl", at = [8, 4], range = 3 }, { name = "far", count = 40, area = [100, 100, 200, 200], range = 255 }]`,
  );
  await visit(view(scenario, ["--watch", "owl", "--max-size", 0.2]), "", async (page) => {
    assert.match(await page.textContent("#notes"), /only those of the entities that --watch names/);
    assert.equal(await page.textContent("#who"), "owl #1");
    assert.equal((await shading(page, "#select=owl")).flat().filter(Boolean).length, 29);
    await follow(page, "#select=2");
    assert.match(await page.textContent("#caveat"), /not shaded/);
    assert.deepEqual(await listsOf(page), listsIn(traceOf(scenario)[0].entities, 2));
  });
});
