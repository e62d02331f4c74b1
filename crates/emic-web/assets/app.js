// Every page works without this script. It adds sending forms in place, drafts, live regions and keys.
"use strict";

/** @typedef {HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement} Field */

/** @param {HTMLFormElement} form @returns {Field[]} */
function typedFields(form) {
  const all = /** @type {NodeListOf<Field>} */ (form.querySelectorAll("input, textarea, select"));
  return [...all].filter((field) => field.type !== "hidden" && field.type !== "password");
}

/** @param {Field} field @returns {field is HTMLInputElement} */
function isTicked(field) {
  return field.type === "radio" || field.type === "checkbox";
}

// A form with `data-keep` survives a reload. Its draft lasts only as long as the tab, as computers may be shared.

/** @param {HTMLFormElement} form @returns {string} */
function draftKey(form) {
  return `${new URL(form.action).pathname} ${form.dataset.keep}`;
}

/** @param {Event} event */
function keepDraft(event) {
  const form = /** @type {Field} */ (event.target).form;
  if (form?.dataset.keep === undefined) return;
  const values = typedFields(form).map((field) => (isTicked(field) ? field.checked : field.value));
  sessionStorage.setItem(draftKey(form), JSON.stringify(values));
}

/** @param {ParentNode} within */
function restoreDrafts(within) {
  for (const form of within.querySelectorAll("form")) {
    const values = form.dataset.keep === undefined ? [] : JSON.parse(sessionStorage.getItem(draftKey(form)) ?? "[]");
    const fields = typedFields(form);
    if (values.length !== fields.length) continue;
    fields.forEach((field, at) => (isTicked(field) ? (field.checked = values[at]) : (field.value = values[at])));
    // On a page of several forms, a draft would pass for what another form's button saved.
    if (form.dataset.unsaved) tell(form, "problem", form.dataset.unsaved);
  }
}

/** @param {HTMLFormElement} form @param {"note" | "problem"} kind @param {string | undefined} text */
function tell(form, kind, text) {
  form.querySelector(".told")?.remove();
  if (!text) return;
  const line = Object.assign(document.createElement("p"), { className: `told ${kind}`, textContent: text });
  line.setAttribute("role", kind === "problem" ? "alert" : "status");
  form.append(line);
  line.scrollIntoView({ block: "nearest" });
}

/** Sends a form without leaving the page, so that a refusal or a dropped connection loses nothing.
 * @param {SubmitEvent} event */
async function send(event) {
  const form = /** @type {HTMLFormElement} */ (event.target);
  if (form.method !== "post") return;
  event.preventDefault();
  if (form.ariaBusy === "true") return;
  form.ariaBusy = "true";
  const slow = setTimeout(() => tell(form, "note", document.body.dataset.working), 300);
  const fields = [...new FormData(form, event.submitter)].map(([name, value]) => [name, String(value)]);
  let problem;
  try {
    const request = { method: "POST", headers: { accept: "text/plain" }, body: new URLSearchParams(fields) };
    const response = await fetch(form.action, request);
    if (response.ok) return arrive(form, new URL(response.headers.get("location") ?? "", location.href));
    // A proxy's own error page is not ours to show.
    if (response.headers.get("content-type")?.startsWith("text/plain")) problem = await response.text();
  } catch {
    problem = undefined;
  } finally {
    clearTimeout(slow);
  }
  tell(form, "problem", problem || document.body.dataset.offline);
  form.ariaBusy = "false";
}

/** @param {HTMLFormElement} form @param {URL} next */
function arrive(form, next) {
  sessionStorage.removeItem(draftKey(form));
  // A browser would only scroll to a fragment of the page that it is on.
  if (next.hash && next.pathname + next.search === location.pathname + location.search) {
    history.scrollRestoration = "manual";
    location.replace(next);
    location.reload();
  } else {
    location.assign(next);
  }
}

/** While the page has `data-poll`, fetches it every so many seconds and replaces each `data-region` that changed. */
async function poll() {
  const regions = () => [...document.querySelectorAll("[data-region]")];
  const shown = new Map(regions().map((region) => [region.id, region.textContent]));
  for (let marker; (marker = /** @type {HTMLElement | null} */ (document.querySelector("[data-poll]"))); ) {
    const seconds = Number(marker.dataset.poll);
    await new Promise((done) => setTimeout(done, 1000 * seconds));
    const response = document.hidden ? undefined : await fetch(location.href).catch(() => undefined);
    const html = response?.ok ? await response.text().catch(() => "") : "";
    const fresh = new DOMParser().parseFromString(html, "text/html");
    for (const region of regions()) {
      const next = fresh.getElementById(region.id);
      if (!next || next.textContent === shown.get(region.id) || region.querySelector("[aria-busy=true]")) continue;
      shown.set(region.id, next.textContent);
      region.replaceChildren(...next.childNodes);
      restoreDrafts(region);
    }
  }
}

/** @param {KeyboardEvent} event */
function press(event) {
  // This Enter confirms a Japanese, Korean or Chinese word. Safari ends the composition first, and says 229.
  if (event.isComposing || event.keyCode === 229 || event.ctrlKey || event.metaKey || event.altKey) return;
  const target = /** @type {HTMLElement} */ (event.target);
  if (target instanceof HTMLTextAreaElement && "enter" in target.dataset && event.key === "Enter" && !event.shiftKey) {
    event.preventDefault();
    target.form?.requestSubmit();
  } else if (event.key === "Escape") {
    target.blur();
  } else if (!event.repeat && !target.matches("textarea, select, input:not([type=radio], [type=checkbox])")) {
    // By the key's place where it types no Latin letter, as on a Thai or Korean keyboard.
    const key = (/^[\w?]$/.test(event.key) ? event.key : event.code.replace(/^(Key|Digit)/, "")).toLowerCase();
    const control = /** @type {HTMLElement | null} */ (document.querySelector(`[data-key="${CSS.escape(key)}"]`));
    if (!control) return;
    event.preventDefault();
    control.focus();
    control.click();
  }
}

document.addEventListener("submit", send);
document.addEventListener("input", keepDraft);
document.addEventListener("keydown", press);
// A page that comes back from the browser's memory must not still look busy.
window.addEventListener("pageshow", (event) => event.persisted && location.reload());
restoreDrafts(document);
poll();
