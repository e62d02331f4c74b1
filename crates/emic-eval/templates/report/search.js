// Filters the examples as the reader types. Without scripts, all of them are shown.
(function () {
  "use strict";
  const FIRST = 25;
  const box = /** @type {HTMLInputElement | null} */ (document.querySelector("#search"));
  const more = /** @type {HTMLButtonElement | null} */ (document.querySelector("#more"));
  const status = /** @type {HTMLElement | null} */ (document.querySelector("#status"));
  if (!box || !more || !status) return;

  /** @type {(text: string) => string} */
  const fold = (text) => text.normalize("NFKC").toLowerCase();
  // Cards above the box, such as the items that got worse, are no examples.
  const examples = /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("#search ~ article"));
  const cards = Array.from(examples, (card) => ({ card, text: fold(card.textContent ?? "") }));

  /** @type {(most: number) => void} */
  const show = (most) => {
    const words = fold(box.value).split(/\s+/);
    let found = 0;
    for (const { card, text } of cards) {
      const matches = words.every((word) => text.includes(word));
      if (matches) found += 1;
      card.hidden = !matches || found > most;
    }
    more.hidden = found <= most;
    status.textContent = (status.dataset.text ?? "").replace("[shown]", `${Math.min(found, most)}`).replace("[found]", `${found}`);
  };

  box.hidden = false;
  box.addEventListener("input", () => show(FIRST));
  more.addEventListener("click", () => show(Infinity));
  show(FIRST);
})();
