// A form that is refused says why next to the input at fault, or else above its button.

const usualPlaces = new WeakMap(); // for each form's error, what followed it as the page was drawn

// A list's or a text area's own text is no part of its label.
export function labelOf(box) {
  const words = [...(box.closest("label")?.childNodes ?? [])].filter((node) => node.nodeType === Node.TEXT_NODE);
  return box.getAttribute("aria-label") ?? (words.map((node) => node.textContent).join("").trim() || box.name);
}

export function clearRefusal(form, error) {
  error.hidden = true;
  usualPlaces.get(error)?.before(error);
  for (const box of form.querySelectorAll("[aria-invalid]")) {
    box.removeAttribute("aria-invalid");
    box.removeAttribute("aria-describedby");
  }
}

// `field` is an input's name. Of several with one name, `player_fee[2]` is the third.
// The second signature's `badge` and `pin` have a prefix in a form.
function boxNamed(form, field) {
  const [, name, place = 0] = /^(.*?)(?:\[(\d+)\])?$/.exec(field ?? "");
  const named = (each) => form.querySelectorAll(`[name="${CSS.escape(each)}"]:not([type=hidden])`)[place];
  return named(name) ?? named(`second_${name}`);
}

export function showRefusal(form, error, detail, field) {
  clearRefusal(form, error);
  const box = boxNamed(form, field);
  // A schema calls an input by its name, which the person has never seen.
  error.textContent = box ? detail.replace(new RegExp(`^([\\w\\[\\]]+, )*${box.name.replace("second_", "")}: `), () => `${labelOf(box)}: `) : detail;
  error.hidden = false;
  if (!box) return error.scrollIntoView({ block: "nearest" });

  if (!usualPlaces.has(error)) usualPlaces.set(error, error.nextSibling);
  error.id ||= `refusal-${[...document.forms].indexOf(form)}`;
  box.setAttribute("aria-invalid", "true");
  box.setAttribute("aria-describedby", error.id);
  for (let fold = box.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
  endOfRow(box.closest("table, .band") ?? box.closest("label") ?? box).after(error);
  error.scrollIntoView({ block: "nearest" });
  box.focus();
}

// The error takes a row of its own, so it goes after the inputs that are beside this one.
function endOfRow(part) {
  const { bottom } = part.getBoundingClientRect();
  const isBeside = (next) => next?.matches("label, button") && next.getBoundingClientRect().top < bottom - 1;
  while (isBeside(part.nextElementSibling)) part = part.nextElementSibling;
  return part;
}

// A page that the server has drawn again, with its refusal.
for (const error of document.querySelectorAll(".error[data-field]")) {
  const { field } = error.dataset;
  const form = error.closest("form") ?? [...document.forms].find((each) => boxNamed(each, field));
  if (form) showRefusal(form, error, error.textContent, field);
}

document.addEventListener("input", ({ target }) => target.removeAttribute("aria-invalid"));
