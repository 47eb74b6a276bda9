// A classic script in the head, so that the theme is set before the first paint.
(() => {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const systemTheme = () => (system.matches ? "dark" : "light");
  let chosen = null;
  try {
    chosen = localStorage.getItem("theme");
  } catch {
    // Storage can be switched off; a choice then lasts as long as the page.
  }

  function apply() {
    document.documentElement.dataset.theme = chosen ?? systemTheme();
    document.dispatchEvent(new Event("themechange"));
  }

  document.addEventListener("themetoggle", () => {
    const next = document.documentElement.dataset.theme === "dark" ? "light" : "dark";
    chosen = next === systemTheme() ? null : next;
    apply();
    try {
      if (chosen) localStorage.setItem("theme", chosen);
      else localStorage.removeItem("theme");
    } catch {
      // As above.
    }
  });
  system.addEventListener("change", apply);
  apply();
})();
