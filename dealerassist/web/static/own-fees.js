// A table's form has boxes for fees only while no schedule is chosen. A disabled box is not sent.

import "./forms.js"; // which may put back a choice that was made before a reload, and so must run first

export function showOrHideOwnFees() {
  const boxes = document.getElementById("own-fees");
  boxes.hidden = boxes.disabled = document.querySelector("[name=fee_schedule]").value !== "";
}

document.addEventListener("change", showOrHideOwnFees);
addEventListener("pageshow", showOrHideOwnFees); // going back to the page can restore a choice too
showOrHideOwnFees();
