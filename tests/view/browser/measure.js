// Plays a page to its end, and prints how long it took to load and how evenly it drew.
// Usage: BROWSER=PATH node measure.js PAGE ['#LINK']

import { resolve } from "node:path";
import { closeBrowser, visit } from "./harness.js";

const [file, link = ""] = process.argv.slice(2);
await visit(resolve(file), link, async (page) => {
  const figures = await page.evaluate(async () => {
    const loaded = performance.now();
    const [play, tick] = ["play", "tick"].map((id) => document.getElementById(id));
    const [gaps, ticks] = [[], new Set([tick.value])];
    play.click();
    let last = await new Promise(requestAnimationFrame);
    while (play.textContent === "Pause") {
      const now = await new Promise(requestAnimationFrame);
      gaps.push(now - last);
      ticks.add(tick.value);
      last = now;
    }
    gaps.sort((a, b) => a - b);
    const gap = (part) => gaps[Math.floor((gaps.length - 1) * part)].toFixed(1);
    return {
      loadMs: Math.round(loaded),
      playMs: Math.round(last - loaded),
      ticksDrawn: ticks.size,
      frameMs: { p50: gap(0.5), p99: gap(0.99), max: gap(1) },
    };
  });
  console.log(JSON.stringify(figures));
});
await closeBrowser();
