// Loads the data, and draws whenever something may have changed.

import { announce, connectControls, showControls } from "./controls.js";
import { byId } from "./dom.js";
import { Inspector } from "./inspector.js";
import { connectKeys } from "./keys.js";
import { followLink, linkOf } from "./link.js";
import { showOverview } from "./overview.js";
import { Player } from "./player.js";
import { connectQuestions, showAnswers } from "./question.js";
import { Reasons } from "./reasons.js";
import { loadReplay, section } from "./replay.js";
import { showSideView } from "./sideview.js";
import { Stage } from "./stage.js";
import { Terrain } from "./terrain.js";
import { drawTimeline } from "./timeline.js";
import { Views } from "./views.js";

/** Browsers limit how often the address may change. In milliseconds. */
const LINK_DELAY = 350;
/** The most time that one drawing makes up for, in seconds, as after a spell in another tab. */
const LONGEST_STEP = 0.25;

/** @param {Player} player */
function start(player) {
  const [stage, inspector] = [new Stage(player), new Inspector(player)];
  let [isDue, drawn, linkTimer, releaseTimer, isPanelHeld] = [false, "", 0, 0, false];
  /** @type {number | null} */
  let playedUntil = null;

  const draw = (/** @type {number} */ now) => {
    isDue = false;
    if (player.isPlaying)
      player.advance(Math.min(LONGEST_STEP, (now - (playedUntil ?? now)) / 1000));
    playedUntil = player.isPlaying ? now : null;
    if (player.isPlaying) redraw();
    stage.measure();
    const state = JSON.stringify([
      linkOf(player),
      player.hover,
      player.screen,
      player.isPlaying,
      player.speed,
      devicePixelRatio,
    ]);
    if (player.isPlaying && state === drawn) return;
    drawn = state;
    const scene = player.scene();
    stage.draw(scene);
    showSideView(scene);
    if (!isPanelHeld) {
      inspector.show(scene);
      showAnswers(player, scene);
    }
    showControls(player, scene);
    if (player.message) announce(player.message);
    player.message = "";
    if (linkTimer) return;
    linkTimer = setTimeout(() => {
      linkTimer = 0;
      if (location.hash !== linkOf(player)) history.replaceState(null, "", linkOf(player));
    }, LINK_DELAY);
  };
  const redraw = () => {
    if (!isDue) requestAnimationFrame(draw);
    isDue = true;
  };
  const obeyLink = () => {
    announce(followLink(player, location.hash));
    redraw();
  };

  showOverview(player);
  connectControls(player);
  connectQuestions(player);
  connectKeys(player);
  // A button that is replaced between a press and its release gets no click.
  byId("panel").addEventListener("pointerdown", () => {
    // A busy browser handles this press before the timer of the last release.
    clearTimeout(releaseTimer);
    isPanelHeld = true;
  });
  for (const type of ["pointerup", "pointercancel"]) {
    document.addEventListener(type, () => {
      releaseTimer = setTimeout(() => {
        isPanelHeld = false;
        redraw();
      });
    });
  }
  for (const type of ["click", "dblclick", "input", "change", "keydown", "focusout"])
    document.addEventListener(type, redraw, true);
  for (const type of ["pointermove", "pointerleave", "wheel"])
    byId("stage").addEventListener(type, redraw, { passive: true });
  addEventListener("hashchange", obeyLink);
  new ResizeObserver(redraw).observe(byId("stage"));
  new ResizeObserver(() => drawTimeline(player.replay)).observe(byId("track"));

  stage.measure();
  if (location.hash.length <= 1 && player.replay.watched.length > 0)
    player.visit(player.replay.watched[0]);
  obeyLink();
}

try {
  const [replay, cells, index, masks, reasons, wordings] = await Promise.all([
    loadReplay(),
    section("terrain"),
    section("views"),
    section("masks"),
    section("reasons"),
    section("wordings"),
  ]);
  start(
    new Player(
      replay,
      new Terrain(replay, cells),
      new Views(index, masks),
      new Reasons(reasons, wordings),
    ),
  );
  requestAnimationFrame(() => (document.body.dataset.state = "ready"));
} catch (error) {
  byId("status").textContent = `This page cannot be shown: ${error}`;
  throw error;
}
