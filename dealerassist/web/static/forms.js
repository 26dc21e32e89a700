// The floor's forms are sent from here, so that a refusal leaves everything as it was typed.

import { reloadButton, restoreEdits } from "./kept-edits.js";
import { clearRefusal, showRefusal } from "./refusals.js";

const csrf = document.querySelector("meta[name=csrf]").content;
const keys = new WeakMap();
const previewed = new WeakMap(); // the version of what an upload would replace, as its preview found it

const element = (tag, ...children) => {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
};

const errorOf = (form) => form.querySelector(".error");

// The reply, or null once the form has been told why there is none.
async function post(form, url, body) {
  const error = errorOf(form);
  const buttons = form.querySelectorAll("button");
  if (!keys.has(form)) keys.set(form, crypto.getRandomValues(new Uint32Array(4)).join("-"));
  const headers = { "X-CSRFToken": csrf, "X-Requested-With": "fetch", "Idempotency-Key": keys.get(form) };
  if (previewed.has(form)) headers["If-Match"] = previewed.get(form);
  buttons.forEach((button) => (button.disabled = true));
  form.ariaBusy = "true";
  try {
    const response = await fetch(url, { method: "POST", headers, body });
    const reply = await response.json();
    if (response.status < 500) keys.delete(form);
    if (response.ok) clearRefusal(form, error);
    else showRefusal(form, error, reply.detail, reply.field);
    if (reply.code === "stale-edit" && "send" in form.dataset) error.append("\n", reloadButton(form, reply.detail));
    return response.ok ? reply : null;
  } catch {
    showRefusal(form, error, "Not confirmed: the server did not answer. Send it again; it will not be done twice.");
    return null;
  } finally {
    form.ariaBusy = null;
    buttons.forEach((button) => (button.disabled = false));
    form.querySelectorAll("[name=second_pin]").forEach((pin) => (pin.value = ""));
  }
}

async function finish(form, reply) {
  form.inert = true;
  form.ariaBusy = "true";
  if (reply.secrets) {
    const dialog = document.getElementById("secrets");
    dialog.querySelector("p").textContent = reply.message;
    const rows = Object.entries(reply.secrets).flatMap(([name, value]) => [element("dt", name), element("dd", value)]);
    dialog.querySelector("dl").replaceChildren(...rows);
    dialog.showModal();
    await new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
  } else {
    sessionStorage.setItem("done", reply.message);
    if (reply.is_warning) sessionStorage.setItem("done is a warning", "yes");
  }
  if (form.dataset.go) location.assign(form.dataset.go.replace(/{(\w+)}/g, (_, name) => encodeURIComponent(reply[name])));
  else location.reload();
}

function forgetThePreview(form) {
  form.querySelector("[data-import]").hidden = true;
  form.querySelector("[data-preview]").replaceChildren();
}

function askForTheFileAgain(form) {
  forgetThePreview(form);
  form.querySelector("[type=file]").value = "";
  showRefusal(form, errorOf(form), "The file has changed. Choose it again.");
}

async function upload(form, importing) {
  const query = new URLSearchParams(new FormData(form));
  if (!importing) {
    query.set("preview", "1");
    previewed.delete(form);
  }
  const [file] = form.querySelector("[type=file]").files;
  if (form.querySelector("[data-named-by-file]")) query.set("name", file.name.replace(/(\.toml)?(\.txt)?$/i, ""));
  const bytes = await file.arrayBuffer().catch(() => null); // a browser will not read a file that was saved again
  if (!bytes) return askForTheFileAgain(form);
  const reply = await post(form, `${form.action}?${query}`, bytes);
  if (!reply && /say which/i.test(errorOf(form).textContent)) form.querySelector(".headings")?.setAttribute("open", "");
  if (reply && importing) return finish(form, reply);
  if (reply?.etag) previewed.set(form, reply.etag);
  form.querySelector("[data-import]").hidden = !reply || reply.added === 0;
  const shown = reply ? [element("p", reply.message)] : [];
  if (reply?.rows?.length) {
    const cell = (tag) => (value) => element(tag, value === true ? "yes" : value || "");
    const rows = reply.rows.map((row) => element("tr", ...Object.values(row).map(cell("td"))));
    const heading = element("tr", ...Object.keys(reply.rows[0]).map((name) => cell("th")(name[0].toUpperCase() + name.slice(1).replace("_", " "))));
    shown.push(Object.assign(element("table", element("thead", heading), element("tbody", ...rows)), { className: "list" }));
  }
  form.querySelector("[data-preview]").replaceChildren(...shown);
}

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (!form.matches("[data-send], [data-upload]")) return;
  event.preventDefault();
  if ("upload" in form.dataset) return upload(form, "import" in event.submitter.dataset);
  if (form.dataset.confirm && !confirm(form.dataset.confirm)) return;
  const reply = await post(form, form.getAttribute("action"), new URLSearchParams(new FormData(form)));
  if (reply) await finish(form, reply);
});

// Another file, or other headings, have not been previewed.
document.addEventListener("input", ({ target }) => {
  if (target.form?.matches("[data-upload]")) forgetThePreview(target.form);
});

document.addEventListener("keydown", ({ key, target }) => {
  const rel = { ArrowLeft: "prev", ArrowRight: "next" }[key];
  if (rel && !target.matches("input, select, textarea")) document.querySelector(`a[rel=${rel}]`)?.click();
});

const done = document.getElementById("done");
done.textContent = restoreEdits() ?? sessionStorage.getItem("done");
done.hidden = !done.textContent;
done.parentElement.classList.toggle("warn", sessionStorage.getItem("done is a warning") !== null);
for (const name of ["done", "done is a warning"]) sessionStorage.removeItem(name);
document.getElementById("dismiss").addEventListener("click", () => (done.hidden = true));
