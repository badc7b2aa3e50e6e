"""A run's hidden folder beside its output: the stored results, and the draft that becomes the output in one step."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from evenhand.batch.corpus import stamp
from evenhand.batch.migration import LEDGER, migrate
from evenhand.errors import EvenhandError, one_line
from evenhand.files import replacing
from evenhand.jobs import Store, digest, open_store


class Workspace:
    def __init__(self, out: Path, store: Store, force: bool) -> None:
        self.store = store
        self.scratch = store.path.with_name("scratch")
        self.finished = False
        self._out = out
        self._force = force

    def mark(self, name: str, file_stamp: object) -> Path:
        """An empty file that says of one state of the output that it was "written" by this job, or is "replaceable"."""
        return self.store.path.with_name(f"{name}-{digest(file_stamp)}")

    def inputs_among(self, files: Sequence[Path]) -> list[Path]:
        """Refuses an output that is an input, or someone else's file. What this job wrote before is neither."""
        inputs = [path for path in files if not (self._out.exists() and path.samefile(self._out))]
        if len(inputs) < len(files) and not (inputs and self.mark("written", stamp(self._out)).exists()):
            raise EvenhandError(f"{self._out} is also an input. Name another file with --out.")
        self._claim_output()
        return inputs

    @contextmanager
    def publishing(self) -> Iterator[Path]:
        with replacing(self._out, self.scratch) as draft:
            yield draft
            self._claim_output()  # again, since the run may have taken hours
            self.mark("written", stamp(draft)).touch()

    def _claim_output(self) -> None:
        written, replaceable = (self.mark(name, stamp(self._out)) for name in ("written", "replaceable"))
        if self._force:  # remembered, so that the run resumes without the flag
            replaceable.touch()
        if self._out.exists() and not (written.exists() or replaceable.exists()):
            raise EvenhandError(f"{self._out} exists. Pass --force to replace it.")


@contextmanager
def open_workspace(out: Path, fingerprint: dict[str, Any], force: bool, restart: bool) -> Iterator[Workspace]:
    """The folder stays only while it holds results that a later run needs."""
    out = out.resolve() if out.is_symlink() else out
    if out.exists() and not out.is_file():
        raise EvenhandError(f"{out} is not a regular file. Name a file with --out.")
    if not out.parent.is_dir():
        raise EvenhandError(f"The folder {out.parent} does not exist. Create it first.")
    folder = out.with_name(f".{out.name}.evenhand")
    try:
        folder.mkdir(mode=0o700, exist_ok=True)  # it holds the texts
        with open_store(folder / "results.jsonl", fingerprint, restart, large=True) as store:
            workspace = Workspace(out, store, force)
            if (ledger := folder / LEDGER).exists():
                for name, file_stamp in migrate(ledger, store, fingerprint, restart).items():
                    workspace.mark(name, file_stamp).touch()
                ledger.unlink()
            shutil.rmtree(workspace.scratch, ignore_errors=True)
            workspace.scratch.mkdir()
            try:
                yield workspace
            finally:
                # Under the lock, so that no other run has begun. A store that is only its header holds nothing.
                with store.path.open("rb") as file:
                    is_needed = not workspace.finished and bool(file.readline() and file.readline())
                shutil.rmtree(workspace.scratch if is_needed else folder, ignore_errors=True)
    except OSError as error:
        cause = one_line(error.strerror or error)
        raise EvenhandError(f"Cannot write {out}: {cause}. Mend that, and run the command again to resume.") from error
