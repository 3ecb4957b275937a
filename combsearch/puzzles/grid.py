"""Draw a grid of squares as an HTML table.

A table with literal inline styles is the one picture that JupyterLab keeps in an untrusted
notebook, that nbval compares, and that still reads where all styles are dropped.
"""

from collections.abc import Callable

Square = tuple[int, int]  # (row, col)

INK, RED, GREEN = "#1a1a1a", "#a50e0e", "#0d5c2a"
CLASH = f"background-color:#ffd7d2;color:{RED};"
FOCUS = f"background-color:#ffe680;color:{INK};"
LABEL = "padding:0;font-size:11px;font-weight:normal;text-align:center;border:0"
ROW = "background:transparent;height:{}px"  # or JupyterLab stripes the rows


def grid_html(
    n: int, side: int, draw: Callable[[Square], tuple[str, str]], *, first_label: int | None = 0
) -> str:
    """An n-by-n table of squares `side` pixels wide. `draw` gives each its (markup, style).

    Rows and columns are numbered from `first_label`, or not at all if that is None.
    """

    def label(index: int) -> str:
        return "" if first_label is None else f'<th style="{LABEL}">{index + first_label}</th>'

    def cell(square: Square) -> str:
        markup, style = draw(square)
        return f'<td style="padding:0;text-align:center;{style}">{markup}</td>'

    margin = 0 if first_label is None else 18
    rows = [
        f'<tr style="{ROW.format(side)}">{label(r)}{"".join(cell((r, c)) for c in range(n))}</tr>'
        for r in range(n)
    ]
    if margin:
        corner = f'<th style="{LABEL};width:{margin}px"></th>'
        top = "".join(map(label, range(n)))
        rows.insert(0, f'<tr style="{ROW.format(margin)}">{corner}{top}</tr>')
    return (
        f'<table class="cs-grid" style="border-collapse:collapse;table-layout:fixed;margin:0;'
        f'width:{n * side + margin}px;font-size:{side * 3 // 4}px;line-height:1">'
        f"{''.join(rows)}</table>"
    )
