// Filters the findings of an HTML report. It only hides rows, and never writes markup.

const search = /** @type {HTMLInputElement} */ (document.getElementById("search"));
const count = /** @type {HTMLOutputElement} */ (document.getElementById("count"));
const selects = [...document.querySelectorAll("select")];
const bars = [...document.querySelectorAll("button")];
const rows = [...(document.querySelector("tbody")?.rows ?? [])].map((row) => ({
  row,
  text: (row.textContent ?? "").toLowerCase(),
}));

/**
 * @param {HTMLButtonElement} bar
 * @returns {HTMLSelectElement | undefined}
 */
function selectOf(bar) {
  return selects.find((select) => select.id === bar.dataset.facet);
}

/** @returns {void} */
function filter() {
  const words = search.value.toLowerCase().split(/\s+/);
  const chosen = selects.filter((select) => select.value !== "");
  for (const { row, text } of rows) {
    const isChosen = chosen.every((select) => row.dataset[select.id] === select.value);
    row.hidden = !(isChosen && words.every((word) => text.includes(word)));
  }
  for (const bar of bars) {
    bar.setAttribute("aria-pressed", String(selectOf(bar)?.value === bar.value));
  }
  count.value = `${rows.filter(({ row }) => !row.hidden).length} of ${rows.length}`;
}

for (const bar of bars) {
  bar.addEventListener("click", () => {
    const select = selectOf(bar);
    if (select) {
      select.value = select.value === bar.value ? "" : bar.value;
      filter();
    }
  });
}
document.addEventListener("input", filter);
document.addEventListener("change", filter);
window.addEventListener("pageshow", filter);
