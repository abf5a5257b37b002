/* Foray's pages. This searches and sorts their tables, and renews the parts of a served page that change. */
"use strict";
{
  const collator = new Intl.Collator("en", { numeric: true, sensitivity: "base" });
  /** The column and the direction that the reader chose, by the table's id. */
  const orders = new Map();
  /** The markup that each live element came with, by its id. */
  const served = new Map();

  const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

  function search(box) {
    const rows = [...(document.getElementById(box.dataset.search)?.tBodies[0].rows ?? [])];
    const words = plain(box.value).split(/\s+/).filter(Boolean);
    for (const row of rows) {
      const names = [...row.querySelectorAll(".name, .tag")].map((name) => name.textContent).join(" ");
      const text = plain(row.dataset.name ?? (names || row.textContent));
      row.hidden = !words.every((word) => text.includes(word));
    }
    const found = rows.filter((row) => !row.hidden).length;
    box.nextElementSibling.textContent = words.length ? `${found} of ${rows.length}` : "";
  }

  /** `direction` is 1 or -1. A cell with no number comes last either way. */
  function sort(table, column, direction) {
    const heads = [...table.tHead.rows[0].cells];
    for (const head of heads) head.removeAttribute("aria-sort");
    heads[column].setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
    const isText = heads[column].dataset.sort === "text";
    const keyed = [...table.tBodies[0].rows].map((row) => {
      const text = (row.cells[column]?.dataset.value ?? row.cells[column]?.textContent ?? "").trim();
      return { row, key: isText ? text : parseFloat(text.replaceAll(",", "")) };
    });
    keyed.sort(({ key: a }, { key: b }) =>
      isText ? direction * collator.compare(a, b) : isNaN(a) - isNaN(b) || direction * (a - b) || 0,
    );
    table.tBodies[0].replaceChildren(...keyed.map(({ row }) => row));
  }

  function prepare() {
    for (const head of document.querySelectorAll("th[data-sort]:not(:has(button))")) {
      const button = Object.assign(document.createElement("button"), { type: "button" });
      button.append(...head.childNodes);
      head.append(button);
      button.onclick = () => {
        // The greatest number comes first, but names and ranks start at the other end.
        const direction = { ascending: -1, descending: 1 }[head.getAttribute("aria-sort")] ?? (head.dataset.sort ? 1 : -1);
        const table = head.closest("table");
        if (table.id) orders.set(table.id, [head.cellIndex, direction]);
        sort(table, head.cellIndex, direction);
      };
    }
    for (const box of document.querySelectorAll("[data-search]")) {
      box.parentElement.hidden = false;
      box.oninput = () => search(box);
      if (box.value) search(box);
    }
  }

  async function refresh() {
    const response = await fetch(location.href, { cache: "no-cache" });
    if (!response.ok || response.redirected) return;
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    // A click is lost if its link is replaced between the press and the release.
    if (document.querySelector(":is(a, button):active")) return;
    document.body.dataset.refresh = page.body.dataset.refresh ?? "";
    for (const fresh of page.querySelectorAll("[id][data-live]")) {
      const stale = document.getElementById(fresh.id);
      const isInUse = stale?.contains(document.activeElement) && document.activeElement.matches("input, select, textarea");
      if (!stale || isInUse || served.get(fresh.id) === fresh.outerHTML) continue;
      served.set(fresh.id, fresh.outerHTML);
      stale.replaceWith(fresh);
      for (const table of [fresh, ...fresh.querySelectorAll("table")]) {
        if (orders.has(table.id)) sort(table, ...orders.get(table.id));
      }
    }
    prepare();
  }

  async function keepFresh() {
    for (const element of document.querySelectorAll("[id][data-live]")) served.set(element.id, element.outerHTML);
    while (document.body.dataset.refresh && document.querySelector("[id][data-live]")) {
      await new Promise((done) => setTimeout(done, 1000 * Number(document.body.dataset.refresh)));
      // A server that is away for a moment is asked again next time.
      if (!document.hidden) await refresh().catch(() => {});
    }
  }

  if (document.body.dataset.refresh) keepFresh();
  prepare();
  // Going back puts the old words in a search box, with no event.
  addEventListener("pageshow", prepare);
}
