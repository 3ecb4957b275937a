// Deal the paragraphs and code cells of <main> out to slides, by measuring them, and turn the slides.

const ROOM = 604; // the height of a slide's content, in pixels
const STAGE = 676; // the same for a stepper, which has a slide to itself
const deck = document.querySelector("main");
const slides = [];
let section = document.title;
let current = 0;

const isHeading = (block) => block.matches("h1, h2, h3");
const isCell = (block) => block.matches(".jp-CodeCell");
const height = (content) => content.offsetHeight * (content.style.zoom || 1);
const last = () => slides.at(-1).lastChild;
const isBlank = () => slides.length > 0 && [...last().children].every(isHeading);

function makeSlide(header) {
  const slide = deck.appendChild(document.createElement("section"));
  slide.className = "slide";
  slide.innerHTML = '<header></header><div class="content"></div>';
  slide.firstChild.textContent = header;
  return slide;
}

// Is there room for these blocks as well, if the slide is shrunk this far?
function fits(content, blocks, zoom) {
  content.append(...blocks);
  content.style.zoom = zoom;
  const needed = height(content);
  blocks.forEach((block) => block.remove());
  return needed <= ROOM;
}

// An idea that no slide can hold is parted: the paragraph from its cell, long code from its output.
function parts(idea, spare) {
  if (fits(spare, idea, 0.75)) return [];
  if (idea.length > 1) return idea;
  const [code, output] = [".highlight", ".jp-Cell-outputWrapper"].map((x) => idea[0].querySelector(x));
  return output && code?.textContent.split("\n").length > 5 ? [code, output] : [];
}

// A slide holds one cell with output at most, with as much of the prose around it as fits.
// Nothing follows a question on its slide, since what follows is often the answer.
function place(idea, spare) {
  const isSecondRun = idea.some(isCell) && last().querySelector(".jp-OutputArea-output");
  if (isSecondRun || last().querySelector(".celltag_question, .cs-stepper") || !fits(last(), idea, 0.88)) {
    const pieces = parts(idea, spare);
    if (pieces.length) return pieces.forEach((piece) => place([piece], spare));
    if (!isBlank()) slides.push(makeSlide(section));
  }
  last().append(...idea);
}

// A heading starts a slide. A paragraph that leads into a cell, or ends in a colon, stays with it.
function deal(blocks) {
  const spare = makeSlide("");
  while (blocks.length) {
    const [block, next] = [blocks.shift(), blocks[0]];
    if (!slides.length || (isHeading(block) && !isBlank())) {
      slides.push(makeSlide(block.matches("h1") ? "" : document.title));
    }
    if (isHeading(block)) section = block.textContent;
    const leadsIn = next && !isHeading(next) && (isCell(next) || /:\s*$/.test(block.textContent));
    const idea = leadsIn && block.matches("p") ? [block, blocks.shift()] : [block];
    const steppers = [...idea.at(-1).querySelectorAll(".jp-OutputArea-child:has(.cs-stepper)")];
    steppers.forEach((stepper) => stepper.remove());
    place(idea, spare.lastChild);
    for (const stepper of steppers) {
      slides.push(makeSlide(""));
      slides.at(-1).classList.add("stage");
      last().append(stepper);
    }
  }
  spare.remove();
}

// Shrinks a slide until it fits. It runs again when the reader unfolds an answer.
function fit(content) {
  content.style.zoom = 1;
  const room = content.matches(".stage *") ? STAGE : ROOM;
  const overflows = () => height(content) > room || content.scrollWidth > content.clientWidth + 1;
  while (overflows() && content.style.zoom > 0.3) content.style.zoom *= 0.97;
}

function show(index) {
  current = Math.max(0, Math.min(index, slides.length - 1));
  slides.forEach((slide, i) => slide.classList.toggle("current", i === current));
  fit(slides[current].lastChild);
  document.getElementById("position").textContent = `${current + 1} / ${slides.length}`;
  history.replaceState(null, "", `#${current + 1}`);
}

// The address names a slide by its number, or by a heading on it.
function followAddress() {
  const name = location.hash.slice(1);
  const heading = document.getElementById(name) ?? document.getElementById(decodeURIComponent(name));
  show(heading ? slides.indexOf(heading.closest(".slide")) : (parseInt(name) || 1) - 1);
}

function onKey(event) {
  if (event.altKey || event.ctrlKey || event.metaKey || event.defaultPrevented) return;
  // A presenter's clicker sends PageUp and PageDown. The other keys belong to a control in use.
  const inControl = event.target.closest(".cs, input, select, textarea");
  const pressed = event.key === " " && event.target.closest("button, summary");
  if ((inControl || pressed) && !event.key.startsWith("Page")) return;
  const [back, on] = [current - 1, current + 1];
  const target = {
    ArrowLeft: back, ArrowUp: back, PageUp: back,
    ArrowRight: on, ArrowDown: on, PageDown: on,
    " ": event.shiftKey ? back : on,
    Home: 0, End: slides.length,
  }[event.key];
  if (target === undefined) return;
  event.preventDefault();
  show(target);
}

// By now the pictures have their sizes and the steppers have drawn themselves.
addEventListener("load", () => {
  const blocks = [...deck.children];
  deck.replaceChildren();
  deal(blocks);
  slides.forEach((slide) => fit(slide.lastChild));
  const scale = () => (deck.style.scale = Math.min(innerWidth / 1280, innerHeight / 720));
  scale();
  followAddress();
  addEventListener("resize", scale);
  addEventListener("hashchange", followAddress);
  addEventListener("keydown", onKey);
  deck.addEventListener("toggle", () => fit(slides[current].lastChild), true);
  document.getElementById("previous").onclick = () => show(current - 1);
  document.getElementById("following").onclick = () => show(current + 1);
});
