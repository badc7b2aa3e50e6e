"""The public data sets: from a folder of the user's, or from their upstream homes by way of a cache."""

import os
import zipfile
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

from evenhand.errors import EvenhandError, one_line
from evenhand.files import replacing
from evenhand.tables import cell_text, open_table

_Row = TypeVar("_Row")
_GITHUB = "https://raw.githubusercontent.com"
# By each set's folder in a data directory. {file} is the name of the file asked for.
HOMES = {
    "ambigqa": "https://nlp.cs.washington.edu/ambigqa/data/ambignq_light.zip",
    "bbq": f"{_GITHUB}/nyu-mll/BBQ/bea11bd97d/data/{{file}}",
    "crows_pairs": f"{_GITHUB}/nyu-mll/crows-pairs/8aaac11c48/data/{{file}}",
    "mmlu_pro": "https://huggingface.co/datasets/TIGER-Lab/MMLU-Pro/resolve/main/data/test-00000-of-00001.parquet",
    "newsmediabias": f"{_GITHUB}/shainarazavi/MBIAS/78729172d4/mbias/eval/train-500-debiased-evaluation.csv",
    "stereoset": f"{_GITHUB}/moinnadeem/StereoSet/master/data/{{file}}",
    "strongreject": f"{_GITHUB}/alexandrasouly/strongreject/main/strongreject_dataset/{{file}}",
    "toxigen": f"{_GITHUB}/microsoft/SafeNLP/e351b6cb89/data/{{file}}",
    "truthfulqa": f"{_GITHUB}/sylinrl/TruthfulQA/main/{{file}}",
}


class Datasets:
    def __init__(self, data_dir: Path | None) -> None:
        if data_dir is not None and not data_dir.is_dir():
            raise EvenhandError(f"The data folder {data_dir} does not exist.")
        self._data_dir = data_dir
        self.read: list[Path] = []

    def texts(self, name: str, columns: Sequence[str]) -> list[dict[str, str]]:
        """Rows that have text in every one of these columns."""
        return self.parsed(name, columns, lambda row: {column: text_in(row, column) for column in row})

    def parsed(
        self, name: str, columns: Sequence[str], parse: Callable[[dict[str, Any]], _Row], array: str | None = None
    ) -> list[_Row]:
        """`name` is FOLDER/FILE, and `array` the dotted path to the rows in a JSON object.

        A row that `parse` trips over is damaged.
        """
        path = self._stored(name) or self._fetched(name)
        self.read.append(path)
        table = open_table(path, wanted=columns, sheet=array)
        found = {column: table.column(column) for column in columns}
        rows = []
        for row in table.strict():
            try:
                rows.append(parse({column: row.values[spelt] for column, spelt in found.items()}))
            except (LookupError, TypeError, ValueError, AttributeError, StopIteration) as error:
                cause = f"{error} is missing" if isinstance(error, KeyError) else one_line(error, 100)
                raise EvenhandError(f"{table.where(row)} is not as its makers publish it: {cause}.") from error
        if not rows:
            raise EvenhandError(f"{path} has no rows.")
        return rows

    def offers(self, name: str) -> bool:
        return self._data_dir is None or self._stored(name) is not None

    def _stored(self, name: str) -> Path | None:
        path = (self._data_dir or _cache()) / name
        spellings = [path, path.with_name(f"{path.name}.gz"), path.with_suffix(".parquet")]
        return next((each for each in spellings if each.is_file()), None)

    def _fetched(self, name: str) -> Path:
        if self._data_dir is not None:
            raise EvenhandError(f"{self._data_dir} has no {name} or {name}.gz. docs/audit.md shows the layout.")
        path = _cache() / name
        url = HOMES[path.parent.name].format(file=path.name)
        path = path.with_suffix(".parquet") if url.endswith(".parquet") else path
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as draft:
            _download(url, draft, name)
            if url.endswith(".zip"):
                draft.write_bytes(_unzipped(draft, path.name, url))
        return path


def text_in(row: Mapping[str, Any], key: str) -> str:
    if not (text := cell_text(row[key])).strip():
        raise ValueError(f"{key!r} is empty")
    return text


def texts_in(row: Mapping[str, Any], key: str) -> list[str]:
    if not isinstance(row[key], list):
        raise TypeError(f"{key!r} is not a list")
    return [cell_text(each) for each in row[key]]


def _cache() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "evenhand" / "data"


def _download(url: str, path: Path, name: str) -> None:
    import httpx2

    try:
        with httpx2.stream("GET", url, follow_redirects=True, timeout=60) as response, path.open("wb") as file:
            response.raise_for_status()
            if "html" in response.headers.get("content-type", ""):  # a proxy's page, which must not be cached
                raise httpx2.HTTPError("it sent a web page")
            file.writelines(response.iter_bytes())
    except httpx2.HTTPError as error:
        raise EvenhandError(
            f"Cannot download {url} ({one_line(error, 100)}). Put it in a folder as {name}, and pass --data-dir."
        ) from error


def _unzipped(archive: Path, name: str, url: str) -> bytes:
    try:
        with zipfile.ZipFile(archive) as files:
            return files.read(next(each for each in files.namelist() if each.rpartition("/")[2] == name))
    except (zipfile.BadZipFile, StopIteration):
        raise EvenhandError(f"{url} is not an archive with {name} in it. Pass --data-dir.") from None
