"""A run's hidden folder beside its output: the ledger, and the draft that becomes the output in one step."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from evenhand.batch.corpus import stamp
from evenhand.batch.ledger import Ledger, open_ledger
from evenhand.errors import EvenhandError, one_line
from evenhand.files import replacing


class Workspace:
    def __init__(self, out: Path, folder: Path, ledger: Ledger, force: bool) -> None:
        self.ledger = ledger
        self.scratch = folder / "scratch"
        self.finished = False
        self._out = out
        self._force = force

    def inputs_among(self, files: Sequence[Path]) -> list[Path]:
        """Refuses an output that is an input, or someone else's file. What this job wrote before is neither."""
        inputs = [path for path in files if not (self._out.exists() and path.samefile(self._out))]
        if len(inputs) < len(files) and not (inputs and self._wrote_the_output()):
            raise EvenhandError(f"{self._out} is also an input. Name another file with --out.")
        if self._force:  # remembered, so that the run resumes without the flag
            self.ledger.note("replaceable", stamp(self._out))
        self._refuse_to_replace()
        return inputs

    @contextmanager
    def publishing(self) -> Iterator[Path]:
        with replacing(self._out, self.scratch) as draft:
            yield draft
            self._refuse_to_replace()  # again, since the run may have taken hours
            self.ledger.note("replaceable", stamp(self._out))
            self.ledger.note("written", stamp(draft))

    def _wrote_the_output(self) -> bool:
        return bool(stamp(self._out) == self.ledger.recall("written"))

    def _refuse_to_replace(self) -> None:
        allowed = self._force or self._wrote_the_output() or stamp(self._out) == self.ledger.recall("replaceable")
        if self._out.exists() and not allowed:
            raise EvenhandError(f"{self._out} exists. Pass --force to replace it.")


@contextmanager
def open_workspace(out: Path, force: bool) -> Iterator[Workspace]:
    """The folder stays only while it holds results that a later run needs."""
    out = out.resolve() if out.is_symlink() else out
    if out.exists() and not out.is_file():
        raise EvenhandError(f"{out} is not a regular file. Name a file with --out.")
    if not out.parent.is_dir():
        raise EvenhandError(f"The folder {out.parent} does not exist. Create it first.")
    folder = out.with_name(f".{out.name}.evenhand")
    try:
        folder.mkdir(mode=0o700, exist_ok=True)  # it holds the texts
        with open_ledger(folder / "ledger.sqlite") as ledger:
            workspace = Workspace(out, folder, ledger, force)
            shutil.rmtree(workspace.scratch, ignore_errors=True)
            workspace.scratch.mkdir()
            try:
                yield workspace
            finally:
                shutil.rmtree(workspace.scratch, ignore_errors=True)
                if workspace.finished or not ledger.has_outcomes():
                    shutil.rmtree(folder, ignore_errors=True)  # under the lock, so that no other run has begun
    except OSError as error:
        cause = one_line(error.strerror or error)
        raise EvenhandError(f"Cannot write {out}: {cause}. Mend that, and run the command again to resume.") from error
