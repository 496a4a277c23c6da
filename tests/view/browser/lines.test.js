// The page's own lines and reasons equal the engine's, on random maps under every rule.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import {
  closeBrowser,
  drawn,
  hover,
  layersim,
  picture,
  project,
  scratchFile,
  traceOf,
  typeNumber,
  view,
  visit,
} from "./harness.js";

after(closeBrowser);

const RULES = ["top-down", "roofed", "isolated", "ray"];
const [WIDTH, HEIGHT] = [22, 13];

/** Whole numbers below a bound, from a seed. */
function dice(seed) {
  let state = seed;
  return (bound) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return (state >>> 8) % bound;
  };
}

/** Three layers of every kind of cell, wanderers on all of them, and terrain that changes. */
function randomScenario(rule, roll) {
  const cell = (layer) => (roll(4) < layer ? " " : "..............##lhhg=~*+"[roll(24)]);
  const rows = (layer) =>
    Array.from(
      { length: HEIGHT },
      () => `.${Array.from({ length: WIDTH - 1 }, () => cell(layer)).join("")}`,
    );
  const layers = [0, 2, 3].map((layer) => `{ rows = '''\n${rows(layer).join("\n")}''' }`);
  const groups = [1, 2, 3].map(
    (layer) => `{ count = 9, layer = ${layer}, range = ${12 + roll(9)}, behavior = "wander" }`,
  );
  const changes = [..."#h.l+"].map(
    (kind) =>
      `{ tick = 2, terrain = { at = [${1 + roll(WIDTH - 1)}, ${roll(HEIGHT)}, ${1 + roll(3)}], cell = "${kind}" } }`,
  );
  return scratchFile(
    "toml",
    `
    ticks = 3
    seed = ${roll(1000)}
    sight.cross_layer = "${rule}"
    map.layers = [${layers}]
    map.legend.l = { walk = false, blocks = ["all"], height = 12 }
    map.legend.h = { walk = true, raise = 9 }
    map.legend.g = { walk = true, depth = 0 }
    spawn = [${groups}]
    event = [${changes}]`,
  );
}

/** The text of an element at each link, in one call to the browser. */
function textsAt(page, id, links) {
  return page.evaluate(
    async ([id, links]) => {
      const texts = [];
      for (const link of links) {
        location.hash = link;
        dispatchEvent(new HashChangeEvent("hashchange"));
        await new Promise(requestAnimationFrame);
        texts.push(document.getElementById(id).textContent);
      }
      return texts;
    },
    [id, links],
  );
}

/** Compares the reasons of pairs, and returns them. */
async function compareReasons(page, scenario, pairs) {
  const links = pairs.map(([tick, from, to]) => `#tick=${tick}&select=${from}&target=${to}`);
  const shown = await textsAt(page, "why", links);
  return pairs.map(([tick, from, to], index) => {
    const flags = ["--tick", tick, "--watcher", from, "--target", to, "--json"];
    const answer = JSON.parse(layersim(["why", scenario, ...flags]));
    const [, verb, reason] = /(sees|does not see) [^:]*: (.*)/.exec(shown[index]) ?? [];
    assert.deepEqual([verb === "sees", reason], [answer.sees, answer.reason], links[index]);
    return answer;
  });
}

/** Near ones and those in a set, where most reasons are, and a few others. */
function somePairs(trace, count, roll) {
  const pick = (items) => items[roll(items.length)];
  return Array.from({ length: count }, (_, turn) => {
    const { tick, entities } = pick(trace.filter((frame) => frame.entities.length > 0));
    const { id, pos, sees } = pick(entities);
    const near = entities.filter((it) => Math.hypot(it.pos[0] - pos[0], it.pos[1] - pos[1]) < 12);
    const all = entities.map((it) => it.id);
    const choices = [all, sees, near.map((it) => it.id), near.map((it) => it.id)][turn % 4];
    return [tick, id, pick(choices.length > 0 ? choices : all)];
  });
}

for (const [index, rule] of RULES.entries()) {
  test(`lines and views equal the engine's under ${rule}`, async () => {
    const roll = dice(index + 1);
    const scenario = randomScenario(rule, roll);
    const trace = traceOf(scenario);
    await visit(view(scenario), "", async (page) => {
      const answers = await compareReasons(page, scenario, somePairs(trace, 40, roll));
      assert.ok(answers.some((it) => it.sees) && answers.some((it) => it.blocked_at));

      const all = trace
        .slice(1, 3)
        .flatMap(({ tick, entities }) => entities.map((it) => ({ tick, ...it })));
      const selections = all.map(({ tick, id }) => `#tick=${tick}&select=${id}`);
      const panels = await textsAt(page, "inspector", selections);
      const range = (index) => /range (\d+)/.exec(panels[index])[1];
      const lookouts = all.map(
        ({ tick, pos }, index) => `#tick=${tick}&from=${pos}&range=${range(index)}`,
      );
      assert.deepEqual(
        await textsAt(page, "lookout-view", lookouts),
        panels.map((text) => /\d+ cells? in view\./.exec(text)[0]),
      );
    });
  });
}

