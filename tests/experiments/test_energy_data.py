import io
import zipfile

import numpy as np
import pytest
from openpyxl import Workbook

from verify.experiments.energy_data import (
    WORKBOOK,
    BadTable,
    download_energy,
    read_energy,
    read_table,
)
from verify.experiments.records import CannotRun

HEADER = "X1,X2,X3,X4,X5,X6,X7,X8,Y1,Y2"
PLAIN = f"{HEADER}\n0.5,600.5,300,120.125,7,2,0.1,1,12.5,20\n0.75,700,350,200,3.5,5,0,0,30.25,31\n"
VALUES = [
    [0.5, 600.5, 300, 120.125, 7, 2, 0.1, 1, 12.5],
    [0.75, 700, 350, 200, 3.5, 5, 0, 0, 30.25],
]
EUROPEAN = PLAIN.replace(",", ";").replace(".", ",")


def read(tmp_path, content, name="table.csv"):
    (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return read_table(tmp_path / name).tolist()


def workbook(rows):
    book, buffer = Workbook(), io.BytesIO()
    for row in [HEADER.split(","), *rows]:
        book.active.append(row)
    book.active.cell(len(rows) + 50, 12).number_format = "0.00"  # an empty margin
    book.save(buffer)
    return buffer.getvalue()


def archive(content):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as bundle:
        bundle.writestr(WORKBOOK, content)
    return buffer.getvalue()


@pytest.mark.parametrize(
    "text",
    [
        PLAIN,
        EUROPEAN,
        "\ufeffsep=;\r\n" + EUROPEAN.replace("\n", "\r\n"),
        "Buildings; loads, 2012\n\n" + PLAIN + ",,,,\n\n",
        PLAIN.replace(",", "\t"),
        PLAIN.replace(",", " , ").lower(),
        PLAIN.replace("\n", ",,\n"),
        PLAIN.replace("120.125", '"120,125"'),
        "\n".join(",".join(line.split(",")[::-1]) for line in PLAIN.splitlines()),
    ],
)
def test_every_spelling_gives_the_same_numbers(tmp_path, text):
    assert read(tmp_path, text) == VALUES


def test_a_workbook_gives_the_same_numbers(tmp_path):
    assert read(tmp_path, workbook(VALUES), "table.XLSX") == VALUES


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        (HEADER, "no rows"),
        (PLAIN.replace("X4", "roof"), "no column X4"),
        (PLAIN.replace("Y2", "Y1"), "more than one column Y1"),
        (PLAIN.replace("350", "NaN"), "row 3, column X3: expected a finite number, not 'NaN'"),
        (PLAIN.replace("350", "inf"), "row 3, column X3"),
        (PLAIN.replace("350", ""), "an empty cell"),
        (PLAIN.replace(".", ","), "row 2 has more cells"),
        (PLAIN.replace("\n", ",,,,,,\n", 1).replace(".", ","), "row 2 has more cells"),
        (PLAIN.replace("350,", ""), "row 3 has fewer cells"),
        (PLAIN.encode("utf-16"), "not UTF-8"),
        pytest.param("0" * 6_000_000, "larger than", id="huge"),
    ],
)
def test_a_bad_table_gets_its_cause(tmp_path, content, message):
    with pytest.raises(BadTable, match=message):
        read(tmp_path, content)


def test_a_damaged_a_missing_and_a_short_file_are_refused(tmp_path):
    with pytest.raises(BadTable, match="not a readable"):
        read(tmp_path, workbook(VALUES)[:500], "table.xlsx")
    with pytest.raises(BadTable, match="No such file"):
        read_table(tmp_path / "absent.csv")
    (tmp_path / "short.csv").write_text(PLAIN)
    with pytest.raises(BadTable, match="2 rows of data"):
        read_energy(tmp_path / "short.csv")


def test_the_table_is_downloaded_once(uci):
    uci.content = archive(workbook(VALUES * 384))
    assert download_energy().tolist() == download_energy().tolist() == VALUES * 384
    assert uci.requests == 1


@pytest.mark.parametrize(
    "content", [None, b"<html>", archive(workbook(VALUES))], ids=["404", "page", "short"]
)
def test_a_failed_download_says_what_to_do_and_caches_nothing(uci, tmp_path, content):
    uci.content = content
    with pytest.raises(CannotRun, match=r"doi\.org/10\.24432/C51307 .* --energy-data"):
        download_energy()
    assert not list(tmp_path.glob("cache/*"))


def test_the_real_table_is_read(real_table):
    expected = np.loadtxt(real_table, delimiter=",", skiprows=1)[:, :9]
    assert np.array_equal(read_energy(real_table), expected)
