// @ts-check
// Starts a page of a published site. It is a classic script, so that it also runs from a file.
(() => {
  const page = document.currentScript?.dataset.page;
  const map = document.createElement("script");
  map.type = "importmap";
  map.textContent = JSON.stringify(Reflect.get(globalThis, "publishedModules"));
  document.head.append(map);
  import(`js/pages/${page}.js`);
})();
