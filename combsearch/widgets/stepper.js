// The browser's half of stepper.py: the controls, and a cursor over cached pages of frames.

const CONTROLS = `
  <div class="cs-bar">
    <button data-id="back" title="Left arrow">Back</button>
    <button data-id="next" title="Right arrow">Next</button>
    <button data-id="play">Play</button>
    <input data-id="slider" type="range" value="0" aria-label="Step">
    <span data-id="counter"></span>
  </div>
  <div class="cs-bar">
    <span data-id="jumps" role="group" aria-label="Jump ahead">Go to next:
      <button data-jump="placement" title="P, or Shift+P for the one before">Placement</button>
      <button data-jump="dead" title="D, or Shift+D for the one before">Dead end</button>
      <button data-jump="solution" title="S, or Shift+S for the one before">Solution</button>
    </span>
    <span data-id="options" class="cs-options" role="group" aria-label="Your guess" hidden></span>
    <label><input data-id="coarse" type="checkbox"> Skip tests</label>
    <label><input data-id="predict" type="checkbox"> Predict</label>
    <label>Speed <select data-id="speed">
      <option value="1200">slow</option><option value="450" selected>normal</option>
      <option value="120">fast</option><option value="30">fastest</option>
    </select></label>
  </div>`;
const NO_KERNEL = "This page holds only the first steps. Run the notebook to see the rest.";

// The pages of frames near the cursor, fetched before they are wanted.
class Pages {
  constructor(film, ask, arrived) {
    Object.assign(this, { ask, arrived, held: new Map(film.pages.entries()), asked: new Set() });
    this.problem = ask ? null : NO_KERNEL;
  }

  // Few requests are open at once, so a dragged slider cannot flood the kernel.
  want(numbers) {
    if (this.problem) return;
    const spare = [...this.held.keys()].filter((number) => number && !numbers.includes(number));
    for (const number of spare.slice(0, -30)) this.held.delete(number);
    for (const page of numbers) {
      if (this.asked.size >= 3 || this.held.has(page) || this.asked.has(page)) continue;
      this.asked.add(page);
      this.ask({ page })
        .then((reply) => this.held.set(page, reply), (error) => (this.problem = error.message))
        .then(() => this.asked.delete(page) && this.arrived());
    }
  }
}

