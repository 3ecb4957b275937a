"""Remake docs/pictures from the real product: python -m tests.tools.pictures"""

from pathlib import Path

from playwright.sync_api import expect

from tests.browser.lab import private_lab

PICTURES = Path(__file__).parents[2] / "docs" / "pictures"
CELLS = [
    """from combsearch import Queens, check, compare, step
from combsearch.lecture.queens import is_safe, place_queens

def solutions(n, queens=()):
    if len(queens) == n:
        yield queens
        return
    for col in range(n):
        if is_safe(col, queens):
            yield from solutions(n, queens + (col,))

step(solutions, 6, puzzle=Queens(6))""",
    "compare((place_queens, 6, 6), (solutions, 6), puzzle=Queens(6))",
    """def my_is_safe(col, queens):
    row = len(queens)
    return all(c != col and col - c != row - r for r, c in enumerate(queens))


check(my_is_safe)""",
]


def press(stepper, name):
    stepper.get_by_role("button", name=name, exact=True).click()
    expect(stepper.locator(".cs-waiting")).to_have_count(0)


def save(element, name):
    element.page.evaluate("document.activeElement.blur()")
    element.page.mouse.move(0, 0)
    element.screenshot(path=PICTURES / name)


if __name__ == "__main__":
    with private_lab(viewport={"width": 1040, "height": 1000}, device_scale_factor=1.5) as lab:
        page = lab.run_cells(*CELLS)
        one, two = page.locator(".cs-stepper").first, page.locator(".cs-compare")
        for name in "Solution", "Solution", "Solution", *["Placement"] * 4:
            press(one, name)
        while "row 1, along a diagonal" not in one.get_by_role("status").inner_text():
            press(one, "Next")
        save(one, "stepper.png")
        press(two, "Solution")
        save(two, "compare.png")
        save(page.locator(".jp-CodeCell").nth(2), "verdict.png")
