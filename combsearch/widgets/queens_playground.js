// N-Queens by hand. A square is {row, col}. Python sends every solution, as a column per row.

const MOVES = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

const upTo = (n) => [...Array(n).keys()];
const named = ({ row, col }) => `row ${row}, column ${col}`;

// The line that two different squares share, or null.
function lineBetween(p, q) {
  if (p === q) return null;
  if (p.row === q.row) return "a row";
  if (p.col === q.col) return "a column";
  return Math.abs(p.row - q.row) === Math.abs(p.col - q.col) ? "a diagonal" : null;
}

const attacker = (square, queens) => queens.find((queen) => lineBetween(queen, square));

// The first row or column that has no queen and no safe square, or undefined.
function blockedLine(n, squares, queens) {
  for (const [axis, word] of [["row", "row"], ["col", "column"]]) {
    for (const i of upTo(n)) {
      const line = squares.filter((square) => square[axis] === i);
      if (line.every((s) => !queens.includes(s) && attacker(s, queens))) return `${word} ${i}`;
    }
  }
}

// What to say of a position: [kind, headline, detail].
function judge({ n, solutions, squares, queens }, lookAhead) {
  const victim = queens.findLast((queen) => attacker(queen, queens));
  if (victim) {
    const other = attacker(victim, queens);
    const pair = `The queens in ${named(other)} and ${named(victim)}`;
    return ["bad", "✕ Clash.", `${pair} share ${lineBetween(other, victim)}.`];
  }
  if (queens.length === n) return ["good", "★ Solved.", "No queen attacks another."];
  const blocked = blockedLine(n, squares, queens);
  if (blocked) return ["bad", "✕ Dead end.", `Every square in ${blocked} is attacked.`];
  if (!lookAhead) return ["", "No clash.", "Each empty row still has a safe square."];
  const ways = solutions.filter((cols) => queens.every(({ row, col }) => cols[row] === col)).length;
  if (ways) {
    const count = ways === 1 ? "1 way" : `${ways} ways`;
    return ["good", "✓ Can be completed.", `There ${ways === 1 ? "is" : "are"} ${count} to finish.`];
  }
  const why = queens.length
    ? "Each empty row still has a safe square, but every choice from here leads to a dead end."
    : "A board of this size has no solution.";
  return ["bad", "✕ Cannot be completed.", why];
}

function layout(n) {
  const cell = `<td><button type="button" tabindex="-1"></button></td>`;
  return `
    <table role="grid" aria-label="Chessboard, ${n} by ${n}">
      <tr aria-hidden="true"><th></th>${upTo(n).map((col) => `<th>${col}</th>`).join("")}</tr>
      ${upTo(n).map((row) => `<tr><th aria-hidden="true">${row}</th>${cell.repeat(n)}</tr>`).join("")}
    </table>
    <div class="side">
      <div role="status">
        <span class="move"></span> <span class="count"></span>
        <strong></strong> <span class="detail"></span>
      </div>
      <div class="controls">
        <button type="button" class="undo">Undo</button>
        <button type="button" class="clear">Clear</button>
        <label><input type="checkbox" checked> Look ahead</label>
      </div>
      <p class="help">Click a square to place or remove a queen, or use the arrow keys and Enter.
        A dot marks a square under attack.</p>
    </div>`;
}

function render({ model, el }) {
  const n = model.get("n");
  const root = Object.assign(document.createElement("div"), { className: "cs cs-queens" });
  const find = (selector) => root.querySelector(selector);
  root.innerHTML = layout(n);
  root.style.setProperty("--side", `${Math.min(51, Math.floor(320 / n))}px`);
  for (const [name, colour] of Object.entries(model.get("colours"))) {
    root.style.setProperty(`--${name}`, colour);
  }
  const squares = [...root.querySelectorAll("td button")].map((button, i) => ({
    row: Math.floor(i / n),
    col: i % n,
    button,
  }));
  const history = [[]]; // every position so far; the last is on the board

  function draw(move) {
    const queens = history.at(-1);
    for (const square of squares) {
      const held = queens.includes(square);
      const attacked = attacker(square, queens);
      const state = held ? (attacked ? "queen under attack" : "queen") : attacked ? "attacked" : "safe";
      square.button.textContent = held ? "♛" : attacked ? "•" : "";
      square.button.dataset.state = state;
      square.button.setAttribute("aria-label", `${named(square)}: ${state}`);
    }
    const position = { n, solutions: model.get("solutions"), squares, queens };
    const [kind, headline, detail] = judge(position, find("input").checked);
    find(".move").textContent = move;
    find(".count").textContent = `${queens.length} of ${n} placed.`;
    Object.assign(find("strong"), { className: kind, textContent: headline });
    find(".detail").textContent = detail;
    // Not `disabled`, which would drop the keyboard's focus.
    find(".undo").setAttribute("aria-disabled", history.length === 1);
    find(".clear").setAttribute("aria-disabled", queens.length === 0);
  }

  function play(queens, move) {
    history.push(queens);
    draw(move);
  }

  function toggle(square) {
    const queens = history.at(-1);
    const others = queens.filter((queen) => queen !== square);
    if (queens.includes(square)) play(others, `Removed the queen from ${named(square)}.`);
    else play([...queens, square], `Placed a queen in ${named(square)}.`);
  }

  // The board is one stop for the Tab key, and the arrow keys move within it.
  function focusOn(square) {
    for (const other of squares) other.button.tabIndex = other === square ? 0 : -1;
    square.button.focus();
  }

  function walk(event, { row, col }) {
    const move = { ...MOVES, Home: [0, -n], End: [0, n] }[event.key];
    if (!move) return;
    event.preventDefault();
    event.stopPropagation();
    const onBoard = (i) => Math.max(0, Math.min(n - 1, i));
    focusOn(squares[onBoard(row + move[0]) * n + onBoard(col + move[1])]);
  }

  for (const square of squares) {
    square.button.classList.toggle("dark", (square.row + square.col) % 2 === 1);
    square.button.onkeydown = (event) => walk(event, square);
    square.button.onclick = () => {
      focusOn(square);
      toggle(square);
    };
  }
  squares[0].button.tabIndex = 0;
  find(".undo").onclick = () => {
    if (history.length === 1) return;
    history.pop();
    draw("Undid the last move.");
  };
  find(".clear").onclick = () => history.at(-1).length && play([], "Cleared the board.");
  find("input").onchange = () => draw("");
  keepKeys(root);
  draw("");
  el.append(root);
}

export default { render };
