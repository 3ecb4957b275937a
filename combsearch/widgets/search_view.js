// Shows the frames of one search: the sentence, the code, the variables, the board and the tree.

class SearchView {
  constructor(outline, parent, go) {
    Object.assign(this, { outline, last: outline.last, shown: {} });
    const root = (this.root = parent.appendChild(document.createElement("div")));
    root.className = outline.tree ? "cs-search" : "cs-search cs-no-board";
    root.style.setProperty("--lines", outline.lines);
    root.innerHTML = `
      <div class="cs-title"></div>
      <p class="cs-say" role="status"></p>
      <div class="cs-code" tabindex="0" role="group" aria-label="Code"></div>
      <div class="cs-variables" role="group" aria-label="Variables"></div>
      <div class="cs-side" role="group" aria-label="${outline.tree ? "Board" : "Calls"}"><div></div></div>
      <div class="cs-tree" tabindex="0" role="group"
           aria-label="Search tree. Up goes to the parent, down to the first child."></div>
      <div class="cs-counts"></div>`;
    const [title, say, code, variables, side, tree, counts] = root.children;
    Object.assign(this, { say, code, variables, side: side.firstChild, counts });
    title.textContent = outline.title;
    side.onclick = ({ target }) => {
      const step = target.closest("[data-step]")?.dataset.step;
      if (step) go(Number(step));
    };
    if (!outline.tree) {
      tree.remove();
      side.tabIndex = 0;
      counts.textContent = outline.advice || "";
      return;
    }
    this.tree = new TreeView(outline.tree, tree, go);
    tree.onkeydown = (event) => {
      if (event.key !== "ArrowUp" && event.key !== "ArrowDown") return;
      event.preventDefault();
      const step = outline.tree.born[this.tree.neighbour(event.key)];
      if (step !== undefined) go(step);
    };
    const { born, dead, kind } = outline.tree;
    this.events = {
      placement: born.filter((_, node) => node && kind[node] !== "c"),
      dead: dead.filter((step) => step >= 0).sort((a, b) => a - b),
      solution: born.filter((_, node) => kind[node] === "s"),
    };
  }

  // With no frame, the last one stays, dimmed, under the `message`.
  show(cursor, frame, pieces, message) {
    const sentence = message ?? frame.say;
    if (this.say.textContent !== sentence) this.say.textContent = sentence;
    this.root.classList.toggle("cs-waiting", !frame);
    if (!frame) return;
    for (const pane of ["code", "variables", "side"]) {
      const html = frame[pane].map((piece) => pieces[piece]).join("");
      if (html !== this.shown[pane]) this[pane].innerHTML = this.shown[pane] = html;
    }
    if (this.tree) {
      const version = `${countUpTo(this.tree.born, cursor)} ${frame.counts[1]}`;
      this.tree.draw(cursor, frame.node, version);
      this.showCounts(cursor, frame.counts);
      this.fitBoard();
    } else reveal(this.side.parentNode, this.side.querySelector(".cs-collected") ?? this.side.querySelector(".cs-now"));
    reveal(this.variables, [...this.variables.querySelectorAll("b")].at(-1));
    reveal(this.code, this.code.querySelector(".cs-now"));
  }

  showCounts(cursor, [tried, dead, solved]) {
    const many = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
    const first = solved ? `, the first at step ${(this.events.solution[0] + 1).toLocaleString("en")}` : "";
    const clash = this.tree.kind.indexOf("c");
    const key = clash >= 0 && this.tree.born[clash] <= cursor ? ' · <i class="cs-bad">△</i> breaks the rules' : "";
    this.counts.innerHTML = `${many(tried, escapeText(this.outline.tries))} tried ·
      <i class="cs-bad">✕</i> ${many(dead, "dead end")} ·
      <i class="cs-good">★</i> ${many(solved, "solution")}${first}${key}`;
  }

  // Shrink a picture that is too large for its pane.
  fitBoard() {
    const [pane, board] = [this.side.parentNode, this.side];
    const scale = Math.min(1, pane.clientWidth / board.offsetWidth, pane.clientHeight / board.offsetHeight);
    board.style.scale = scale || 1;
  }

  // Make the squares of the board answer a click or Enter. Returns false if it has none.
  offerSquares(choose) {
    const rows = [...this.side.querySelectorAll(".cs-grid tr")].map((row) => [...row.querySelectorAll("td")]);
    const grid = rows.filter((row) => row.length);
    const moves = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
    grid.forEach((cells, row) =>
      cells.forEach((cell, col) => {
        Object.assign(cell, { tabIndex: row || col ? -1 : 0, role: "button" });
        cell.ariaLabel = `Row ${row}, column ${col}${cell.textContent && `, ${cell.textContent}`}`;
        cell.onclick = () => choose([row, col]);
        cell.onkeydown = (event) => {
          const move = moves[event.key];
          if (move) grid[row + move[0]]?.[col + move[1]]?.focus();
          else if (event.key === "Enter" || event.key === " ") cell.onclick();
          else return;
          event.preventDefault();
          event.stopPropagation();
        };
      }),
    );
    this.shown.side = null; // so that the next frame replaces these squares
    grid[0]?.[0].focus({ preventScroll: true });
    return grid.length > 0;
  }
}

// Scroll one pane to a line. `scrollIntoView` would move the whole notebook too.
function reveal(pane, line) {
  if (!line) return;
  const [outer, inner] = [pane.getBoundingClientRect(), line.getBoundingClientRect()];
  if (inner.top >= outer.top - 1 && inner.bottom <= outer.bottom + 1) return;
  pane.scrollTop += inner.top - outer.top - Math.max(0, outer.height - inner.height) / 2;
}
