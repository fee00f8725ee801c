// Every page: keyboard shortcuts, pictures, and the warning about unsaved edits.
"use strict";

const all = (selector) => [...document.querySelectorAll(selector)];
const TEXT_BOX = "textarea, input:not([type=checkbox])";

function onClick(selector, action) {
  for (const button of all(selector)) {
    button.addEventListener("click", () => {
      button.blur(); // or Enter would press it again instead of saving
      action(button);
    });
  }
}

// A control names its own shortcut in data-key, so the key shown is the key that works.
document.addEventListener("keydown", (event) => {
  // Safari ends a composition before the Enter that confirms it, and marks that key as 229.
  if (event.isComposing || event.keyCode === 229) {
    if (event.key === "Enter") event.preventDefault();
    return;
  }
  if (event.altKey || document.querySelector("dialog[open]")) return;
  if (event.key === "Escape") return document.activeElement.blur();
  const withControl = event.ctrlKey || event.metaKey;
  if (event.key === "Enter" && !withControl && event.target.matches("a, button, summary")) return;
  if (withControl ? event.key !== "Enter" : event.target.matches(TEXT_BOX)) return;
  const sideways = { ArrowLeft: -80, ArrowRight: 80 }[event.key];
  if (sideways) return all(".reading *").forEach((each) => each.scrollBy(sideways, 0));
  const controls = all("[data-key]").filter((each) => each.dataset.key === keyName(event));
  const [control] = controls.sort((a, b) => offCentre(a) - offCentre(b));
  if (!control) return;
  event.preventDefault();
  if (event.repeat && control.type === "submit") return;
  if (control.matches(TEXT_BOX)) control.focus();
  else control.click();
});

// A digit is known by its physical key, as Shift turns it into another character.
function keyName(event) {
  const digit = /^(?:Digit|Numpad)(\d)$/.exec(event.code);
  if (digit && /^(.|Dead)$/.test(event.key)) return (event.shiftKey ? "Shift+" : "") + digit[1];
  return event.key.length === 1 ? event.key.toLowerCase() : event.key;
}

// Pictures share their keys, which go to the one nearest the middle of the window.
function offCentre(control) {
  const { top, bottom } = (control.closest("figure") ?? control).getBoundingClientRect();
  return Math.max(0, top - innerHeight / 2, innerHeight / 2 - bottom);
}

const pictureOf = (button) => button.closest("figure").querySelector("img, canvas");

onClick("[data-zoom]", (button) => {
  const picture = pictureOf(button);
  const width = picture.getBoundingClientRect().width * 1.4 ** button.dataset.zoom;
  Object.assign(picture.style, { width: `${width}px`, maxWidth: "none" });
});

// Redrawn, because a CSS rotation would leave the layout with the old width and height.
onClick("[data-rotate]", (button) => {
  const picture = pictureOf(button);
  const turned = document.createElement("canvas");
  turned.width = picture.naturalHeight ?? picture.height;
  turned.height = picture.naturalWidth ?? picture.width;
  const pen = turned.getContext("2d");
  pen.translate(turned.width, 0);
  pen.rotate(Math.PI / 2);
  pen.drawImage(picture, 0, 0);
  picture.replaceWith(turned);
});

addEventListener("load", () => {
  for (const picture of all(".picture img")) {
    picture.closest("figure").classList.toggle("unreadable", !picture.naturalWidth);
  }
});

const preferences = document.getElementById("preferences");
preferences.addEventListener("change", () => preferences.requestSubmit());

for (const form of all("#mark, #rubric")) {
  form.addEventListener("input", () => form.toggleAttribute("data-unsaved", true));
  form.addEventListener("submit", () => form.removeAttribute("data-unsaved"));
}
addEventListener("beforeunload", (event) => all("[data-unsaved]").length && event.preventDefault());

// A marking page keeps its draft in the browser until the server says that it has saved it.
const draftKey = (path) => JSON.stringify([document.body.dataset.ta, path]);
const { saved } = document.querySelector("[data-saved]").dataset;
if (saved) localStorage.removeItem(draftKey(saved));
