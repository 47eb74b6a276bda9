// @ts-check
// A published site's list of episodes, filtered by the parameters in its URL.
import "./site.js";

/** @param {string} id */
const part = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @type {Record<string, string>} */
const ANY = { size: "Any number of seats", proven: "Proven or not" };

const chosen = new URLSearchParams(location.search);
const rows = [...part("cells").querySelectorAll("tbody tr")].map((row) => ({
  row,
  facets: /** @type {Record<string, string>} */ (JSON.parse(row.getAttribute("data-facets") ?? "")),
}));
const names = Object.keys(rows[0].facets);

function show() {
  let shown = 0;
  for (const { row, facets } of rows) {
    const fits = names.every((name) => !chosen.get(name) || chosen.get(name) === facets[name]);
    row.toggleAttribute("hidden", !fits);
    shown += Number(fits);
  }
  const [some, all] = [shown, rows.length].map((count) => count.toLocaleString("en"));
  part("shown").textContent = `${some} of ${all} shown. A task's title opens its replay.`;
  part("none").hidden = shown > 0;
}

/** @param {string} name */
function addFilter(name) {
  const current = chosen.get(name) ?? "";
  const values = new Set([...rows.map(({ facets }) => facets[name]), current].filter(Boolean));
  if (values.size < 2 && !current) return;
  const select = document.createElement("select");
  select.setAttribute("aria-label", `Filter by ${name}`);
  select.append(new Option(ANY[name] ?? `Any ${name}`, ""));
  const isBare = ["seed", "size", "proven"].includes(name);
  for (const value of values) select.append(new Option(isBare ? `${name} ${value}` : value, value));
  select.value = current;
  select.addEventListener("change", () => {
    if (select.value) chosen.set(name, select.value);
    else chosen.delete(name);
    history.replaceState(null, "", `?${chosen}`);
    show();
  });
  part("filters").append(select);
}

names.forEach(addFilter);
show();
