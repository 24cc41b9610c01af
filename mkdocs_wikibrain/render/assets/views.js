// The graph and context pages. Listeners sit on the document, so they outlast a theme's instant navigation.
(() => {
  if (window.wikibrainViews) return;
  window.wikibrainViews = true;

  const openGroup = (event) => {
    const circle = event.target.closest?.("[data-group]");
    if (!circle || (event.type === "keydown" && !["Enter", " "].includes(event.key))) return;
    event.preventDefault();
    const group = document.getElementById(circle.dataset.group);
    group.open = true;
    group.scrollIntoView({ block: "start" });
    group.querySelector("summary").focus({ preventScroll: true });
  };
  for (const type of ["click", "keydown"]) document.addEventListener(type, openGroup);

  const showLinksOf = (event) => {
    const map = event.target.closest?.(".wikibrain-map");
    if (!map) return;
    const id = event.type.endsWith("out") ? undefined : event.target.closest("[data-group]")?.dataset.group;
    map.classList.toggle("wikibrain-picking", Boolean(id));
    for (const edge of map.querySelectorAll(".wikibrain-edge")) {
      edge.classList.toggle("wikibrain-picked", edge.dataset.ends.split(" ").includes(id));
    }
  };
  for (const type of ["mouseover", "mouseout", "focusin", "focusout"]) document.addEventListener(type, showLinksOf);

  document.addEventListener("submit", async (event) => {
    const form = event.target;
    if (!form.matches("[data-wikibrain-try]")) return;
    event.preventDefault();
    const result = document.getElementById("wikibrain-bundle");
    const button = form.querySelector("button");
    button.disabled = true;
    try {
      const answer = await fetch(form.action, { method: "POST", body: new URLSearchParams(new FormData(form)) });
      if (answer.status === 404) throw new Error("`mkdocs serve --no-livereload` lets no plugin answer");
      // The server has escaped every piece of text in it.
      result.innerHTML = await answer.text();
    } catch (error) {
      result.textContent = `The preview did not answer: ${error.message}`;
    } finally {
      button.disabled = false;
    }
  });
})();
