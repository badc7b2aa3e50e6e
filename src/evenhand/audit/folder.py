"""An audit's folder. An unfinished run resumes there; a finished one is set aside, since the model may have changed."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from evenhand.audit.plan import Plan
from evenhand.errors import EvenhandError
from evenhand.jobs import Scratch, Store, open_store

FILES = STORE, RESULTS, REPORT, EVIDENCE = "answers.jsonl", "results.json", "report.html", "evidence.csv"
_ENDED = "ended"


@dataclass(frozen=True)
class Folder:
    store: Store
    earlier: Path | None = None
    """Where the finished run was moved to."""
    reused: int = 0
    """The number of answers and verdicts that were there already."""
    is_stale: bool = False
    """They are those of a finished run, and the user has not asked for them."""

    @property
    def is_retry(self) -> bool:
        return self.store.values.get(_ENDED) is not None

    def end(self, has_failures: bool) -> None:
        """Failed calls get one more run. A call that always fails must not keep the other answers in use for ever."""
        time = datetime.now(UTC).isoformat()
        self.store.put(_ENDED, {"time": time, "finished": self.is_retry or not has_failures})


@contextmanager
def opened(plan: Plan, subject: dict[str, Any], tell: Callable[[str], None]) -> Iterator[Folder]:
    """A dry run, or one that ends before its first answer, leaves the folder as it was."""
    _refuse_to_replace(plan)
    path, earlier = plan.out / STORE, None
    if path.exists() and not (plan.restart or plan.reuse):
        with open_store(path, subject) as store:
            ended = store.values.get(_ENDED)
        if ended and ended["finished"]:
            earlier = plan.out / "earlier" / ended["time"][:23].replace(":", "-")
    if plan.dry_run and (plan.restart or earlier or not path.exists()):
        yield Folder(Scratch())
        return
    made = [folder for folder in (plan.out, *plan.out.parents) if not folder.exists()]
    if earlier:
        made = [folder for folder in (earlier, earlier.parent) if not folder.exists()]
        _move(plan.out, earlier)
        tell(f"The last run was finished, so this one starts afresh. It is kept in {earlier}; see --reuse.")
    plan.out.mkdir(parents=True, exist_ok=True)
    values = None
    try:
        with open_store(path, subject, plan.restart) as store:
            if plan.restart:
                (plan.out / RESULTS).unlink(missing_ok=True)
            values = store.values
            reused = sum(value is not None for key, value in values.items() if key != _ENDED)
            # The first release wrote its results, and no mark of having ended.
            is_stale = bool(reused) and _ENDED not in values and (plan.out / RESULTS).exists() and not plan.reuse
            yield Folder(store, earlier, reused, is_stale)
    except EvenhandError:
        if made and values is not None and all(value is None for value in values.values()):
            with suppress(OSError):
                for file in plan.out.glob(f"{STORE}*"):
                    file.unlink()
                if earlier:
                    _move(earlier, plan.out)
                for folder in made:
                    folder.rmdir()
        raise


def _move(source: Path, target: Path) -> None:
    target.mkdir(parents=True, exist_ok=True)
    for name in reversed(FILES):
        if (source / name).exists():
            (source / name).replace(target / name)


def _refuse_to_replace(plan: Plan) -> None:
    if plan.out.exists() and not plan.out.is_dir():
        raise EvenhandError(f"{plan.out} is a file. --out names a folder.")
    inputs = [each for each in (plan.file, plan.people) if each and each.exists()]
    for path in filter(Path.exists, [*(plan.out / name for name in FILES), *filter(None, [plan.junit])]):
        if any(map(path.samefile, inputs)):
            raise EvenhandError(f"{path} is an input, and would be replaced. Choose another place for the results.")
        if path != plan.junit and not (plan.out / STORE).exists() and not plan.restart:
            raise EvenhandError(f"{path} exists, and is not this audit's. Choose another --out, or pass --restart.")
