"""The UCI Energy Efficiency table (A. Tsanas and A. Xifara, 2012, CC BY 4.0)."""

from __future__ import annotations

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Sequence
from http.client import HTTPException
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.request import urlopen

import numpy as np
from platformdirs import user_cache_path

from verify.experiments.records import CannotRun

PAGE = "https://doi.org/10.24432/C51307"
URL = "https://archive.ics.uci.edu/static/public/242/energy+efficiency.zip"
WORKBOOK = "ENB2012_data.xlsx"
COLUMNS = ("X1", "X2", "X3", "X4", "X5", "X6", "X7", "X8", "Y1")
ROWS = 768
MOST_BYTES, MOST_ROWS, MOST_COLUMNS = 5_000_000, 10_000, 100
TIMEOUT_SECONDS = 20
# No entry of the table reaches 1000, so a comma never groups thousands.
NUMBER = re.compile(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)([eE][+-]?\d{1,2})?")


class BadTable(ValueError):
    """The file is not the Energy table. The message names the place and the cause."""


def read_table(path: Path) -> np.ndarray:
    """Columns X1 to X8 and Y1 of a CSV or xlsx file, whatever their order."""
    try:
        with path.open("rb") as file:
            content = file.read(MOST_BYTES + 1)
        if len(content) > MOST_BYTES:
            raise BadTable(f"it is larger than {MOST_BYTES:,} bytes")
        is_workbook = path.suffix.lower() == ".xlsx"
        return _numbers(_workbook_rows(content) if is_workbook else _text_rows(content))
    except OSError as error:
        raise BadTable(f"{path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise BadTable(f"{path}: it is not UTF-8 text; save it as CSV UTF-8 or .xlsx") from error
    except (BadTable, csv.Error) as error:
        raise BadTable(f"{path}: {error}") from error


def read_energy(path: Path) -> np.ndarray:
    """The whole table. The splits, and so the comparison with the paper, need every row."""
    table = read_table(path)
    if len(table) != ROWS:
        raise BadTable(f"{path}: it has {len(table)} rows of data, and the Energy table has {ROWS}")
    return table


def cache_folder() -> Path:
    return user_cache_path("bkl-verify")


def download_energy() -> np.ndarray:
    """The table from the cache, or else from UCI. Only a valid table enters the cache."""
    cached = cache_folder() / WORKBOOK
    try:
        if not cached.exists():
            _download(cached)
        return read_energy(cached)
    except (OSError, HTTPException, BadTable, zipfile.BadZipFile, KeyError) as error:
        raise CannotRun(
            f"could not get the Energy table ({error}). "
            f"Download {WORKBOOK} from {PAGE} and pass it with --energy-data."
        ) from error


def _download(destination: Path) -> None:
    with urlopen(URL, timeout=TIMEOUT_SECONDS) as response:
        archive = zipfile.ZipFile(io.BytesIO(response.read(MOST_BYTES)))
    destination.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=destination.parent) as folder, archive.open(WORKBOOK) as member:
        fresh = Path(folder) / WORKBOOK
        fresh.write_bytes(member.read(MOST_BYTES + 1))
        read_energy(fresh)
        fresh.replace(destination)


def _text_rows(content: bytes) -> list[list[str]]:
    """Split at whichever separator reveals the most column names."""
    lines = content.decode("utf-8-sig").splitlines()
    if len(lines) > MOST_ROWS:
        raise BadTable(f"it has more than {MOST_ROWS:,} lines")
    readings = (list(csv.reader(lines, delimiter=d, skipinitialspace=True)) for d in ",;\t|")
    return max(readings, key=lambda rows: max(map(_known_names, rows), default=0))


def _workbook_rows(content: bytes) -> list[list[str]]:
    from openpyxl import load_workbook  # type: ignore[import-untyped]

    try:
        with warnings.catch_warnings(action="ignore"):  # about styles, which do not matter here
            sheet = load_workbook(io.BytesIO(content), read_only=True, data_only=True).worksheets[0]
            cells = sheet.iter_rows(max_row=MOST_ROWS, max_col=MOST_COLUMNS, values_only=True)
            return [["" if cell is None else str(cell) for cell in row] for row in cells]
    except Exception as error:  # a damaged workbook raises errors of many kinds
        raise BadTable(f"it is not a readable .xlsx workbook ({error})") from error


def _names(row: Sequence[str]) -> list[str]:
    return [cell.strip().upper() for cell in row]


def _known_names(row: Sequence[str]) -> int:
    return len(set(COLUMNS).intersection(_names(row)))


def _numbers(rows: Sequence[Sequence[str]]) -> np.ndarray:
    filled = [(line, row) for line, row in enumerate(rows, 1) if "".join(row).strip()]
    if not filled:
        raise BadTable("it is empty")
    header_line, header = max(filled, key=lambda item: _known_names(item[1]))
    names = _names(header)
    while not names[-1]:
        names.pop()
    if missing := [name for name in COLUMNS if name not in names]:
        raise BadTable(f"it has no column {', '.join(missing)}; the header needs X1 to X8 and Y1")
    if repeated := [name for name in COLUMNS if names.count(name) > 1]:
        raise BadTable(f"it has more than one column {', '.join(repeated)}")

    table = []
    for line, row in filled:
        if line <= header_line or row == header:
            continue
        if "".join(row[len(names) :]).strip():
            raise BadTable(
                f"row {line} has more cells than the header; "
                "with decimal commas, separate the cells by semicolons"
            )
        if len(row) < len(names):
            raise BadTable(f"row {line} has fewer cells than the header; it starts {row[0][:40]!r}")
        table.append([_number(row[names.index(name)].strip(), line, name) for name in COLUMNS])
    if not table:
        raise BadTable("it has a header and no rows")
    return np.array(table)


def _number(cell: str, line: int, column: str) -> float:
    if not NUMBER.fullmatch(cell) or not np.isfinite(value := float(cell.replace(",", "."))):
        found = repr(cell[:40]) if cell else "an empty cell"
        raise BadTable(f"row {line}, column {column}: expected a finite number, not {found}")
    return value
