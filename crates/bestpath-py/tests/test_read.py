"""`read` on workbooks, photos and mazes, and how its messages name options."""

import datetime
import io
import subprocess
from typing import Any

import numpy as np
import openpyxl
import pandas as pd
import pytest
from PIL import Image

import bestpath


def test_each_front_end_spells_options_its_own_way(command: str) -> None:
    text = "1,2,--header yes\n4,5,6\n"
    with pytest.raises(ValueError) as caught:
        bestpath.read(io.StringIO(text))
    printed = subprocess.run([command, "info"], input=text, capture_output=True, text=True).stderr
    for message, option in [(str(caught.value), 'header="yes"'), (printed.strip(), "--header yes")]:
        # The file's own text is quoted as it stands.
        assert '"--header yes" is not a number' in message
        assert message.endswith(f"use {option}")


def workbook(*sheets: list[list[Any]]) -> io.BytesIO:
    """Its sheets are named One and Two."""
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in zip(["One", "Two"], sheets, strict=False):
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return io.BytesIO(file.getvalue())


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ([[1, 2.5], [1 / 8, -4e20]], [[1, 2.5], [0.125, -4e20]]),
        ([[1.234, 5], ["7", 8]], [[1.234, 5], [7, 8]]),
        (
            [["Survey"], [], [None, "a", "b\nc"], ["x", 1, None], ["y", "#N/A", "#"]],
            [[1, None], [None, None]],
        ),
        ([[], [None, None, 1, 2], [], [None, None, None, 4]], [[1, 2], [None, None], [None, 4]]),
        ([[11], [], [22], [33]], [[11], [None], [22], [33]]),
        ([["day", "a"], [datetime.date(2024, 1, 1), 5], [datetime.date(2024, 1, 2), 7]], [[5], [7]]),
    ],
)
def test_a_sheet_is_read_as_a_table(rows: list[list[Any]], expected: list[list[Any]]) -> None:
    assert bestpath.read(workbook(rows)).tolist() == expected


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ([[1, 2], [3, "=A1+B1"]], "formula in B2 has no stored result"),
        ([[], [1, 2], [3, "#DIV/0!"]], 'line 3: "#DIV/0!"'),
        ([[1, 2], [3, datetime.date(2024, 1, 1)]], 'line 2: "date'),
        ([[0, 1, 2], [3, 4, 5]], 'header="yes"'),
        ([], 'is empty; choose another with sheet="NAME"'),
    ],
)
def test_a_doubtful_sheet_is_refused(rows: list[list[Any]], words: str) -> None:
    with pytest.raises(ValueError, match=words):
        bestpath.read(workbook(rows))


def test_sheets_by_name_and_from_pandas() -> None:
    assert bestpath.read(workbook([[1]], [[2]])).tolist() == [[1]]
    second = bestpath.read(workbook([[1]], [[2]]), sheet="Two")
    assert (second.dtype, second.tolist()) == (np.int64, [[2]])
    with pytest.raises(ValueError, match='has "One", "Two"'):
        bestpath.read(workbook([[1]], [[2]]), sheet="Three")
    grid, file = np.random.default_rng(2).random((30, 4)).round(9), io.BytesIO()
    pd.DataFrame(grid).to_excel(file)
    np.testing.assert_array_equal(bestpath.read(io.BytesIO(file.getvalue())), grid)


def photo(mode: str, **options: Any) -> bytes:
    slopes = np.fromfunction(lambda row, col, band: 20 * band + row + 2 * col, (37, 51, 3))
    file = io.BytesIO()
    Image.fromarray(slopes.astype(np.uint8)).convert(mode).save(file, "JPEG", **options)
    return file.getvalue()


@pytest.mark.parametrize("options", [{}, {"progressive": True}, {"subsampling": 0, "quality": 98}])
@pytest.mark.parametrize("mode", ["L", "RGB", "CMYK"])
def test_a_jpeg_is_read_as_pillow_reads_it(mode: str, options: dict[str, Any]) -> None:
    content = photo(mode, **options)
    theirs = np.asarray(Image.open(io.BytesIO(content)).convert("RGB"), float)
    # The standard leaves decoders some freedom in rounding.
    np.testing.assert_allclose(bestpath.read(io.BytesIO(content)), theirs @ [0.299, 0.587, 0.114], atol=2)
    band = 1 if mode == "L" else 3
    np.testing.assert_allclose(bestpath.read(io.BytesIO(content), band=band), theirs[..., band - 1], atol=4)


def test_a_turned_photo_gets_a_warning() -> None:
    exif = Image.Exif()
    exif[0x112] = 6
    with pytest.warns(UserWarning, match="as they are stored"):
        assert bestpath.read(io.BytesIO(photo("L", exif=exif))).shape == (37, 51)


@pytest.mark.parametrize("kind", ["baseline", "progressive", "xlsx"])
def test_damage_never_panics_and_a_cut_is_noticed(kind: str) -> None:
    content = workbook([[1, 2]]).read() if kind == "xlsx" else photo("RGB", progressive=kind != "baseline")
    for length in range(4, len(content) - 4, 5):
        with pytest.raises(ValueError, match="truncated"):
            bestpath.read(io.BytesIO(content[:length]))
    rng, refused = np.random.default_rng(3), 0
    for _ in range(1000):
        damaged = np.frombuffer(content, np.uint8).copy()
        damaged[rng.integers(len(content), size=2)] = rng.integers(256, size=2)
        try:
            bestpath.read(io.BytesIO(damaged.tobytes()))
        except (ValueError, MemoryError):
            refused += 1
    assert refused > 100


def test_a_maze_comes_with_its_start_and_end() -> None:
    grid, start, end = bestpath.read_maze(io.StringIO("E#S\n ~ \n"), legend={"~": 5, " ": 2})
    assert grid.tolist() == [[1, None, 1], [2, 5, 2]]
    solution = bestpath.solve(grid, "min", start=start, end=end)
    assert (solution.total, solution.moves) == (11, "DLLU")
    assert bestpath.read_maze(io.StringIO("..\n.#\n"))[1:] == (None, None)
    assert bestpath.read(io.StringIO("S~\n"), legend="~=wall").tolist() == [[1, None]]
