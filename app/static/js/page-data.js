// @ts-check
// Tables that the server puts into the page as JSON, so that no script keeps a copy of them.

/** @type {Map<string, unknown>} */
const tables = new Map();

/** @param {string} id The id of the script element that holds the table. */
function table(id) {
  if (!tables.has(id)) {
    const json = document.getElementById(id)?.textContent;
    if (!json) throw new Error(`This page has no table "${id}".`);
    tables.set(id, JSON.parse(json));
  }
  return tables.get(id);
}

/**
 * The template that puts a call into words, such as "use {item} on {target}". It is chosen as
 * `describe_call` in engine/world/tools chooses it.
 * @param {string} tool
 * @param {Record<string, unknown>} args
 * @returns {string | undefined} Nothing for an unknown tool.
 */
export function callTemplate(tool, args) {
  const byTool = /** @type {Record<string, [string, string][]>} */ (table("call-templates"));
  if (!Object.hasOwn(byTool, tool)) return undefined;
  const templates = new Map(byTool[tool]);
  const given = [...templates.keys()].find((name) => (args[name] ?? "") !== "");
  return templates.get(given ?? "");
}

/** @typedef {{title: string, description: string, audit_label: string | null}} CceMethod */

/**
 * A row of the table of CCE methods in annotation/methods.py.
 * @param {string} name
 * @returns {CceMethod | undefined}
 */
export function cceMethod(name) {
  return /** @type {Record<string, CceMethod>} */ (table("cce-methods"))[name];
}
