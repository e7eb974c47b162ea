"""The README, the recipes and the page on maps run as shown. The Rust runs as a doctest."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]
README = (ROOT / "README.md").read_text(encoding="utf-8")


def blocks(language: str, page: str = README) -> str:
    found = re.findall(rf"```{language}\n(.*?)```", page, re.DOTALL)
    assert found
    return "".join(found)


def run(line: str, command: str, folder: Path) -> str:
    environment = {**os.environ, "PATH": f"{Path(command).parent}:{os.environ['PATH']}"}
    return subprocess.check_output(line, shell=True, cwd=folder, env=environment, encoding="utf-8")


def replay(page: str, command: str, folder: Path, ignored: str = "") -> None:
    for example in blocks("console", page).split("$ ")[1:]:
        line, expected = example.split("\n", 1)
        assert re.sub(ignored, "", run(line, command, folder)) == re.sub(ignored, "", expected)


@pytest.mark.skipif(os.name != "posix", reason="the examples are for a Unix shell")
def test_maps(command: str, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    page = (ROOT / "docs/maps.md").read_text(encoding="utf-8")
    shutil.copytree(ROOT / "examples/valley", tmp_path, dirs_exist_ok=True)
    replay(page, command, tmp_path)
    monkeypatch.chdir(tmp_path)
    exec(blocks("python", page), {})


JOBS = (ROOT / "docs/map-jobs.md").read_text(encoding="utf-8").split("\n## ")[1:]


@pytest.mark.skipif(os.name != "posix", reason="the examples are for a Unix shell")
@pytest.mark.parametrize("job", JOBS, ids=lambda job: job.splitlines()[0])
def test_map_job(job: str, tmp_path: Path) -> None:
    shutil.copytree(ROOT / "examples/valley", tmp_path, dirs_exist_ok=True)
    # The package's own command has GDAL, whose warped heights differ a little between its versions.
    replay(job, str(Path(sys.executable).with_name("bestpath")), tmp_path, r"[\d.]+" if "GDAL" in job else "")
    for file in re.findall(
        r"(?:-o|--draw|--profile|--zones|--catchments|--density) (\S+)", blocks("console", job)
    ):
        assert (tmp_path / file).stat().st_size > 100
    assert all((ROOT / "docs" / picture).exists() for picture in re.findall(r"!\[.*\]\((.*)\)", job))


@pytest.mark.skipif(os.name != "posix", reason="the examples are for a Unix shell")
def test_commands(command: str, tmp_path: Path) -> None:
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    replay(README, command, tmp_path)
    assert (tmp_path / "route.png").read_bytes().startswith(b"\x89PNG")
    first = blocks("sh").splitlines()[0].replace("cargo run --", "bestpath")
    assert re.search(r"→.*total +2815\nstatus +optimal", run(first, command, tmp_path), re.DOTALL)


def test_python() -> None:
    names: dict[str, object] = {}
    exec(blocks("python"), names)
    assert "seam" in names


def test_the_examples_of_paths_with_state(command: str, tmp_path: Path) -> None:
    page = (ROOT / "docs/state.md").read_text(encoding="utf-8")
    line, expected = blocks("console", page).strip().removeprefix("$ ").split("\n")
    line = line.replace("| bestpath", f"| {command}")
    assert subprocess.check_output(line, shell=True, text=True) == expected + "\n"
    (tmp_path / "boat.toml").write_text(blocks("toml", page))
    words = [command, "solve", "--rules", tmp_path / "boat.toml", "--format", "total"]
    assert subprocess.check_output(words, input="1 0 0 1", text=True) == "13\n"


@pytest.mark.skipif(os.name != "posix", reason="the examples are for a Unix shell")
def test_the_examples_of_routes(command: str, tmp_path: Path) -> None:
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    replay((ROOT / "docs/routes.md").read_text(encoding="utf-8"), command, tmp_path)


@pytest.mark.skipif(os.name != "posix", reason="the examples are for a Unix shell")
def test_the_examples_of_many_queries(command: str) -> None:
    page = (ROOT / "docs/queries.md").read_text(encoding="utf-8")
    replay(page, command, ROOT)
    exec(blocks("python", page), {})


OPENING, *RECIPES = (ROOT / "docs/recipes.md").read_text(encoding="utf-8").split("\n## ")


@pytest.mark.parametrize("recipe", RECIPES, ids=lambda recipe: recipe.splitlines()[0])
def test_recipe(recipe: str, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    code = blocks("python", OPENING + recipe)
    assert "assert" in code
    exec(code, {})
    for picture in re.findall(r"!\[.*\]\((.*)\)", recipe):
        assert (tmp_path / picture).exists() and (ROOT / "docs" / picture).exists()
