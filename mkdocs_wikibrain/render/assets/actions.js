// Accepting, editing, rejecting and confirming. Only a preview on loopback adds this script to its pages.
(() => {
  // Another site could frame the page, and lay its own picture over a button.
  if (window.top !== window) return;

  const { token } = document.currentScript.dataset;
  const route = document.currentScript.src.replace(/s\.js$/, "");
  const FORM = "form[data-wikibrain-action]";
  // Drafts and the last result are kept for the tab, since a live reload replaces the page.
  const DRAFT = `${route}#draft:`;
  const RESULT = `${route}#result`;
  const RESULT_MILLISECONDS = 20_000;

  const load = (key) => JSON.parse(sessionStorage.getItem(key));
  const draftKey = (form) => DRAFT + form.elements.id?.value;
  const stepOf = (form) => form.querySelector("fieldset:not([hidden])");
  const element = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const notice = (text) => element("p", { className: "wikibrain-done", role: "status", textContent: text });

  const showStep = (form, name) => {
    for (const step of form.querySelectorAll("fieldset")) step.hidden = step.disabled = step.name !== name;
    form.querySelector("output").textContent = "";
  };

  const setOutdated = (form, isOutdated) => {
    form.querySelector(".wikibrain-outdated").hidden = !isOutdated;
    form.querySelector("[value=edit]").disabled = isOutdated;
  };

  const keepDraft = (form) => {
    const step = stepOf(form);
    const text = step.querySelector("textarea")?.value;
    if (text === undefined) return sessionStorage.removeItem(draftKey(form));
    // The hash of the page that the edit began from.
    const hash = load(draftKey(form))?.hash ?? form.elements.expected_hash.value;
    sessionStorage.setItem(draftKey(form), JSON.stringify({ step: step.name, text, hash }));
  };

  document.addEventListener("input", ({ target }) => target.form?.matches(FORM) && keepDraft(target.form));

  document.addEventListener("click", (event) => {
    const button = event.target.closest?.(`${FORM} [data-step]`);
    if (!button) return;
    const { form } = button;
    if (!("keep" in button.dataset)) form.reset();
    if (form.elements.edit) setOutdated(form, false);
    sessionStorage.removeItem(draftKey(form));
    showStep(form, button.dataset.step);
    keepDraft(form);
    stepOf(form).querySelector("textarea, fieldset > button").focus();
  });

  const post = async (body) => {
    const answer = await fetch(route, { method: "POST", body, headers: { "X-Wikibrain-Token": token } });
    return answer.json();
  };

  const showResult = (form, message) => {
    const page = form.elements.page?.value;
    sessionStorage.removeItem(draftKey(form));
    sessionStorage.setItem(RESULT, JSON.stringify({ message, page, time: Date.now() }));
    if (page) form.replaceChildren(element("output", { textContent: "Confirmed" }));
    else form.closest(".wikibrain-proposal").replaceWith(notice(message));
  };

  document.addEventListener("submit", async (event) => {
    const form = event.target;
    if (!form.matches(FORM)) return;
    event.preventDefault();
    const body = new URLSearchParams(new FormData(form));
    body.set("action", event.submitter.value);
    form.inert = true;
    const { message, error } = await post(body).catch(() => ({ error: "the preview did not answer" }));
    form.inert = false;
    if (error) form.querySelector("output").textContent = `Not done: ${error}`;
    else showResult(form, message);
  });

  // False if its proposal is gone, or can no longer be edited.
  const restoreDraft = (key, { step, text, hash }) => {
    const form = [...document.querySelectorAll(FORM)].find((each) => draftKey(each) === key);
    if (!form?.elements[step]) return false;
    showStep(form, step);
    stepOf(form).querySelector("textarea").value = text;
    if (step === "edit") setOutdated(form, hash !== form.elements.expected_hash.value);
    return true;
  };

  const leftoverEdit = (key, text) => {
    const box = element("div", { className: "wikibrain-form wikibrain-review wikibrain-leftover" });
    const label = element("label", { className: "wikibrain-task-label" });
    label.append(
      `Proposal ${key.slice(DRAFT.length)} can no longer be edited here. This was your text`,
      element("textarea", { value: text, rows: 8, readOnly: true }),
    );
    const onclick = () => (sessionStorage.removeItem(key), box.remove());
    box.append(label, element("button", { type: "button", textContent: "Discard my edit", onclick }));
    return box;
  };

  const setUpPage = () => {
    const result = load(RESULT);
    const recent = result && Date.now() - result.time < RESULT_MILLISECONDS ? result : {};
    for (const form of document.querySelectorAll(FORM)) {
      form.hidden = false;
      if (recent.page && recent.page === form.elements.page?.value) {
        form.replaceChildren(element("output", { textContent: "Confirmed" }));
      }
    }
    const notices = document.querySelector("[data-wikibrain-notices]");
    if (!notices) return;
    notices.replaceChildren(...(recent.message && !recent.page ? [notice(recent.message)] : []));
    for (const key of Object.keys(sessionStorage).filter((each) => each.startsWith(DRAFT))) {
      const draft = load(key);
      if (!restoreDraft(key, draft) && draft.step === "edit") notices.append(leftoverEdit(key, draft.text));
    }
  };

  setUpPage();
  // Material's instant navigation replaces the content, and keeps this script.
  window.document$?.subscribe(setUpPage);
})();
