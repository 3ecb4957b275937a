// Draws the search tree. Its layout is fixed from the whole run, so a node never moves as the
// tree grows. A tree too large to read shows a window that follows the search, beside a map.

const NARROWEST = 7; // pixels for a leaf or a level; any less and only a window is shown
const ROOMY = 18; // pixels for each in a window, which leaves room for labels
const MOST_ON_MAP = 6000;

class TreeView {
  constructor(data, element, go) {
    Object.assign(this, data);
    element.innerHTML = `<svg class="cs-near"></svg>
      <svg class="cs-map" preserveAspectRatio="none" aria-hidden="true"></svg>`;
    [this.near, this.map] = element.children;
    this.element = element;
    this.origin = [0, 0];
    this.measure();
    this.near.onclick = ({ target }) => {
      const node = target.closest("[data-node]")?.dataset.node;
      if (node) go(this.born[node]);
    };
    this.map.onclick = (event) => go(this.born[this.nearest(event)]);
  }

  // Each node spans the leaves from left[node] up to left[node] + width[node].
  measure() {
    const count = this.parent.length;
    this.children = Array.from({ length: count }, () => []);
    [this.width, this.left, this.depth] = [0, 0, 0].map(() => new Int32Array(count));
    for (let node = count - 1; node >= 0; node--) {
      this.width[node] ||= 1;
      if (node) this.width[this.parent[node]] += this.width[node];
    }
    for (let node = 1; node < count; node++) {
      const parent = this.parent[node];
      const before = this.children[parent].at(-1);
      this.left[node] = before ? this.left[before] + this.width[before] : this.left[parent];
      this.depth[node] = this.depth[parent] + 1;
      this.children[parent].push(node);
    }
    this.extent = [this.width[0], this.depth.reduce((a, b) => Math.max(a, b)) + 1];
    this.sideways = this.extent[1] > 14; // as a Sudoku is, whose tree is deep and thin
  }

  turn(pair) {
    return this.sideways ? [pair[1], pair[0]] : pair;
  }

  // Sideways, a node lines up with its first child, so that a run of forced moves is straight.
  middle(low, high) {
    return this.sideways ? low + 0.5 : (low + high) / 2;
  }

  onMap(node) {
    const along = this.middle(this.left[node], this.left[node] + this.width[node]);
    return this.turn([along, this.depth[node] + 0.5]);
  }

  nearest({ clientX, clientY }) {
    const toScreen = this.map.getScreenCTM();
    let [best, shortest] = [0, Infinity];
    for (let node = 0; this.born[node] <= this.cursor; node++) {
      const { x, y } = new DOMPoint(...this.onMap(node)).matrixTransform(toScreen);
      const distance = Math.hypot(x - clientX, y - clientY);
      if (distance < shortest) [best, shortest] = [node, distance];
    }
    return best;
  }

  state(node) {
    if (this.kind[node] === "s") return "solution";
    if (this.kind[node] === "c") return "clash";
    return this.dead[node] >= 0 && this.dead[node] <= this.cursor ? "dead" : "open";
  }

  // `version` changes whenever the picture would.
  draw(cursor, current, version) {
    [this.cursor, this.current] = [cursor, current];
    const { clientWidth, clientHeight } = this.element;
    const key = `${version} ${current} ${clientWidth}`;
    if (key === this.key || !clientWidth) return;
    this.key = key;
    const whole = this.turn([clientWidth, clientHeight]).every((pixels, axis) => pixels / this.extent[axis] >= NARROWEST);
    this.map.style.display = whole ? "none" : "";
    const room = this.turn([whole ? clientWidth : clientWidth * 0.62, clientHeight]);
    const span = this.extent.map((count, axis) => {
      const fits = whole || (axis === 1 && !this.sideways);
      return fits ? count : Math.min(count, Math.floor(room[axis] / ROOMY));
    });
    const path = new Set();
    for (let node = current; node >= 0; node = this.parent[node]) path.add(node);
    this.follow(span);
    this.drawNear(room, span, path);
    if (!whole) this.drawMap(span, path);
  }

  // Move the window only when the current node has left it.
  follow(span) {
    const node = this.current;
    const starts = [this.left[node], this.depth[node]];
    const ends = [starts[0] + this.width[node], starts[1] + 1];
    this.origin = this.origin.map((origin, axis) => {
      const inside = ends[axis] > origin && starts[axis] < origin + span[axis];
      const wanted = inside ? origin : starts[axis] - Math.floor(span[axis] / 2);
      return Math.max(0, Math.min(wanted, this.extent[axis] - span[axis]));
    });
  }

