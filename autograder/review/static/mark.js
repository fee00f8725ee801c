// The marking form: its running score, its buttons and its draft. It runs after review.js.
"use strict";

const form = document.getElementById("mark");
const field = (name) => form.elements.namedItem(name);
const items = all("#mark [name=item]");
const noItem = field("no_item");
const share = field("group");
const maximum = Number(form.dataset.maximum);
const rounded = (points) => Math.round(points * 100) / 100;
const edited = () => form.dispatchEvent(new Event("input"));

function showScore() {
  const ticked = items.filter((item) => item.checked);
  const sum = ticked.reduce((total, item) => total + Number(item.dataset.points), 0);
  const byRubric = ticked.length || noItem?.checked ? Math.max(0, Math.min(sum, maximum)) : NaN;
  const scores = [parseFloat(field("score").value), byRubric, parseFloat(form.dataset.automatic)];
  const score = scores.find(Number.isFinite);
  field("total").value = score === undefined ? "–" : rounded(score);
  if (!share) return;
  share.disabled = field("score").value !== ""; // an override is for one student
  const forWhom = share.checked && !share.disabled ? ` for ${share.dataset.students}` : "";
  document.getElementById("for-whom").textContent = forWhom;
}

// Sharing is left out of a draft: it is chosen each time, with the names in view.
const drafted = all("#mark :is(textarea, input):not([type=hidden], [name=group])");
const key = draftKey(form.dataset.path);
const boxName = (box) => `${box.name} ${box.value}`;

function readDraft() {
  const entry = (each) => (each.type === "checkbox" ? [boxName(each), each.checked] : [each.name, each.value]);
  return JSON.stringify(Object.fromEntries(drafted.map(entry)));
}

function fillIn(draft) {
  const values = JSON.parse(draft);
  for (const each of drafted) {
    if (each.type === "checkbox") each.checked = values[boxName(each)];
    else each.value = values[each.name];
  }
  edited();
}

const asServed = readDraft();
const restored = document.getElementById("restored");

form.addEventListener("input", ({ target }) => {
  if (target === noItem) items.forEach((item) => (item.checked = false));
  else if (items.includes(target)) noItem.checked = false;
  else if (target === share) share.parentElement.scrollIntoView({ block: "nearest" });
  showScore();
  if (readDraft() === asServed) localStorage.removeItem(key);
  else localStorage.setItem(key, readDraft());
});

onClick("#discard", () => {
  fillIn(asServed);
  form.removeAttribute("data-unsaved");
  restored.hidden = true;
});

onClick("#full-marks", () => {
  items.forEach((item) => (item.checked = item.dataset.points > 0));
  if (noItem) noItem.checked = false;
  showScore();
  if (Number(field("total").value) !== rounded(maximum)) {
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

onClick("#show-model", () => {
  const model = document.getElementById("model");
  const before = scrollY;
  model.scrollIntoView();
  if (Math.abs(scrollY - before) < 1) scrollTo(0, 0);
});

onClick("#show-help", () => document.getElementById("help").showModal());

// Ask the server first, so that a failed save leaves the TA on this page and not on an error.
let reached = false;
form.addEventListener("submit", async (event) => {
  if (reached) return void (reached = false);
  event.preventDefault();
  form.toggleAttribute("data-unsaved", true);
  if (form.ariaBusy) return;
  form.ariaBusy = true;
  const asking = { method: "HEAD", signal: AbortSignal.timeout(10_000) };
  const reply = await fetch(form.dataset.ping, asking).catch(() => null);
  form.ariaBusy = null;
  const refused = reply?.status === 403;
  reached = Boolean(reply?.ok);
  document.getElementById("signed-out").hidden = !refused;
  document.getElementById("unreachable").hidden = reached || refused;
  if (reached) form.requestSubmit(event.submitter);
  else form.scrollTo(0, 0);
});

showScore();
const kept = localStorage.getItem(key);
if (kept && kept !== asServed) {
  fillIn(kept);
  restored.hidden = false;
}
