// A table's form hides a setting while another box leaves it idle. A disabled box is not sent.

import "./forms.js"; // which may put back a choice that was made before a reload, and so must run first

export function showOrHideSettings() {
  for (const part of document.querySelectorAll("[data-idle-when]")) {
    const box = part.control ?? part; // a label's box, or a whole fieldset
    const conditions = Object.entries(JSON.parse(part.dataset.idleWhen));
    part.hidden = box.disabled = conditions.some(([name, value]) => box.form.elements[name]?.value.trim() === value);
  }
}

document.addEventListener("input", showOrHideSettings);
addEventListener("pageshow", showOrHideSettings); // going back to the page can restore a choice too
showOrHideSettings();
