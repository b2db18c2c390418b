"""Brings what a released idgraph stored to today's format. Each module upgrades one released format."""

from idgraph_assets.formats import format_1
from idgraph_assets.steps import Run
from idgraph_assets.warehouse.base import FORMAT_VERSION


def upgrade(run: Run) -> None:
    """In one transaction, so an interrupted upgrade has not begun. A reader upgrades only its own view."""
    warehouse = run.warehouse
    if warehouse.state.get("format_version") == 1:
        state = format_1.state(run) | {"format_version": FORMAT_VERSION}
        if warehouse.read_only:
            warehouse.note(state)
        else:
            warehouse.write(format_1.changes(run), state)
            format_1.partition_evidence(run)
