"""The manual's examples run as shown, and its links lead somewhere. The README's Rust runs as a doctest.

With BESTPATH_REDRAW=1, the pictures that the examples draw replace those in docs/pictures.
"""

import doctest
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]
PAGES = sorted([*ROOT.glob("README*.md"), *ROOT.glob("docs/**/*.md")])
GUIDES = [page for page in PAGES if page.parent.name == "guides"]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.DOTALL | re.MULTILINE)
RUNNABLE = {"console", "pycon", "python"}

unix_only = pytest.mark.skipif(os.name != "posix", reason="some examples are for a Unix shell")


def name(page):
    return page.relative_to(ROOT).as_posix()


def blocks(page):
    return BLOCK.findall(page.read_text(encoding="utf-8"))


def prose(page):
    return BLOCK.sub("", page.read_text(encoding="utf-8"))


def links(page):
    return re.findall(r"\]\((?!https?:)([^)]+)\)", re.sub("`[^`\n]*`", "", prose(page)))


def run(line, command):
    environment = {**os.environ, "PATH": f"{Path(command).parent}:{os.environ['PATH']}"}
    done = subprocess.run(
        line, shell=True, env=environment, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8"
    )
    assert done.returncode in ((0, 1) if " judge " in line else (0,)), f"{line}\n{done.stderr}"
    return done.stdout


def replay(example, command):
    line, expected = example.split("\n", 1)
    if line.startswith("cd "):
        os.chdir(line.removeprefix("cd "))
    elif " judge " in line:
        # A busy machine leaves the judge less time for shrinking and hints, so only the verdicts must agree.
        verdicts = re.compile(r"^(?:\S+\.py +)?(?:accepted|wrong answer|오답:|정답:(?= ))", re.MULTILINE)
        assert verdicts.findall(run(line, command)) == verdicts.findall(expected) != []
    elif ".gpkg" in line:
        # The package's own command has GDAL, whose warped heights differ a little between its versions.
        printed = run(line, Path(sys.executable).with_name("bestpath"))
        assert re.sub(r"[\d.]+", "", printed) == re.sub(r"[\d.]+", "", expected)
    else:
        printed = run(line, command)
        assert doctest.OutputChecker().check_output(expected, printed, doctest.ELLIPSIS), f"{line}\n{printed}"
    for file in re.findall(r" (?:-o|--draw|--profile|--zones|--catchments|--density) (\S+)", line):
        assert Path(file).stat().st_size > 100


@unix_only
@pytest.mark.parametrize("page", [page for page in PAGES if RUNNABLE & dict(blocks(page)).keys()], ids=name)
def test_examples(page, command, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    names = {}
    for language, text in blocks(page):
        if language == "console":
            for example in re.split(r"^\$ ", text, flags=re.MULTILINE)[1:]:
                replay(example, command)
        elif language == "pycon":
            session = doctest.DocTestParser().get_doctest(text, names, name(page), None, 0)
            assert doctest.DocTestRunner().run(session, clear_globs=False).failed == 0
            names = session.globs
        elif language == "python":
            exec(text, names)

    for shown in (
        page.parent / link for link in links(page) if "pictures/" in link and "page.png" not in link
    ):
        drawn = Path(shown.name)
        if os.environ.get("BESTPATH_REDRAW"):
            shutil.copy(drawn, shown)
        # The bytes of a PNG depend on the processor.
        assert drawn.exists() and (drawn.suffix == ".png" or drawn.read_bytes() == shown.read_bytes()), shown


@pytest.mark.parametrize("page", GUIDES, ids=name)
def test_a_guide_shows_only_what_is_run_or_is_an_example_file(page):
    for language, text in blocks(page):
        files = ROOT.glob(f"examples/**/*.{language}")
        assert language in RUNNABLE or text in (file.read_text(encoding="utf-8") for file in files)


@unix_only
@pytest.mark.parametrize("page", sorted(ROOT.glob("README*.md")), ids=name)
def test_the_first_command(page, command, monkeypatch):
    monkeypatch.chdir(ROOT)
    line = next(text for _, text in blocks(page) if text.startswith("cargo run"))
    printed = run(line.replace("cargo run --", "bestpath"), command)
    assert re.search(r"→.*total +2815\nstatus +optimal", printed, re.DOTALL)


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_links(page):
    for link in links(page):
        file, _, anchor = link.partition("#")
        target = page.parent / file if file else page
        assert target.exists(), link
        if anchor:
            headings = re.findall(r"^#+ (.*)", prose(target), re.MULTILINE)
            assert anchor in (re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings), (
                link
            )
