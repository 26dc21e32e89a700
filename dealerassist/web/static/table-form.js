// Choosing a game on a table's form. The server draws that game's boxes, and what was typed is put back into them.

import { showOrHideSettings } from "./idle-settings.js";
import { loaded, typed } from "./kept-edits.js";
import { showOrHideOwnFees } from "./own-fees.js";
import { clearRefusal, showRefusal } from "./refusals.js";

const game = document.querySelector("select[name=game]");
const form = game.form;
const error = form.querySelector(".error");
const submit = form.querySelector("button.primary");
const edits = new Map(); // kept even while a game has no such box, in case the earlier game is chosen again
let gameShown = game.value;

// Each box that depends on the game, by a key that finds it again. Bands' boxes share a name, and so do ticks.
function boxesByKey() {
  const boxes = new Map();
  for (const box of form.querySelectorAll("[data-by-game] :is(input:not([type=hidden]), select)")) {
    const place = box.type === "checkbox" ? box.value : [...document.getElementsByName(box.name)].indexOf(box);
    boxes.set(`${box.name} ${place}`, box);
  }
  return boxes;
}

const fits = (box, value) => !box.options || [...box.options].some((option) => option.value === value);

function rememberEdits() {
  for (const [key, box] of boxesByKey()) {
    const wasPutBack = edits.has(key) && fits(box, edits.get(key));
    if (wasPutBack || typed(box) !== loaded(box)) edits.set(key, typed(box));
  }
}

function putEditsBack() {
  for (const [key, box] of boxesByKey()) {
    if (edits.has(key) && fits(box, edits.get(key))) box[box.type === "checkbox" ? "checked" : "value"] = edits.get(key);
  }
}

// Null if the server did not answer with the form, as when the login has ended.
async function fetchParts(address) {
  const html = await fetch(address).then((response) => response.text()).catch(() => "");
  const parts = new DOMParser().parseFromString(html, "text/html").querySelectorAll("[data-by-game]");
  return parts.length ? parts : null;
}

game.addEventListener("change", async () => {
  const chosen = game.value;
  const address = new URL(location);
  address.searchParams.set("game", chosen);
  submit.disabled = true;
  form.ariaBusy = "true";
  const parts = await fetchParts(address);
  if (game.value !== chosen) return; // a later choice is on its way

  submit.disabled = false;
  form.ariaBusy = null;
  if (!parts) {
    game.value = gameShown;
    return showRefusal(form, error, "That game's boxes could not be loaded. Choose it again.", "game");
  }
  clearRefusal(form, error); // which takes the error out of any part that is about to go
  rememberEdits();
  for (const part of parts) form.querySelector(`[data-by-game="${part.dataset.byGame}"]`).replaceWith(part);
  putEditsBack();
  showOrHideOwnFees();
  showOrHideSettings();
  gameShown = chosen;
  history.replaceState(null, "", address);
});
