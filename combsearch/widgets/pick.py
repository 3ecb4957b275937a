"""`pick`: menus that choose a function's arguments, above what it returns."""

from base64 import b64encode
from collections.abc import Callable, Iterable, Mapping
from html import escape
from itertools import islice
from typing import Any

import ipywidgets
from IPython.core.formatters import DisplayFormatter

MOST_OPTIONS = 1_000


def pick(fn: Callable[..., Any], /, **options: Iterable[Any]) -> "Picker":
    """Show `fn(**chosen)`, with a menu for each keyword: `pick(fn, n=range(4, 9))`.

    A dict of options gives each a label. The first option is chosen at the start.
    """
    return Picker(fn, [_menu(name, values) for name, values in options.items()])


def _menu(name: str, values: Iterable[Any]) -> ipywidgets.Dropdown:
    if isinstance(values, str) or not isinstance(values, Iterable):
        raise TypeError(f"Give {name} a list of options, as in {name}=[4, 5, 6].")
    pairs = values.items() if isinstance(values, Mapping) else ((x, x) for x in values)
    labelled = [(str(label), value) for label, value in islice(pairs, MOST_OPTIONS + 1)]
    if not 0 < len(labelled) <= MOST_OPTIONS:
        raise ValueError(f"Give {name} from 1 to {MOST_OPTIONS:,} options.")
    return ipywidgets.Dropdown(
        options=labelled,
        description=name,
        style={"description_width": "initial"},
        layout={"width": "max-content"},
    )


class Picker(ipywidgets.VBox):  # type: ignore[misc]
    children: tuple[ipywidgets.Widget, ...]

    def __init__(self, fn: Callable[..., Any], menus: list[ipywidgets.Dropdown]) -> None:
        super().__init__()
        self._fn, self._menus, self._row = fn, menus, ipywidgets.HBox(menus)
        self._show(self._call())
        for menu in menus:
            menu.observe(self._changed, "index")

    def _call(self) -> Any:
        return self._fn(**{menu.description: menu.value for menu in self._menus})

    def _changed(self, _change: object) -> None:
        try:
            self._show(self._call())
        except Exception as error:  # JupyterLab would hide it
            self._show(f"{type(error).__name__}: {error}")

    def _show(self, result: Any) -> None:
        self._data, self._metadata = _formats(result)
        if not isinstance(result, ipywidgets.Widget):
            html = _as_html(self._data, self._metadata) + getattr(result, "_caption", str)()
            result = ipywidgets.HTML(
                f'<div class="jp-RenderedHTMLCommon" style="line-height:1.4">{html}</div>'
            )
        replaced, self.children = self.children[1:], (self._row, result)
        for widget in replaced:
            if widget is not result:
                widget.close()  # or the page keeps every widget that was ever picked

    def __repr__(self) -> str:
        return f"<Picker of {', '.join(menu.description for menu in self._menus)}>"

    def _repr_mimebundle_(self, **kwargs: Any) -> Any:
        view = super()._repr_mimebundle_(**kwargs)
        if "image/png" in self._data:  # not inside HTML, where nbval would compare its bytes
            return view | self._data, self._metadata
        chosen = escape(", ".join(f"{menu.description} = {menu.label}" for menu in self._menus))
        still = f"<p>With {chosen}. Run the cell to pick another.</p>{_as_html(self._data, {})}"
        return view | {"text/plain": repr(self), "text/html": still}


def _formats(result: Any) -> tuple[dict[str, Any], dict[str, Any]]:
    """The forms in which a notebook could show this value."""
    formatter = DisplayFormatter()
    formatter.ipython_display_formatter.enabled = False  # or the value may display itself
    data, metadata = formatter.format(result, include=["text/plain", "text/html", "image/png"])
    return data | ({"text/plain": result} if isinstance(result, str) else {}), metadata


def _as_html(data: dict[str, Any], metadata: dict[str, Any]) -> str:
    if "text/html" in data:
        return str(data["text/html"])
    if "image/png" not in data:
        return f"<pre>{escape(data['text/plain'])}</pre>"
    png, about = data["image/png"], metadata.get("image/png", {})
    png = png if isinstance(png, str) else b64encode(png).decode()
    width = f' width="{about["width"]}"' if "width" in about else ""
    alt = escape(about.get("alt", ""))
    return f'<img src="data:image/png;base64,{png}" alt="{alt}"{width}>'
