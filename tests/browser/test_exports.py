"""The exported pages and slides, opened from disk with no network.

The first tests hold for any export: they take the one in $COMBSEARCH_EXPORT, if that is set.
"""

import os
from pathlib import Path
from urllib.parse import unquote, urlsplit

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from playwright.sync_api import expect

from combsearch.course.export import export_course
from tests.browser.offline import guard_page

PARAGRAPHS = [f"Paragraph {i}. " + "It goes on and on. " * 15 for i in range(12)]
FOLDED = "<details><summary>Unfold</summary>" + "<p>More.</p>" * 14 + "</details>"
SAMPLE = [
    "# Sample\n\nSee [the end](sample.ipynb#Folded).",
    ["from combsearch import Queens, quiz, step"],
    ["from combsearch.lecture.queens import place_queens"],
    "## Stepping\n\nFour queens:",
    ["step(place_queens, 4, 4, puzzle=Queens(4))"],
    "## Two runs\n\nFirst this:",
    ["1 + 1"],
    "So much for that.\n\nAnd then this:",
    ["2 + 2"],
    "## Predict",
    ['quiz("three_queens")'],
    "The spoiler.",
    "## Long prose\n\n" + "\n\n".join(PARAGRAPHS),
    "## Long code",
    ["\n".join(f"print('line {i}')" for i in range(18))],
    f"## Folded\n\n{FOLDED}",
]
# For each slide: how far it is shrunk, and how far any part of it pokes out of the window.
MEASURE = """() => [...document.querySelectorAll('.slide')].map((slide, i) => {
    const content = slide.lastChild, box = content.getBoundingClientRect();
    const hidden = [content, ...content.querySelectorAll('.jp-OutputArea-output')]
        .map((output) => output.scrollWidth - output.clientWidth);
    const over = Math.max(box.bottom - innerHeight, box.right - innerWidth, -box.top, ...hidden);
    return {slide: i + 1, zoom: Number(content.style.zoom), over, empty: box.height === 0};
})"""


@pytest.fixture(scope="module")
def sample(browser, tmp_path_factory):
    source, folder = tmp_path_factory.mktemp("source"), tmp_path_factory.mktemp("export")
    cells = [new_code_cell(x[0]) if isinstance(x, list) else new_markdown_cell(x) for x in SAMPLE]
    cells.append(new_markdown_cell("An aside.", metadata={"slideshow": {"slide_type": "skip"}}))
    nbformat.write(new_notebook(cells=cells), source / "sample.ipynb")
    export_course(source, folder)
    return folder


@pytest.fixture
def export(request):
    return Path(os.environ.get("COMBSEARCH_EXPORT") or request.getfixturevalue("sample")).resolve()


@pytest.fixture
def page(browser):
    page = browser.new_page(viewport={"width": 1024, "height": 768})
    faults = guard_page(page)
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("requestfailed", lambda request: faults.append(request.url))
    yield page
    page.close()
    assert faults == []


def lessons(folder):
    found = sorted(set(folder.glob("*.html")) - {folder / "index.html"})
    assert found
    return found


def test_every_slide_fits_the_screen_at_a_size_that_can_be_read(page, export):
    misfits = []
    for deck in lessons(export / "slides"):
        page.goto(deck.as_uri())
        slides = page.evaluate(MEASURE)
        assert slides
        misfits += [
            (deck.name, x) for x in slides if x["over"] > 1 or x["zoom"] < 0.6 or x["empty"]
        ]
    assert misfits == []


@pytest.mark.parametrize("copy", ["html", "slides"])
def test_every_link_between_pages_leads_somewhere(page, export, copy):
    places, links = set(), set()
    for file in (export / copy).glob("*.html"):
        page.goto(file.as_uri())
        ids = page.evaluate("[...document.querySelectorAll('[id]')].map((x) => x.id)")
        places |= {unquote(file.as_uri() + x) for x in ["", *(f"#{id}" for id in ids)]}
        links |= set(map(unquote, page.evaluate("[...document.links].map((x) => x.href)")))
    assert {link for link in links if urlsplit(link).scheme == "file"} - places == set()
    assert {unquote(file.as_uri()) for file in lessons(export / copy)} <= links


def test_every_embedded_stepper_steps(page, export):
    stepped = 0
    for file in lessons(export / "html"):
        page.goto(file.as_uri())
        for stepper in page.locator(".cs-stepper:has(button)").all():
            slider = stepper.get_by_role("slider")
            start = slider.input_value()
            stepper.get_by_role("button", name="Next", exact=True).click()
            expect(slider).not_to_have_value(start)
            stepper.get_by_role("button", name="Back", exact=True).click()
            expect(slider).to_have_value(start)
            stepped += 1
    assert stepped > 0


def test_sample_slides_hold_one_idea_each_and_lose_nothing(page, sample):
    page.goto((sample / "slides/sample.html").as_uri())
    slides = page.locator(".slide .content").all_text_contents()

    def slide_of(text):
        [index] = [i for i, slide in enumerate(slides) if text in slide]
        return index

    assert slide_of("Two runs") == slide_of("1 + 1") == slide_of("So much for that.")
    assert slide_of("And then this:") == slide_of("2 + 2") == slide_of("1 + 1") + 1
    assert slides[slide_of("The spoiler.")].strip() == "The spoiler."
    places = [slide_of(f"Paragraph {i}.") for i in range(len(PARAGRAPHS))]
    assert places == sorted(places) and len(set(places)) > 2
    assert slide_of("line 16\nline 17") == slide_of("print('line 17')") + 1
    assert not any("An aside." in slide or "import" in slide.split() for slide in slides)
    assert "An aside." in (sample / "html/sample.html").read_text(encoding="utf-8")


def test_sample_keys_turn_the_slides_except_inside_a_stepper(page, sample):
    page.goto((sample / "slides/sample.html").as_uri())
    page.keyboard.press("ArrowRight")
    expect(page.get_by_role("heading", name="Stepping")).to_be_visible()
    page.keyboard.press("Space")
    status = page.locator(".cs-stepper").get_by_role("status")
    start = status.text_content()
    page.get_by_role("button", name="Next", exact=True).click()
    expect(status).not_to_have_text(start)
    second = status.text_content()
    page.keyboard.press("ArrowRight")
    expect(status).not_to_have_text(second)
    page.keyboard.press("ArrowLeft")
    page.get_by_role("button", name="Back", exact=True).click()
    expect(status).to_have_text(start)
    assert page.url.endswith("#3")

    page.keyboard.press("PageDown")  # a clicker still works, and leaves the stepper behind
    page.keyboard.press("ArrowRight")
    assert page.url.endswith("#5")
    page.reload()
    page.get_by_role("button", name="Previous slide").click()
    expect(page.get_by_role("heading", name="Two runs")).to_be_visible()


def test_sample_link_finds_its_slide_which_still_fits_when_unfolded(page, sample):
    page.goto((sample / "slides/sample.html").as_uri())
    page.get_by_role("link", name="the end").click()
    page.get_by_text("Unfold").click()
    expect(page.get_by_text("More.").last).to_be_in_viewport(ratio=1)
