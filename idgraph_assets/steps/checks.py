"""Checks on what a step has written. Failures are remembered, so that skipping the step cannot hide one."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from idgraph_assets.errors import RunStopped
from idgraph_assets.steps.run import Run

if TYPE_CHECKING:
    from idgraph_assets.steps.step import Step

_PREFIX = "failed_checks:"


@dataclass(frozen=True)
class Verdict:
    passed: bool
    detail: str = ""


@dataclass(frozen=True)
class Check:
    """What must hold before publishing is no check: the step itself sees to that."""

    name: str
    description: str
    judge: Callable[[Run], Verdict]
    is_warning: bool = False
    is_due: Callable[[Run], bool] = lambda run: False
    """Whether to judge although the step has written nothing."""


def verdicts(run: Run, step: Step, was_built: bool) -> dict[str, Verdict]:
    """An unchanged step keeps its verdicts at no cost."""
    failures, found = _failures(run, step), {}
    for check in step.checks:
        if was_built or _is_open(run, step, check) or check.is_due(run):
            verdict = found[check.name] = check.judge(run)
            if (
                check.is_warning
                and not verdict.passed
                and (was_built or failures.get(check.name) != verdict.detail)
            ):
                run.warnings.append(verdict.detail or _text(step, check, verdict))
        else:
            found[check.name] = Verdict(check.name not in failures, failures.get(check.name, ""))
    now = {name: verdict.detail for name, verdict in found.items() if not verdict.passed}
    run.warehouse.note({_entry(step): now or None})
    if any(check.name in now and not check.is_warning for check in step.checks):
        run.warehouse.flush()  # no later write will take it along
    return found


def stop_on_failure(step: Step, found: Mapping[str, Verdict]) -> None:
    failed = [check for check in step.checks if not (check.is_warning or found[check.name].passed)]
    if failed:
        raise RunStopped("\n".join(_text(step, check, found[check.name]) for check in failed))


def has_open_check(run: Run, step: Step) -> bool:
    """Whether a check that holds back later steps has yet to pass."""
    return any(_is_open(run, step, check) for check in step.checks)


def failing(run: Run) -> dict[str, str]:
    """What each check that last failed said."""
    entries = (found for name, found in run.warehouse.state.items() if name.startswith(_PREFIX))
    return {check: detail for found in entries for check, detail in found.items()}


def _is_open(run: Run, step: Step, check: Check) -> bool:
    return not check.is_warning and (check.name in _failures(run, step) or check.is_due(run))


def _text(step: Step, check: Check, verdict: Verdict) -> str:
    return f"{step.name} failed the check {check.name}: {verdict.detail or check.description}"


def _failures(run: Run, step: Step) -> dict[str, str]:
    return run.warehouse.state.get(_entry(step), {})


def _entry(step: Step) -> str:
    return _PREFIX + step.name
