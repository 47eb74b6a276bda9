// @ts-check
// The shape of an explanation, as `annotation/explanation/result.py` defines it.

/**
 * @typedef {{ seat: string | null, round: number | null, action: number | null }} Step
 * @typedef {Step & { depth: number, what: string, status: string, is_first_missing: boolean }} Need
 * @typedef {{ checkpoint: string, achieved: number, required: number, needs: Need[] }} Unmet
 * @typedef {{ kind: "learnt" | "told" | "used", seat: string, round: number,
 *   action: number | null, reached: string[], lost: string[] }} FactStep
 * @typedef {{ fact: string, steps: FactStep[], needed_by: string[], is_use_known: boolean, summary: string }} FactPath
 * @typedef {{ round: number, action: number, spare: number | null }} SpareRounds
 * @typedef {Step & { verdict: string | null, summary: string, evidence: string, unmet: Unmet[],
 *   facts: FactPath[], spare: SpareRounds[], turns: Record<string, Record<string, number>> }} Explanation
 *
 * @typedef {Record<string, [title: string, meaning: string]>} Terms
 * @typedef {{ cursor: import("../replay/cursor.js").Cursor, looks: Map<string, any> }} Story
 */
export {};
