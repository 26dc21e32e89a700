// Runs first on every page, and says so if this browser is too old. It is in ES5, so that any browser can read it.

(function () {
  "use strict";

  var TOO_OLD = "/static/old-browser.html";
  var RELOAD_AFTER = 2000;
  var atTable = document.querySelector("script[data-at-table]") !== null;

  // The newest things that our scripts and styles cannot do without. With each is the first version of Safari, Chrome
  // and Firefox that has it.
  var supported =
    "inert" in HTMLElement.prototype && // 15.5, 102, 112
    "showModal" in document.createElement("dialog") && // 15.4, 37, 98
    "at" in Array.prototype && // 15.4, 92, 90
    CSS.supports("selector(:has(a))"); // 15.4, 105, 121

  function showWarning() {
    var link = document.createElement("a");
    link.id = "too-old";
    link.href = TOO_OLD;
    link.textContent = "This browser is too old to deal on, and other pages may not work. See which browsers do.";
    document.body.insertBefore(link, document.body.firstChild);
  }

  if (!supported && atTable) location.replace(TOO_OLD);
  else if (!supported) document.addEventListener("DOMContentLoaded", showWarning);

  // Safari has this only from version 16.
  if (!HTMLFormElement.prototype.requestSubmit) {
    HTMLFormElement.prototype.requestSubmit = function () {
      var button = this.appendChild(document.createElement("button"));
      button.hidden = true;
      button.click();
      this.removeChild(button);
    };
  }

  // If the server went down between a table's page and its scripts or styles, the screen would take no taps.
  function reloadIfPartIsMissing(event) {
    if (event.target.tagName !== "SCRIPT" && event.target.rel !== "stylesheet") return;
    setTimeout(function () {
      location.reload();
    }, RELOAD_AFTER);
  }

  if (supported && atTable) addEventListener("error", reloadIfPartIsMissing, true);

  // The offline page's copy of a table (see last_screen.js) must go if the table was lost while its page was not open.
  function forgetTableUnlessHeld() {
    var copy = JSON.parse(localStorage.getItem("last screen"));
    if (!copy) return;
    fetch(copy.url + "/screen", { method: "HEAD", headers: { "X-Requested-With": "fetch" } }).then(
      function (response) {
        if (response.status >= 400 && response.status < 500) localStorage.removeItem("last screen");
      },
      function () {} // it is cut off, which is when the copy is needed
    );
  }

  if (supported && !atTable && location.pathname !== "/login") forgetTableUnlessHeld();
})();
