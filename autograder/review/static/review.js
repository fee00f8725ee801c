// Keyboard shortcuts and the running score. Every page also works without this script.
"use strict";

const all = (selector) => [...document.querySelectorAll(selector)];
const form = document.getElementById("mark");
const preferences = document.getElementById("preferences");
const help = document.getElementById("help");
let unsaved = form?.dataset.unsaved !== undefined;

// A control names its own shortcut in data-key, so the key shown is the key that works.
document.addEventListener("keydown", (event) => {
  if (event.isComposing || event.altKey || help?.open) return;
  if (event.key === "Escape") return document.activeElement.blur();
  const typing = event.target.matches("textarea, input:not([type=checkbox])");
  const withControl = event.ctrlKey || event.metaKey;
  if (event.key === "Enter" && !withControl && event.target.matches("a, button, summary")) return;
  if (withControl ? event.key !== "Enter" : typing) return;
  const control = all("[data-key]").find((each) => each.dataset.key === keyName(event));
  if (!control) return;
  event.preventDefault();
  if (event.repeat && control.type === "submit") return;
  if (control.matches("textarea, input:not([type=checkbox])")) control.focus();
  else control.click();
});

// Digits go by position, as Shift turns them into other characters on every layout.
function keyName(event) {
  const digit = /^(?:Digit|Numpad)(\d)$/.exec(event.code);
  if (digit) return (event.shiftKey ? "Shift+" : "") + digit[1];
  return event.key.length === 1 ? event.key.toLowerCase() : event.key;
}

preferences.addEventListener("change", () => preferences.requestSubmit());

if (form) {
  const field = (name) => form.elements.namedItem(name);
  const items = all("#mark [name=item]");
  const noItem = field("no_item");
  const maximum = Number(form.dataset.maximum);

  const showScore = () => {
    const ticked = items.filter((item) => item.checked);
    const sum = ticked.reduce((total, item) => total + Number(item.dataset.points), 0);
    const byRubric = ticked.length || noItem?.checked ? Math.max(0, Math.min(sum, maximum)) : NaN;
    const scores = [parseFloat(field("score").value), byRubric, parseFloat(form.dataset.automatic)];
    if (field("group")) field("group").disabled = field("score").value !== "";
    const score = scores.find(Number.isFinite);
    field("total").value = score === undefined ? "–" : String(Math.round(score * 100) / 100);
  };
  const edited = () => {
    unsaved = true;
    showScore();
  };
  const onClick = (selector, action) => {
    for (const button of all(selector)) {
      button.addEventListener("click", () => {
        button.blur(); // or Enter would press it again instead of saving
        action(button);
      });
    }
  };

  form.addEventListener("input", ({ target }) => {
    if (target === noItem) items.forEach((item) => (item.checked = false));
    else if (items.includes(target)) noItem.checked = false;
    edited();
  });
  onClick("#full-marks", () => {
    items.forEach((item) => (item.checked = true));
    if (noItem) noItem.checked = false;
    else {
      field("score").value = maximum;
      field("reason").focus();
    }
    edited();
  });
  onClick("[data-comment]", ({ dataset: { comment } }) => {
    const box = field("comment");
    if (!box.value.includes(comment)) box.value = `${box.value}\n${comment}`.trim();
    edited();
  });
  onClick("#show-help", () => help.showModal());
  form.addEventListener("submit", () => (unsaved = false));
  addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
  showScore();
}
