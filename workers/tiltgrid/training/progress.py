"""What a run shows while it goes."""

from collections.abc import Iterable

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

_REPORT_STEPS = 50


def follow(losses: Iterable[float], done: int, steps: int, console: Console) -> None:
    recent: list[float] = []
    with Progress(*Progress.get_default_columns(), MofNCompleteColumn(), console=console) as bar:
        task = bar.add_task("Training", total=steps, completed=done)
        for step, loss in enumerate(losses, done + 1):
            bar.advance(task)
            recent.append(loss)
            if step % _REPORT_STEPS == 0 or step == steps:
                console.print(f"step {step}: loss {sum(recent) / len(recent):.3f}")
                recent.clear()
