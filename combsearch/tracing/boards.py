"""Find the board among a program's variables, and read it at every step."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import Any

from combsearch.puzzles.protocol import Marks, Puzzle
from combsearch.tracing.probes import Site
from combsearch.tracing.recorder import Step
from combsearch.tracing.snapshots import UNBOUND, Label, as_text, attributes

Watch = str | Callable[[dict[str, Any]], Any]
EMPTY: Marks = frozenset()
SAMPLE = 400  # steps on which the guesses compete
NOT_BOARDS = (int, bool, float, range, Label, type(None))


class Reader:
    """Asks the puzzle for the marks of a value, once for each value."""

    def __init__(self, puzzle: Puzzle) -> None:
        self.puzzle = puzzle
        self.complaint = ""  # the first error from the puzzle or the watch
        self._by_id: dict[int, tuple[Any, Marks | None]] = {}
        self._distinct: dict[Marks, Marks] = {EMPTY: EMPTY}  # so that `is` compares boards

    def marks(self, value: Any) -> Marks | None:
        if value is None or type(value) is Label:
            return None
        if id(value) not in self._by_id:
            try:
                found = self.puzzle.marks(value)
                marks = None if found is None else frozenset(found)
            except Exception as error:  # the puzzle is offered every variable, board or not
                self.complain(error)
                marks = None
            marks = marks if marks is None else self._distinct.setdefault(marks, marks)
            self._by_id[id(value)] = value, marks  # the value is kept so that its id stays its own
        return self._by_id[id(value)][1]

    def complain(self, error: Exception) -> None:
        self.complaint = self.complaint or f"{type(error).__name__}: {as_text(error.args)[1:-2]}"


@dataclass(frozen=True)
class View:
    """A guess at where the board is: `name`, `name.attribute`, reversed, or cut at a row."""

    name: str
    attribute: str = ""
    reverse: bool = False  # the newest choice comes first
    upto: str = ""  # entries from this index on are left over from earlier tries

    def __call__(self, variables: dict[str, Any]) -> Any:
        value = variables[self.name]
        value = attrgetter(self.attribute)(value) if self.attribute else value
        if self.upto:
            return value[: max(variables[self.upto], 0)]
        return value[::-1] if self.reverse else value


class _Spy(dict[str, Any]):
    """Variables that remember which of them a `watch` function asked for."""

    asked: dict[str, None]

    def __getitem__(self, name: str) -> Any:
        self.asked[name] = None
        return super().__getitem__(name)

    def __contains__(self, name: Any) -> bool:
        self.asked[name] = None
        return super().__contains__(name)

    def get(self, name: str, default: Any = None, /) -> Any:
        return self[name] if name in self else default  # noqa: SIM401


class Boards:
    """Reads the board at each step through one `watch`."""

    def __init__(self, reader: Reader, watch: Watch) -> None:
        self.reader = reader
        self.watch = View(*watch.split(".", 1)) if isinstance(watch, str) else watch  # type: ignore[arg-type]
        self.asked: dict[str, None] = {}
        self.ever_found = False
        self._luck: dict[Site, int] = defaultdict(int)
        self._cache: dict[Any, Marks | None] = {}

    def along(self, steps: Sequence[Step]) -> Iterator[tuple[Marks, bool]]:
        """For each step: the board, and whether it was only just made and is in no variable."""
        held, made, previous, call = EMPTY, None, None, None
        for step in steps:
            site, kind = step.site, step.site.kind
            if step.values is not previous:
                previous, marks = step.values, self._held(step)
                if marks is not None and marks is not held:
                    held, made = marks, None
            if kind == "bind" or step.call is not call:
                made, call = None, step.call
            if type(step.value) not in NOT_BOARDS and kind != "bind" and self._luck[site] > -50:
                longer = self._made(step, held)
                # Most values that look like a board by chance, as (row, col) can, do so rarely.
                self._luck[site] += 1 if longer else -3
                made = longer if longer and self._luck[site] > 0 else made
            yield (made, True) if made else (held, False)

    def _held(self, step: Step) -> Marks | None:
        names, values = step.site.names, step.values
        if type(view := self.watch) is not View:
            # A function can only see what it asks for, so those values make the key.
            named = dict(zip(names, values, strict=True))
            key: Any = tuple([id(named.get(name)) for name in self.asked])
            if key not in self._cache or not key:
                self._cache[key] = self._look(step.variables)
            return self._cache[key]
        if view.name not in names:
            return None
        upto = values[names.index(view.upto)] if view.upto in names else None
        key = id(values[names.index(view.name)]), upto if type(upto) is int else None
        if key not in self._cache:
            self._cache[key] = self._look(step.variables)
        return self._cache[key]

    def _look(self, variables: dict[str, Any]) -> Marks | None:
        spy = _Spy(variables)
        spy.asked = self.asked
        try:
            marks = self.reader.marks(self.watch(spy))
        except Exception as error:  # usually the variable is not there at this step
            if not isinstance(error, KeyError):
                self.reader.complain(error)
            return None
        self.ever_found |= marks is not None
        return marks

    def _made(self, step: Step, held: Marks) -> Marks | None:
        """In `[queens + (col,) for ...]` no variable holds the new board, but the value does."""
        parts = step.value if type(step.value) is tuple and len(step.value) < 8 else ()
        for value in (step.value, *(x for x in parts if type(x) not in NOT_BOARDS)):
            for marks in self._readings(step, value):
                if marks and len(marks) == len(held) + 1 and held < marks:
                    return marks
        return None

    def _readings(self, step: Step, value: Any) -> Iterator[Marks | None]:
        view = self.watch
        if type(view) is not View or view.reverse:
            variables = step.variables
            for name in list(self.asked):
                yield self._look(variables | {name: value})
        yield self.reader.marks(value)


def guess_watch(steps: Sequence[Step], reader: Reader) -> View | None:
    """The view through which the run looks most like a search."""
    for sample in (steps[:SAMPLE], steps[: 25 * SAMPLE]):
        scores = {view: _score(sample, reader, view) for view in _views(sample, reader)}
        if any(scores.values()):
            good = [view for view in scores if scores[view] >= 0.9 * max(scores.values())]
            return min(good, key=lambda view: bool(view.reverse or view.upto))  # the plainest
    return None


def _views(steps: Sequence[Step], reader: Reader) -> Iterator[View]:
    counters: dict[str, None] = {}
    places: dict[tuple[str, str], bool] = {}  # and whether it holds a sequence
    for step in steps:
        for name, value in zip(step.site.names, step.values, strict=True):
            if type(value) is int and step.site.kind in ("call", "run"):
                if name in step.site.binds:
                    counters[name] = None
            elif value is not UNBOUND and type(value) not in NOT_BOARDS:
                parts = {} if isinstance(value, list | tuple) else attributes(value)
                for attribute, part in {"": value, **parts}.items():
                    if (name, attribute) not in places and reader.marks(part) is not None:
                        places[name, attribute] = hasattr(part, "__getitem__")
    for (name, attribute), is_sequence in places.items():
        yield View(name, attribute)
        if is_sequence:
            yield View(name, attribute, reverse=True)
            yield from (View(name, attribute, upto=counter) for counter in counters)


def _score(steps: Sequence[Step], reader: Reader, view: View) -> float:
    """A search meets many legal boards, and comes to each by adding one mark."""
    score, seen, last = 0.0, {EMPTY}, EMPTY
    for marks, _ in Boards(reader, view).along(steps):
        if marks not in seen:
            seen.add(marks)
            score += (len(marks) == len(last) + 1 and last < marks) + 0.01
            if any(marks - {mark} in seen for mark in marks):
                score += 0.1 if reader.puzzle.clashes(marks) else 1
        last = marks
    return score
