// A table's form has boxes for fees only while no schedule is chosen. A disabled box is not sent.

import "./forms.js"; // which may put back a choice that was made before a reload, and so must run first

const schedule = document.querySelector("[name=fee_schedule]");
const boxes = document.getElementById("own-fees");

function showOrHide() {
  boxes.hidden = boxes.disabled = schedule.value !== "";
}

schedule.addEventListener("change", showOrHide);
addEventListener("pageshow", showOrHide); // going back to the page can restore a choice too
showOrHide();