test("the reasons of every policy equal the engine's, also in a window of a recording", async () => {
  const [roll, policies] = [dice(9), new Set()];
  for (const name of ["relevance-mixed", "relevance-ray", "policy-mixed"]) {
    const [scenario, recording] = [project(`tests/cases/${name}.toml`), scratchFile("lsr")];
    layersim(["run", scenario, "--record", recording]);
    await visit(view(recording, ["--from", 3]), "", async (page) => {
      const pairs = somePairs(traceOf(scenario).slice(3), 50, roll);
      for (const { policy } of await compareReasons(page, recording, pairs)) policies.add(policy);
    });
  }
  for (const policy of ["team", "party", "pin", "phases", "prominence", "linger", "hidden"])
    assert.ok(policies.has(policy), policy);
});

test("when not all reasons fit, the watched have theirs and the others get the command", async () => {
  const scenario = scratchFile(
    "toml",
    `ticks = 3\nmap.size = [9, 9]\nspawn = [{ count = 60, range = 2, team = "red" }]`,
  );
  await visit(view(scenario, ["--watch", 1, "--max-size", 0.2]), "", async (page) => {
    assert.match(await page.textContent("#notes"), /explains the policies only for/);
    await compareReasons(page, scenario, [[2, 1, 7]]);
    const [text] = await textsAt(page, "why", ["#tick=2&select=2&target=7"]);
    assert.match(text, /#2 sees .*#7\. For the reason, run.* --tick 2 --watcher 2 --target 7$/);
  });
});

test("a pair is picked by name or with Shift, and its line is drawn from the side", async () => {
  await visit(
    view(project("scenarios/castle.toml"), ["--to", 0]),
    "#select=sentry",
    async (page) => {
      const plain = await picture(page);
      assert.ok(await page.isHidden("#side"));
      await page.keyboard.press("y");
      await page.keyboard.type("porter");
      await page.keyboard.press("Enter");
      assert.notEqual(await picture(page), plain);
      assert.match(
        await page.textContent("#why"),
        /^sentry #1 does not see porter #5: the line is blocked by the ground/,
      );
      const sideView = () => page.evaluate(() => document.getElementById("side-view").toDataURL());
      const blocked = await sideView();
      await page.click('#sees button[data-id="4"]', { modifiers: ["Shift"] });
      await page.waitForFunction(() =>
        /sees rider/.test(document.getElementById("why").textContent),
      );
      assert.equal(await page.textContent("#finding"), "the line is clear");
      assert.notEqual(await sideView(), blocked);
    },
  );
});

test("a bare mesh gives a cell's heights and its view, and a cut takes the roof off", async () => {
  const castle = project("scenarios/maps/castle.toml");
  const [from] = JSON.parse(
    layersim(["path", castle, "--from", "@5.1,0,-4", "--to", "@5.1,0,-4", "--json"]),
  ).cells;
  await visit(view(castle), `#camera=${from[0] + 0.5},${from[1] + 0.5},10`, async (page) => {
    const altitude = (text) => Number(/@[^,]*,([^,]*),/.exec(text)[1]);
    assert.ok(altitude(await hover(page)) > 2);
    for (let step = 0; step < 60 && altitude(await hover(page)) > 2; step++)
      await page.keyboard.press("PageDown");
    assert.match(await hover(page), /floor . height \d+, ground .* . @5,0,-4$/);
    await page.mouse.down();
    await page.mouse.up();
    await drawn(page);
    assert.ok((await page.textContent("#lookout-facts")).startsWith(`[${from.join(", ")}]`));
    const cells = async () => Number.parseInt(await page.textContent("#lookout-view"), 10);
    const far = await cells();
    await typeNumber(page, "#range", 2);
    await drawn(page);
    const near = await cells();
    assert.ok(near >= 13 && near < far, `${near} and ${far}`);
    await page.click("#stage", { position: { x: 30, y: 300 }, modifiers: ["Shift"] });
    await page.waitForFunction(() => /from=.*range=2.*cut=/.test(location.hash));
  });
});