// `ask` is null in an exported page, which has no kernel.
function show(film, element, ask) {
  const root = element.appendChild(document.createElement("div"));
  root.className = `cs cs-stepper${film.searches.length > 1 ? " cs-compare" : ""}`;
  Object.assign(root, { tabIndex: 0, role: "group", ariaLabel: "Stepper", innerHTML: CONTROLS });
  keepKeys(root);
  const ui = Object.fromEntries([...root.querySelectorAll("[data-id]")].map((x) => [x.dataset.id, x]));
  const views = film.searches.map((outline) => new SearchView(outline, root, (step) => move(step)));
  const last = Math.max(...views.map((view) => view.last));
  const merged = (lists) => Int32Array.from(lists.flat()).sort();
  const stops = merged([[0], ...views.map((view) => [...view.outline.stops, view.last])]);
  const events = {};
  for (const kind of ["placement", "dead", "solution"]) events[kind] = merged(views.map((x) => x.events?.[kind] ?? []));
  const pages = new Pages(film, ask, () => (isLoaded ? prefetch() : paint()));
  let [cursor, isLoaded, timer, message, question] = [0, true, null, null, null];

  const pageOf = (step) => Math.floor(step / film.pageSize);
  const after = (steps, from) => steps[countUpTo(steps, from)];
  const before = (steps, from) => steps[countUpTo(steps, from - 1) - 1];
  const ahead = (from) => (ui.coarse.checked ? (after(stops, from) ?? last) : from + 1);
  const behind = () => (ui.coarse.checked ? (before(stops, cursor) ?? 0) : cursor - 1);

  function prefetch() {
    const needed = views.map((view) => Math.min(cursor, view.last));
    const near = [1, -1, 2, 3, -2].map((pages) => cursor + pages * film.pageSize);
    const jumps = Object.values(events).map((steps) => after(steps, cursor));
    const steps = [...needed, ahead(cursor), ...near, ...jumps];
    pages.want(steps.filter((step) => step >= 0 && step <= last).map(pageOf));
  }

  function paint() {
    ui.slider.value = cursor;
    ui.counter.textContent = `${(cursor + 1).toLocaleString("en")} / ${(last + 1).toLocaleString("en")}`;
    ui.slider.ariaValueText = `Step ${cursor + 1} of ${last + 1}`;
    // Not `disabled`, which would drop the keyboard's focus.
    [ui.back.ariaDisabled, ui.next.ariaDisabled] = [cursor === 0, cursor === last];
    for (const button of ui.jumps.children) button.ariaDisabled = after(events[button.dataset.jump], cursor) === undefined;
    isLoaded = true;
    views.forEach((view, index) => {
      const step = Math.min(cursor, view.last);
      const page = pages.held.get(pageOf(step));
      const frame = page?.frames[index][step % film.pageSize];
      isLoaded &&= Boolean(frame);
      view.show(step, frame, page?.pieces, frame ? message : (pages.problem ?? "Waiting for the kernel."));
    });
    if (question?.options && isLoaded) offer(question);
    prefetch();
  }

  function go(step, sentence = null) {
    [cursor, message, question] = [Math.max(0, Math.min(last, step)), sentence, null];
    ui.options.hidden = true;
    paint();
  }

  // A move by hand stops the playing.
  function move(step) {
    pause();
    if (step !== undefined) go(step);
  }

  function pause() {
    timer = clearInterval(timer);
    ui.play.textContent = "Play";
    for (const view of views) view.say.ariaLive = "polite";
  }

  function play() {
    if (ui.predict.checked) return pose();
    clearInterval(timer);
    if (cursor === last) go(0);
    ui.play.textContent = "Pause";
    for (const view of views) view.say.ariaLive = "off"; // too fast for a screen reader
    timer = setInterval(() => {
      if (isLoaded) go(ahead(cursor));
      if (cursor === last || !root.isConnected || (!isLoaded && pages.problem)) pause();
    }, Number(ui.speed.value));
  }

  // Predict mode. The kernel sets the question and judges the guess.

  async function consult(request, then) {
    const mine = (question = {}); // any move replaces it, and so cancels this
    try {
      const reply = await ask(request);
      if (question === mine) then(reply);
    } catch (error) {
      go(cursor, error.message);
    }
  }

  function pose() {
    pause();
    consult({ cursor }, (reply) => {
      if (!reply) return go(last);
      go(reply.at, `Where does the search go next? ${reply.is_square ? "Click a square." : "Choose below."}`);
      question = reply;
      paint();
    });
  }

  function offer({ options, is_square }) {
    const choose = (guess) => consult({ cursor, guess }, ({ to, say }) => {
      go(to, say);
      ui.next.focus({ preventScroll: true });
    });
    if (is_square && views[0].offerSquares(choose)) return;
    const button = (textContent, index) =>
      Object.assign(document.createElement("button"), { textContent, onclick: () => choose(index) });
    ui.options.replaceChildren(...options.map(button));
    ui.options.hidden = false;
    ui.options.firstChild.focus({ preventScroll: true });
  }

  const forward = () => (ui.predict.checked ? pose() : move(ahead(cursor)));
  const jump = (kind, backwards) => move((backwards ? before : after)(events[kind], cursor));
  ui.back.onclick = () => move(behind());
  ui.next.onclick = forward;
  ui.play.onclick = () => (timer ? pause() : play());
  ui.speed.onchange = () => timer && play();
  ui.predict.onchange = () => (ui.predict.checked ? pose() : move(cursor));
  ui.slider.oninput = () => move(ui.slider.valueAsNumber);
  for (const button of ui.jumps.children) button.onclick = (event) => jump(button.dataset.jump, event.shiftKey);
  root.onkeydown = (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.target === ui.speed) return;
    const kind = { p: "placement", d: "dead", s: "solution" }[event.key.toLowerCase()];
    const keys = { ArrowLeft: ui.back.onclick, ArrowRight: forward, Home: () => move(0), End: () => move(last) };
    const action = kind ? () => jump(kind, event.shiftKey) : keys[event.key];
    if (!action) return;
    event.preventDefault(); // or a focused slider moves a second time
    event.stopPropagation();
    action();
  };

  ui.slider.max = last;
  ui.jumps.hidden = !views.some((view) => view.tree);
  views[0].root.append(ui.options);
  ui.counter.style.minWidth = `${2 * (last + 1).toLocaleString("en").length + 2}ch`;
  ui.predict.parentNode.hidden = !ask || views.length > 1 || !views[0].tree;
  const resizing = new ResizeObserver(() => question || paint());
  resizing.observe(root);
  go(0);
  return () => {
    pause();
    resizing.disconnect();
  };
}

export default { render: ({ model, el }) => show(model.get("_film"), el, connect(model, el)) };
