// @ts-check
import { h } from "../dom.js";

/** The badge of episode A or B. @param {string} name */
export const letter = (name) => h("span", { class: "letter", "data-side": name }, name);