  drawNear(room, span, path) {
    const [from, top] = this.origin;
    const pitch = room.map((pixels, axis) => Math.min(pixels / span[axis], 70));
    const margin = (room[0] - pitch[0] * span[0]) / 2;
    const radius = Math.min(10, Math.min(...pitch) * 0.44);
    // A node stands over the part of its subtree that is in the window, so no ancestor is lost.
    const place = (node) => {
      const low = Math.max(this.left[node], from);
      const high = Math.min(this.left[node] + this.width[node], from + span[0]);
      const along = margin + (this.middle(low, high) - from) * pitch[0];
      return this.turn([along, (this.depth[node] - top + 0.5) * pitch[1]]).map((x) => x.toFixed(1));
    };
    const isShown = (node) =>
      this.born[node] <= this.cursor &&
      this.depth[node] <= top + span[1] &&
      this.left[node] < from + span[0] &&
      this.left[node] + this.width[node] > from;
    let [edges, trail, nodes] = ["", "", ""];
    for (const stack = [0]; stack.length; ) {
      const node = stack.pop();
      for (const child of this.children[node]) if (isShown(child)) stack.push(child);
      if (this.depth[node] < top) continue;
      const edge = node ? `M${place(this.parent[node])}L${place(node)}` : "";
      if (path.has(node)) trail += edge;
      else edges += edge;
      nodes += this.nodeSvg(node, place(node), radius, path.has(node));
    }
    this.near.innerHTML = `<path class="cs-edges" d="${edges}"/><path class="cs-trail" d="${trail}"/>${nodes}`;
  }

  nodeSvg(node, at, radius, onPath) {
    const state = this.state(node);
    const [short, long] = this.labels[this.mark[node]].map(escapeText);
    const shape = {
      open: '<circle r="1"/>',
      dead: '<circle r="1" class="cs-blank"/><path d="M-.7-.7L.7.7M-.7.7L.7-.7"/>',
      clash: '<path d="M0-.9L.9.7H-.9z"/>',
      solution: '<path d="M0-1.3L.35-.45L1.25-.4L.55.2L.8 1.1L0 .6L-.8 1.1L-.55.2L-1.25-.4L-.35-.45z"/>',
    }[state];
    const label = state === "open" && radius >= 6.5 ? `<text font-size="1.45" y=".5">${short}</text>` : "";
    const ring = node === this.current ? '<circle class="cs-ring" r="1.35"/>' : "";
    const note = { open: "", dead: ": a dead end", clash: ": breaks the rules", solution: ": a solution" };
    return `<g data-node="${node}" class="cs-${state}${onPath ? " cs-on-path" : ""}"
      transform="translate(${at}) scale(${radius})"><title>${long || "The start"}${note[state]}</title>
      ${ring}${shape}${label}</g>`;
  }

  drawMap(span, path) {
    const stride = Math.ceil(this.parent.length / MOST_ON_MAP);
    this.edges ??= this.parent.map((up, node) =>
      node && node % stride === 0 ? `M${this.onMap(up)}L${this.onMap(node)}` : "",
    );
    const grown = countUpTo(this.born, this.cursor);
    let solutions = "";
    for (let node = 0; node < grown; node++) if (this.kind[node] === "s") solutions += `M${this.onMap(node)}h0`;
    const [[x, y], [width, height]] = [this.turn(this.origin), this.turn(span)];
    this.map.setAttribute("viewBox", `0 0 ${this.turn(this.extent).join(" ")}`);
    this.map.innerHTML = `<rect x="${x}" y="${y}" width="${width}" height="${height}"/>
      <path class="cs-edges" d="${this.edges.slice(0, grown).join("")}"/>
      <path class="cs-trail" d="M${[...path].map((node) => this.onMap(node)).join("L")}"/>
      <path class="cs-dots" d="${solutions}"/>`;
  }

  // The node that an arrow key leads to from the current one.
  neighbour(key) {
    return key === "ArrowUp" ? this.parent[this.current] : this.children[this.current][0];
  }
}

// How many of these ascending numbers are at most `limit`.
function countUpTo(numbers, limit) {
  let [low, high] = [0, numbers.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (numbers[middle] <= limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

function escapeText(text) {
  return text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}
