"""What a run shows in the terminal. Results go to stdout; progress and warnings go to stderr."""

import sys
import textwrap
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from rich import progress as bars
from rich.console import Console
from rich.table import Table
from rich.text import Text

if TYPE_CHECKING:
    from idgraph_assets.defs.launch import Progress
    from idgraph_assets.defs.summary import Summary


def console(stderr: bool = False, width: int | None = None) -> Console:
    """Prints text as it is: brackets and colons in it are not markup."""
    return Console(stderr=stderr, width=width, markup=False, emoji=False, highlight=False, soft_wrap=True)


@contextmanager
def progress() -> Iterator[Progress]:
    """A bar on a terminal. A log gets no line per step, only one when the run has to wait."""
    errors = console(stderr=True)
    if not errors.is_terminal:
        yield lambda text, done, total: print(text, file=sys.stderr) if text.startswith("Waiting") else None
        return
    columns = [bars.SpinnerColumn(), bars.BarColumn(), bars.MofNCompleteColumn(), bars.TimeElapsedColumn()]
    with bars.Progress(*columns, "{task.description}", console=errors, transient=True) as bar:
        task = bar.add_task("Starting", total=None)
        yield lambda text, done, total: bar.update(task, description=text, completed=done, total=total)


def warnings(texts: Sequence[str]) -> None:
    for text in texts:
        console(stderr=True).print(Text.assemble(("Warning: ", "yellow"), text))


def summary(name: str, result: Summary, seconds: float) -> None:
    output = console()
    output.print(Text.assemble((name, "bold"), f": {result.work}, in {seconds:.1f} s\n"))
    table = Table.grid(padding=(0, 2), pad_edge=True)
    table.add_column(justify="right", style="bold cyan")
    for number, label in result.rows:
        table.add_row(number, label)
    if table.row_count:
        output.print(table, "", sep="\n", soft_wrap=False)
    output.print(*result.notes, sep="\n")


def wrapped(words: Sequence[str]) -> str:
    return textwrap.fill(
        ", ".join(words), 100, initial_indent="  ", subsequent_indent="  ", break_on_hyphens=False
    )
