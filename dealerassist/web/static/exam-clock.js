// Shows the time left in a test. Only the server's clock counts, so at zero the page asks it again.
"use strict";

{
  const NEARLY_OUT_SECONDS = 60;
  const timer = document.querySelector("[role=timer]");
  const ends = Date.now() + Number(timer.dataset.seconds) * 1000;
  const askAgain = () => location.replace(location.pathname);

  const ticking = setInterval(() => {
    const left = Math.max(0, Math.ceil((ends - Date.now()) / 1000));
    timer.textContent = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
    timer.classList.toggle("nearly-out", left <= NEARLY_OUT_SECONDS);
    if (left === 0) {
      clearInterval(ticking);
      askAgain();
    }
  }, 250);

  // Back can bring up a question that has been answered.
  addEventListener("pageshow", (event) => event.persisted && askAgain());
}
