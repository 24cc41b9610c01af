// The health and context pages. Listeners sit on the document, so they outlast a theme's instant navigation.
(() => {
  if (window.wikibrainViews) return window.wikibrainViews();

  // A link to a closed list opens it.
  const openList = (hash) => {
    const list = hash ? document.getElementById(hash.slice(1)) : null;
    if (list?.matches("details")) list.open = true;
  };
  document.addEventListener("click", (event) => openList(event.target.closest?.(".wikibrain-view a")?.hash), true);

  // Each form is kept for the tab, since a live reload replaces the page.
  const FORM = "[data-wikibrain-try]";
  const keyOf = (form) => `${form.action}#${form.dataset.wikibrainTry}`;
  const resultOf = (form) => document.getElementById(form.dataset.wikibrainTry);
  const keep = (form, isShown) => {
    sessionStorage.setItem(keyOf(form), JSON.stringify({ values: [...new FormData(form)], isShown }));
  };

  // An answer is only ever shown below the inputs that it was made for.
  document.addEventListener("input", (event) => {
    const form = event.target.closest?.(FORM);
    if (!form) return;
    form.request = null;
    resultOf(form).replaceChildren();
    keep(form, false);
  });

  document.addEventListener("submit", async (event) => {
    const form = event.target;
    if (!form.matches(FORM)) return;
    event.preventDefault();
    keep(form, true);
    const result = resultOf(form);
    const button = form.querySelector("button");
    const request = (form.request = Symbol());
    button.disabled = true;
    try {
      const answer = await fetch(form.action, { method: "POST", body: new URLSearchParams(new FormData(form)) });
      if (answer.status === 404) throw new Error("`mkdocs serve --no-livereload` lets no plugin answer");
      const html = await answer.text();
      // The server has escaped every piece of text in it.
      if (request === form.request) result.innerHTML = html;
    } catch (error) {
      result.textContent = `The preview did not answer: ${error.message}`;
    } finally {
      button.disabled = false;
    }
  });

  const restoreForm = (form) => {
    const { values = [], isShown } = JSON.parse(sessionStorage.getItem(keyOf(form))) ?? {};
    for (const [name, value] of values) if (form.elements[name]) form.elements[name].value = value;
    if (isShown) form.requestSubmit();
  };

  // Instant navigation runs this script again for each page.
  window.wikibrainViews = () => {
    openList(location.hash);
    document.querySelectorAll(FORM).forEach(restoreForm);
  };
  window.wikibrainViews();
})();
