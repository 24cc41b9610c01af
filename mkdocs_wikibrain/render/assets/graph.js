// The graph page. The build finds the clusters and places the pages; this draws them, and handles zoom and search.
// A canvas stays quick with thousands of pages, where SVG does not. All text is set as text, never as HTML.
(() => {
  const root = document.querySelector(".wikibrain-graph:not(.wikibrain-drawn)");
  if (!root) return;
  root.classList.add("wikibrain-drawn");

  // Pages are at least this far apart in the drawing's coordinates.
  const UNIT = 100;
  // Pixels between pages: below the first, clusters are named in place of pages; the second is the closest zoom.
  const READABLE = 21, CLOSEST = 220;
  const MAX_LABELS = 200, MAX_LINES = 2500, LISTED = 30;

  const canvas = root.querySelector("canvas"), pen = canvas.getContext("2d");
  const search = root.querySelector("input"), panel = root.querySelector(".wikibrain-graph-page");
  const [status, results] = root.querySelector(".wikibrain-graph-matches").children;
  const clamp = (value, low, high) => Math.min(high, Math.max(low, value));
  const fold = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
  const byLinksIn = (one, other) => other.sources.length - one.sources.length;

  // The data

  const states = {};
  for (const button of root.querySelectorAll("[data-state]")) {
    states[button.dataset.state] = { button, shape: new Path2D(button.querySelector("path").getAttribute("d")) };
  }
  const drawing = JSON.parse(root.dataset.drawing);
  const pages = drawing.pages.map(([title, path, url, x, y, names, targets]) => (
    { title, path, url, x, y, states: names, targets, sources: [], words: fold(`${title} ${path}`) }
  ));
  for (const page of pages) {
    page.targets = page.targets.map((number) => pages[number]);
    for (const target of page.targets) target.sources.push(page);
  }
  const clusters = drawing.clusters.map(([name, x, y, radius, members]) => {
    const cluster = { name, x, y, radius, size: members.length, ties: new Map() };
    for (const number of members) pages[number].cluster = cluster;
    return cluster;
  });
  for (const { cluster, targets } of pages) {
    for (const { cluster: other } of targets) {
      if (other !== cluster) cluster.ties.set(other, (cluster.ties.get(other) ?? 0) + 1);
    }
  }
  // The layout is wider than it is high, so it is turned for a phone.
  if (canvas.clientHeight > 1.2 * canvas.clientWidth) {
    for (const each of [...pages, ...clusters]) [each.x, each.y] = [each.y, each.x];
  }
  const ranked = [...pages].sort(byLinksIn);
  for (const page of ranked) page.cluster.hub ??= page;
  const mostLinksIn = Math.max(4, ranked[0].sources.length);
  const neighboursOf = (page) => new Set([...page.sources, ...page.targets]);

  // A scene is what can be drawn: each page's place, the most important first, and the clusters behind them.
  const wholeWiki = { places: new Map(ranked.map((page) => [page, page])), clusters };

  // The page in the middle and its neighbours in rings: those that link to it on the left, the others on the right.
  const neighbourhoodOf = (centre) => {
    const places = new Map([[centre, { x: 0, y: 0 }]]), waiting = [...neighboursOf(centre)].sort(byLinksIn);
    const side = (page) => page.sources.includes(centre) - page.targets.includes(centre);
    for (let ring = 2; waiting.length; ring++) {
      const members = waiting.splice(0, 6 * ring).sort((one, other) => side(one) - side(other));
      const angles = members.map((_, place) => (2 * Math.PI * (place + 0.3 * ring)) / members.length);
      angles.sort((one, other) => Math.cos(one) - Math.cos(other));
      members.forEach((page, place) => {
        places.set(page, { x: ring * UNIT * Math.cos(angles[place]), y: ring * UNIT * Math.sin(angles[place]) });
      });
    }
    return { places, clusters: [], centre };
  };

  // The camera. At zoom 1 the whole scene fits, stretched a little towards the canvas's shape.

  let scene = wholeWiki, camera = { x: 0, y: 0, zoom: 1 }, frame, matches = null, pointed = null, dots = [];

  const measure = () => {
    let [left, right, top, bottom] = [Infinity, -Infinity, Infinity, -Infinity];
    for (const { x, y, radius = 0.6 * UNIT } of [...scene.places.values(), ...scene.clusters]) {
      [left, right] = [Math.min(left, x - radius), Math.max(right, x + radius)];
      [top, bottom] = [Math.min(top, y - radius), Math.max(bottom, y + radius)];
    }
    const { clientWidth: width, clientHeight: height } = canvas;
    const fit = (pixels, length) => clamp((pixels - 24) / length, 1e-4, (0.7 * CLOSEST) / UNIT);
    const [across, down] = [fit(width, right - left), fit(height, bottom - top)];
    const [scaleX, scaleY] = [Math.min(across, 1.7 * down), Math.min(down, 1.5 * across)];
    frame = { width, height, scaleX, scaleY, x: (left + right) / 2, y: (top + bottom) / 2 };
  };
  const spacing = () => UNIT * camera.zoom * Math.min(frame.scaleX, frame.scaleY);
  const project = ({ x, y }) => ({
    x: frame.width / 2 + (x - frame.x) * frame.scaleX * camera.zoom + camera.x,
    y: frame.height / 2 + (y - frame.y) * frame.scaleY * camera.zoom + camera.y,
  });
  const moveBy = (x, y) => {
    const [reachX, reachY] = [frame.width, frame.height].map((length) => (length * (camera.zoom - 0.5)) / 2 + length / 4);
    camera = { ...camera, x: clamp(camera.x + x, -reachX, reachX), y: clamp(camera.y + y, -reachY, reachY) };
    redraw();
  };
  const zoomBy = (wanted, at = { x: frame.width / 2, y: frame.height / 2 }) => {
    const factor = clamp(wanted, 1 / camera.zoom, CLOSEST / spacing());
    camera.zoom *= factor;
    moveBy((camera.x - at.x + frame.width / 2) * (factor - 1), (camera.y - at.y + frame.height / 2) * (factor - 1));
  };

  // Drawing

  let isDue = false;
  const redraw = () => {
    if (!isDue) requestAnimationFrame(draw);
    isDue = true;
  };

  const draw = () => {
    isDue = false;
    const style = getComputedStyle(canvas), ratio = devicePixelRatio, { width, height } = frame;
    const look = { ink: style.color, paper: style.getPropertyValue("--wikibrain-paper"), font: style.fontFamily };
    [canvas.width, canvas.height] = [width * ratio, height * ratio];
    canvas.classList.toggle("wikibrain-zoomed", camera.zoom > 1.01);
    pen.scale(ratio, ratio);
    pen.fillStyle = pen.strokeStyle = look.ink;

    const gap = spacing(), smallest = clamp(0.14 * gap, 1.2, 5), largest = clamp(0.3 * gap, 5, 20);
    const lit = pointed ? neighboursOf(pointed).add(pointed) : scene.centre ? null : matches;
    const all = new Map();
    for (const [page, place] of scene.places) {
      const radius = smallest + (largest - smallest) * Math.sqrt(page.sources.length / mostLinksIn);
      const isLit = Boolean(lit?.has(page));
      const { x, y } = project(place), isShown = x > 0 && x < width && y > 0 && y < height;
      all.set(page, { page, x, y, isShown, isDim: lit && !isLit, radius: isLit ? Math.max(radius, 3) : radius });
    }
    dots = [...all.values()].filter((dot) => dot.isShown);

    drawClusters(gap < READABLE);
    if (gap >= READABLE) drawLinks(all, Boolean(lit));
    if (pointed ?? scene.centre) drawArrows(all, pointed ?? scene.centre);
    drawPages();
    drawLabels(look, gap < READABLE, lit);
  };

  const line = (from, to) => {
    pen.beginPath();
    pen.moveTo(from.x, from.y);
    pen.lineTo(to.x, to.y);
    pen.stroke();
  };

  const drawClusters = (withTies) => {
    const ties = scene.clusters.flatMap((from) => [...from.ties].map(([to, count]) => ({ from, to, count })));
    ties.sort((one, other) => other.count - one.count);
    pen.globalAlpha = 0.1;
    for (const { from, to, count } of withTies ? ties.slice(0, 2 * clusters.length) : []) {
      pen.lineWidth = 0.5 + (3 * count) / ties[0].count;
      line(project(from), project(to));
    }
    pen.globalAlpha = 0.055;
    for (const cluster of scene.clusters) {
      const { x, y } = project(cluster), radius = cluster.radius * camera.zoom;
      pen.beginPath();
      pen.ellipse(x, y, radius * frame.scaleX, radius * frame.scaleY, 0, 0, 2 * Math.PI);
      pen.fill();
    }
  };

  // Links that leave the picture would only cross it. Pointing at a page shows them.
  const drawLinks = (all, isDim) => {
    const links = dots.flatMap((from) => from.page.targets.map((page) => [from, all.get(page)]));
    const shown = links.filter(([, to]) => to?.isShown).slice(0, MAX_LINES);
    const strength = clamp(3 / Math.sqrt(shown.length), 0.07, 0.3) * (isDim || scene.centre ? 0.4 : 1);
    pen.lineWidth = 1;
    for (const [from, to] of shown) {
      pen.globalAlpha = strength * (from.page.cluster === to.page.cluster ? 1 : 0.5);
      line(from, to);
    }
  };

  const ARROWHEAD = new Path2D("M0 0-8 4V-4Z");
  const drawArrows = (all, page) => {
    const links = [...page.sources.map((source) => [source, page]), ...page.targets.map((target) => [page, target])];
    pen.globalAlpha = clamp(3 / Math.sqrt(links.length), 0.06, 0.55);
    pen.lineWidth = 1;
    for (const [from, to] of links.slice(0, MAX_LINES).map((ends) => ends.map((end) => all.get(end)))) {
      if (!from || !to) continue;
      line(from, to);
      // Arrowheads stand at the neighbour's end, since those at the page's own would cover each other.
      const length = Math.hypot(to.x - from.x, to.y - from.y);
      pen.save();
      pen.translate(from.x, from.y);
      pen.rotate(Math.atan2(to.y - from.y, to.x - from.x));
      pen.translate(from.page === page ? length - to.radius - 3 : from.radius + 20, 0);
      pen.fill(ARROWHEAD);
      pen.restore();
    }
  };

  const drawPages = () => {
    for (const state of Object.values(states)) state.colour = getComputedStyle(state.button.firstChild).fill;
    for (const { page, x, y, radius, isDim } of [...dots].reverse()) {
      const { colour, shape } = states[page.states[0]];
      pen.save();
      pen.transform(radius, 0, 0, radius, x, y);
      pen.globalAlpha = isDim ? 0.18 : 1;
      pen.fillStyle = colour;
      pen.fill(shape);
      pen.restore();
    }
  };

  const wrapped = new Map();
  const wrap = (text, width, rows) => {
    const lines = [];
    for (let rest = [...text.trim().slice(0, 200)]; rest.length && lines.length < rows; ) {
      let end = 1;
      while (end < rest.length && pen.measureText(rest.slice(0, end + 1).join("")).width <= width) end++;
      const isCut = end < rest.length, isLast = lines.length === rows - 1;
      if (isCut && !isLast && rest.lastIndexOf(" ", end) > 0) end = rest.lastIndexOf(" ", end) + 1;
      lines.push(rest.splice(0, end).join("").trim() + (isCut && isLast ? "…" : ""));
    }
    return { lines, width: Math.max(0, ...lines.map((each) => pen.measureText(each).width)) };
  };

  // The most important first, each in the first free place beside its page. One with no free place waits for a zoom.
  const drawLabels = (look, isFar, lit) => {
    const square = ({ x, y, radius }) => ({ x, y, width: 2 * radius, height: 2 * radius });
    const labels = [], marks = isFar ? [] : dots.filter((dot) => !dot.isDim).map(square);
    const overlaps = (one, other) => 2 * Math.abs(one.x - other.x) < one.width + other.width
      && 2 * Math.abs(one.y - other.y) < one.height + other.height;
    Object.assign(pen, { globalAlpha: 1, textAlign: "center", textBaseline: "middle", lineJoin: "round", lineWidth: 3.5 });
    Object.assign(pen, { fillStyle: look.ink, strokeStyle: look.paper });

    const label = (text, { x, y, radius }, room, isBold, rows = 2) => {
      pen.font = `${isBold ? "600 11px" : "11px"} ${look.font}`;
      const key = `${room} ${isBold} ${text}`;
      if (!wrapped.has(key)) wrapped.set(key, wrap(text, room, rows));
      const { lines, width } = wrapped.get(key), height = 12 * lines.length;
      const [across, down] = [radius + width / 2 + 5, radius + height / 2 + 3];
      const boxes = [...(radius ? [] : [[0, 0]]), [0, down], [0, -down], [across, 0], [-across, 0]].map(([right, below]) => ({
        x: clamp(x + right, width / 2 + 2, frame.width - width / 2 - 2),
        y: clamp(y + below, height / 2 + 2, frame.height - height / 2 - 2),
        width: width + 4,
        height: height + 1,
      }));
      const free = boxes.filter((each) => !labels.some((other) => overlaps(each, other)));
      // A bold label matters more than the edge of a mark that it covers.
      const box = free.find((each) => !marks.some((other) => overlaps(each, other))) ?? (isBold && free[0]);
      if (!box) return;
      labels.push(box);
      for (const paint of ["strokeText", "fillText"]) {
        lines.forEach((each, row) => pen[paint](each, box.x, box.y - height / 2 + 12 * row + 6));
      }
    };

    const chosen = dots.find((dot) => dot.page === (pointed ?? scene.centre));
    if (chosen) label(chosen.page.title, chosen, 180, true, 4);
    const named = isFar && !lit && !scene.centre ? [] : dots.filter((dot) => dot !== chosen && !dot.isDim);
    const room = clamp(10 * Math.round(0.12 * UNIT * frame.scaleX * camera.zoom), 80, 160);
    const isHub = ({ page }) => !scene.centre && page === page.cluster.hub && page.sources.length > 0;
    named.sort((one, other) => isHub(other) - isHub(one));
    for (const dot of named.slice(0, isFar ? LISTED : MAX_LABELS)) label(dot.page.title, dot, room, isHub(dot));
    for (const cluster of isFar && !lit ? scene.clusters : []) {
      const { x, y } = project(cluster), isShown = x > 0 && x < frame.width && y > 0 && y < frame.height;
      if (isShown) label(cluster.name, { x, y, radius: 0 }, 90, true);
    }
  };

  // Search, and a page's neighbourhood

  const element = (tag, properties, ...children) => {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  };
  const statesOf = (page) => page.states.map((name) => states[name].button.dataset.label).join(", ");

  const choices = (listed) => {
    const list = element("div", { className: "wikibrain-choices" });
    const choice = (page) => {
      const icon = states[page.states[0]].button.firstChild.cloneNode(true);
      const path = element("span", { className: "wikibrain-path" }, page.path);
      const properties = { className: `wikibrain-is-${page.states[0]}`, title: statesOf(page), onclick: () => choose(page) };
      return element("button", properties, icon, element("span", {}, page.title, path));
    };
    const extend = (start, end) => {
      list.append(...listed.slice(start, end).map(choice));
      if (end >= listed.length) return;
      const onclick = ({ target }) => {
        target.remove();
        extend(end, end + 10 * LISTED);
        list.children[end].focus();
      };
      list.append(element("button", { onclick }, `and ${(listed.length - end).toLocaleString("en")} more`));
    };
    extend(0, LISTED);
    return list;
  };

  const describe = (page) => [
    element("p", {}, element("a", { href: page.url }, page.title)),
    element("p", { className: "wikibrain-muted" }, `${page.path} · ${statesOf(page)} · cluster: ${page.cluster.name}`),
    ...Object.entries({ "Linked from": page.sources, "Links to": page.targets }).flatMap(([name, others]) => [
      element("p", {}, element("b", {}, `${name} ${counted(others.length, "page")}`)),
      choices([...others].sort(byLinksIn)),
    ]),
  ];

  // With no page, the whole wiki, as it was last zoomed.
  const show = (page) => {
    if (scene === wholeWiki) wholeWiki.camera = camera;
    scene = page ? neighbourhoodOf(page) : wholeWiki;
    camera = scene.camera ?? { x: 0, y: 0, zoom: 1 };
    pointed = null;
    panel.replaceChildren(...(page ? describe(page) : []));
    panel.hidden = !page;
    results.hidden = status.hidden = Boolean(page);
    measure();
    redraw();
  };

  // The address names the page, so that it can be shared, and Back returns to it.
  const choose = (page) => {
    show(page);
    const hash = page ? `#page=${encodeURIComponent(page.path)}` : "";
    history.replaceState(history.state, "", location.pathname + location.search + hash);
    if (!page) return;
    panel.focus({ preventScroll: true });
    root.scrollIntoView({ block: "start" });
  };
  const pageAt = (path) => pages.find((page) => page.path === path);
  const followAddress = () => {
    const page = pageAt(new URLSearchParams(location.hash.slice(1)).get("page"));
    if (page && root.isConnected) show(page);
  };

  const filter = (state) => {
    for (const [name, { button }] of Object.entries(states)) button.ariaPressed = name === state;
    const query = fold(search.value.trim()), words = query.split(/\s+/);
    const isMatch = (page) => (!state || page.states.includes(state)) && words.every((word) => page.words.includes(word));
    const closeness = ({ title }) => (fold(title) === query) + fold(title).includes(query);
    const found = query || state ? ranked.filter(isMatch) : null;
    if (query) found.sort((one, other) => closeness(other) - closeness(one));
    matches = found && new Set(found);
    status.textContent = found ? `${counted(found.length, "page")} found` : "";
    results.replaceChildren(...(found ? [choices(found)] : []));
    if (scene.centre) choose(null);
    camera = { x: 0, y: 0, zoom: 1 };
    redraw();
  };
  const pressedState = () => root.querySelector("[aria-pressed=true]")?.dataset.state;
  const reset = () => {
    search.value = "";
    filter();
  };

  search.addEventListener("input", () => filter(pressedState()));
  root.closest(".wikibrain-view").addEventListener("click", (event) => {
    const control = event.target.closest("button, [data-neighbourhood]");
    const { state, zoom, neighbourhood, reset: isReset } = control?.dataset ?? {};
    if (state) filter(state === pressedState() ? undefined : state);
    else if (zoom) zoomBy(Number(zoom));
    else if (isReset !== undefined) reset();
    else if (neighbourhood) {
      // A theme's instant navigation would look for an element of that name.
      event.preventDefault();
      event.stopPropagation();
      choose(pageAt(neighbourhood));
    }
  });

  // Keyboard

  const CANVAS_KEYS = {
    ArrowLeft: () => moveBy(60, 0),
    ArrowRight: () => moveBy(-60, 0),
    ArrowUp: () => moveBy(0, 60),
    ArrowDown: () => moveBy(0, -60),
    "+": () => zoomBy(1.6),
    "=": () => zoomBy(1.6),
    "-": () => zoomBy(0.625),
    0: reset,
  };
  const SEARCH_KEYS = {
    Enter: () => results.querySelector("button")?.click(),
    ArrowDown: () => results.querySelector("button")?.focus(),
  };
  const goBack = () => {
    if (panel.contains(document.activeElement)) search.focus();
    if (scene.centre) choose(null);
    else reset();
  };
  root.addEventListener("keydown", (event) => {
    const keys = event.target === canvas ? CANVAS_KEYS : event.target === search ? SEARCH_KEYS : {};
    const action = event.key === "Escape" ? goBack : keys[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    event.preventDefault();
    action();
  });

  // Mouse and touch

  const pointers = new Map();
  let travelled = 0;
  const placeOf = (event) => ({ x: event.offsetX, y: event.offsetY });
  const distance = (one, other) => Math.hypot(one.x - other.x, one.y - other.y);
  const pageNear = (at, reach) => {
    let nearest = null;
    for (const dot of dots) {
      const away = distance(dot, at) - dot.radius;
      if (away < reach) [nearest, reach] = [dot.page, away];
    }
    return nearest;
  };
  const point = (page) => {
    if (page !== pointed) redraw();
    pointed = page;
    canvas.classList.toggle("wikibrain-pointing", Boolean(page));
  };
  // From far away a page is too small to aim at, unless a search has picked it out.
  const targetAt = (at, reach) => {
    const page = pageNear(at, reach);
    return spacing() >= READABLE || matches?.has(page) ? page : null;
  };

  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, placeOf(event));
    travelled = pointers.size > 1 ? Infinity : 0;
  });
  canvas.addEventListener("pointermove", (event) => {
    const at = placeOf(event), last = pointers.get(event.pointerId);
    if (!last) return point(targetAt(at, 6));
    const other = [...pointers.values()].find((each) => each !== last);
    pointers.set(event.pointerId, at);
    travelled += distance(at, last);
    if (other) zoomBy(distance(at, other) / (distance(last, other) || 1), other);
    else if (camera.zoom > 1.01 || event.pointerType === "mouse") moveBy(at.x - last.x, at.y - last.y);
  });
  for (const type of ["pointerup", "pointercancel"]) {
    canvas.addEventListener(type, (event) => pointers.delete(event.pointerId));
  }
  canvas.addEventListener("pointerleave", () => point(null));
  canvas.addEventListener("click", (event) => {
    if (travelled > 8) return;
    const at = placeOf(event), page = targetAt(at, 14);
    if (page && page === scene.centre) panel.querySelector("a").click();
    else if (page) choose(page);
    else if (spacing() < READABLE) zoomBy((2.5 * READABLE) / spacing(), at);
  });
  // A plain wheel scrolls the page. A touchpad's pinch arrives as a wheel with Ctrl.
  canvas.addEventListener("wheel", (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    zoomBy(Math.exp(-clamp(event.deltaY, -30, 30) / 100), placeOf(event));
  }, { passive: false });

  // Instant navigation runs this script again for each visit, so what outlasts the page is undone when it goes.
  const scheme = new MutationObserver(redraw), visit = new AbortController();
  for (const each of [document.documentElement, document.body]) scheme.observe(each, { attributes: true });
  addEventListener("hashchange", followAddress, { signal: visit.signal });
  new ResizeObserver(() => {
    if (!root.isConnected) {
      scheme.disconnect();
      return visit.abort();
    }
    measure();
    redraw();
  }).observe(canvas);
  show(null);
  followAddress();
})();
