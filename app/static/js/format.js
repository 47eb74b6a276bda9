// Figures in words. Null is unknown, and is never shown as 0.

export const words = (name) => String(name).replaceAll("_", " ");

export const count = (value) => (value == null ? "unknown" : value.toLocaleString("en"));

export const plural = (value, noun) => `${count(value)} ${noun}${value === 1 ? "" : "s"}`;

export function money(dollars) {
  if (dollars == null) return "unknown";
  if (dollars > 0 && dollars < 0.0001) return "<$0.0001";
  const digits = dollars > 0 && dollars < 1 ? 4 : 2;
  return `$${dollars.toFixed(digits).replace(/\B(?=(\d{3})+\.)/g, ",")}`;
}

/** Only the whole reads as 100%, and only nothing as 0%. */
export function percent(share) {
  const rounded = Math.round(share * 100);
  return `${share > 0 && share < 1 ? Math.min(99, Math.max(1, rounded)) : rounded}%`;
}

export function duration(seconds) {
  const whole = Math.max(0, Math.floor(seconds));
  if (whole < 60) return `${whole} s`;
  if (whole < 3600) return `${Math.floor(whole / 60)} min ${whole % 60} s`;
  return `${Math.floor(whole / 3600)} h ${Math.floor((whole % 3600) / 60)} min`;
}

export function itemList(items) {
  return Object.entries(items ?? {})
    .map(([item, amount]) => `${amount} ${words(item)}`)
    .join(", ");
}
