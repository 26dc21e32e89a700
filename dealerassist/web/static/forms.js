// The floor's forms are sent from here, so that a refusal leaves everything as it was typed.

const csrf = document.querySelector("meta[name=csrf]").content;
const keys = new WeakMap();
const previewed = new WeakMap(); // the version of what an upload would replace, as its preview found it

const element = (tag, ...children) => {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
};

const boxesOf = (form) => [...form.querySelectorAll("input:not([type=hidden], [type=password]), select, textarea")];

// Boxes may share a name, as a fee's bands do.
const placeOf = (box) => `${box.name} ${boxesOf(box.form).filter(({ name }) => name === box.name).indexOf(box)}`;

function wasEdited(box) {
  if (box.type === "checkbox") return box.checked !== box.defaultChecked;
  if (box.options) return box.selectedIndex !== Math.max(0, [...box.options].findIndex((each) => each.defaultSelected));
  return box.value !== box.defaultValue;
}

// A form is known again, after a reload, by where it is sent and by its hidden boxes other than the version.
const nameOf = (form) =>
  [form.getAttribute("action"), ...[...form.querySelectorAll("[type=hidden]:not([name=seen])")].map(({ value }) => value)].join();

// Only the boxes that this person edited are carried over, so the rest show what someone else has saved.
function reloadButton(form) {
  const button = Object.assign(element("button", "Load the latest, and keep my edits"), { type: "button" });
  button.addEventListener("click", () => {
    const edits = boxesOf(form).filter(wasEdited).map((box) => [placeOf(box), { value: box.value, checked: box.checked }]);
    sessionStorage.setItem("edits", JSON.stringify({ form: nameOf(form), edits }));
    location.reload();
  });
  return button;
}

// What to tell them, if there were edits to restore.
function restoreEdits() {
  const kept = JSON.parse(sessionStorage.getItem("edits"));
  sessionStorage.removeItem("edits");
  if (!kept) return null;
  const form = [...document.querySelectorAll("form[data-send]")].find((each) => nameOf(each) === kept.form);
  if (!form) return "This is the latest, and that form no longer applies. Nothing of yours is saved.";
  const edits = new Map(kept.edits);
  for (const box of boxesOf(form)) {
    const edit = edits.get(placeOf(box));
    if (edit && box.type === "checkbox") box.checked = edit.checked;
    else if (edit) box.value = edit.value;
  }
  for (let fold = form.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
  return "This is the latest, with your edits on top. They are not saved yet.";
}

// The reply, or null once the form has been told why there is none.
async function post(form, url, body) {
  const error = form.querySelector(".error");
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
    error.hidden = response.ok;
    error.textContent = reply.detail;
    if (reply.code === "stale-edit" && "send" in form.dataset) error.append("\n", reloadButton(form));
    if (!response.ok) error.scrollIntoView({ block: "nearest" });
    return response.ok ? reply : null;
  } catch {
    error.hidden = false;
    error.textContent = "Not confirmed: the server did not answer. Send it again; it will not be done twice.";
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
  }
  if (form.dataset.go) location.assign(form.dataset.go.replace(/{(\w+)}/g, (_, name) => encodeURIComponent(reply[name])));
  else location.reload();
}

async function upload(form, importing) {
  const query = new URLSearchParams(new FormData(form));
  if (!importing) {
    query.set("preview", "1");
    previewed.delete(form);
  }
  const [file] = form.querySelector("[type=file]").files;
  if (form.querySelector("[data-named-by-file]")) query.set("name", file.name.replace(/(\.toml)?(\.txt)?$/i, ""));
  const reply = await post(form, `${form.action}?${query}`, file);
  if (reply && importing) return finish(form, reply);
  if (reply?.etag) previewed.set(form, reply.etag);
  form.querySelector("[data-import]").hidden = !reply;
  const shown = reply ? [element("p", reply.message)] : [];
  if (reply?.rows?.length) {
    const cell = (tag) => (value) => element(tag, value === true ? "yes" : value || "");
    const rows = reply.rows.map((row) => element("tr", ...Object.values(row).map(cell("td"))));
    const heading = element("tr", ...Object.keys(reply.rows[0]).map((name) => cell("th")(name.replace("_", " "))));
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

// Another file has not been previewed.
document.addEventListener("change", ({ target }) => target.form?.querySelector("[data-import]")?.setAttribute("hidden", ""));

document.addEventListener("keydown", ({ key, target }) => {
  const rel = { ArrowLeft: "prev", ArrowRight: "next" }[key];
  if (rel && !target.matches("input, select, textarea")) document.querySelector(`a[rel=${rel}]`)?.click();
});

const done = document.getElementById("done");
done.textContent = restoreEdits() ?? sessionStorage.getItem("done");
done.hidden = !done.textContent;
sessionStorage.removeItem("done");
