// What was typed while the studio is out of reach would be lost when the page reloads.
const lost = document.getElementById("popup");
new MutationObserver(() => {
  document.getElementById("app").inert = lost.ariaHidden === "false";
}).observe(lost, { attributes: true });

// A click changes what is under the pointer, so the second of a double click must land on nothing.
const DOUBLE_CLICK_MS = 500;
const PRESSABLE = "button:not(.repeats), .q-item";
const shield = Object.assign(document.createElement("div"), { className: "shield" });
shield.addEventListener("mousedown", (event) => event.preventDefault()); // the focus stays put
let lifting;

addEventListener(
  "click",
  (event) => {
    if (!event.detail || !event.target.closest(PRESSABLE)) return; // a key has no detail
    // The system may count a slower pair of clicks as double than the shield waits for.
    if (event.detail > 1) return event.stopPropagation();
    Object.assign(shield.style, { left: `${event.clientX}px`, top: `${event.clientY}px` });
    document.body.append(shield);
    clearTimeout(lifting);
    lifting = setTimeout(() => shield.remove(), DOUBLE_CLICK_MS);
  },
  { capture: true },
);
