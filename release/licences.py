"""Prints the licences of all the other people's work that is built into one of our packages.

Usage: licences.py CRATE TARGET, as in `licences.py bestpath-cli x86_64-pc-windows-gnu`.
"""

import json
import re
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[1]
LICENCE_FILE = re.compile(r"licen[cs]e|copying|copyright|notice", re.IGNORECASE)
MINGW_LICENCE = Path("/usr/share/doc/mingw-w64-common/copyright")
RULE = "=" * 100


class Work(NamedTuple):
    name: str
    terms: str
    files: list[Path]


def output_of(*words: str) -> str:
    return subprocess.check_output(words, cwd=ROOT, encoding="utf-8")


def licence_files(folder: Path) -> list[Path]:
    return sorted(
        file for file in folder.rglob("*") if file.is_file() and is_licence(file.relative_to(folder))
    )


def is_licence(file: Path) -> bool:
    return file.suffix != ".rs" and any(LICENCE_FILE.search(part) for part in file.parts)


def standard_texts(terms: str) -> list[Path]:
    """The texts of the licences that an SPDX expression names, from among those that come with Rust."""
    folder = Path(output_of("rustc", "--print", "sysroot").strip(), "share/doc/rust/licenses")
    return [file for name in re.findall(r"[\w.-]+", terms) if (file := folder / f"{name}.txt").is_file()]


def crates(root: str, target: str) -> Iterator[Work]:
    """The crates that are linked into `root`. Those that only run during the build are left out."""
    options = ["--locked", "--package", root, "--target", target, "--edges", "normal,no-proc-macro"]
    tree = output_of("cargo", "tree", *options, "--prefix", "none", "--format", "{p}")
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()}
    for crate in json.loads(output_of("cargo", "metadata", "--locked", "--format-version", "1"))["packages"]:
        if crate["source"] and (crate["name"], f"v{crate['version']}") in linked:
            terms = crate["license"] or "see its text"
            # Some crates name their licence, but do not include its text.
            files = licence_files(Path(crate["manifest_path"]).parent) or standard_texts(terms)
            if crate["name"] == "epaint_default_fonts":
                # Of its typefaces, only Hack is built in.
                terms, files = "the Hack typeface", [ROOT / "LICENSE-FONT"]
            authors = ", ".join(author.split(" <")[0] for author in crate["authors"]) or "its authors"
            yield Work(f"{crate['name']} {crate['version']}", f"{terms}, by {authors}", files)


def npm_packages() -> Iterator[Work]:
    """The packages that are bundled into the page."""
    lock = json.loads((ROOT / "web/package-lock.json").read_text(encoding="utf-8"))
    for folder, package in lock["packages"].items():
        # TypeScript is an optional peer of a bundled package, but is not bundled itself.
        if folder and not any(package.get(kind) for kind in ("dev", "devOptional", "optional")):
            name = f"{folder.removeprefix('node_modules/')} {package['version']}"
            yield Work(name, package["license"], licence_files(ROOT / "web" / folder))


def works(crate: str, target: str) -> Iterator[Work]:
    terms = "MIT OR Apache-2.0, by the Rust Project Developers"
    yield Work("Rust's standard library", terms, standard_texts(terms))
    yield from crates(crate, target)
    if crate == "bestpath-web":
        yield from npm_packages()
    elif target.endswith("windows-gnu"):
        yield Work("the MinGW-w64 runtime", "see its text", [MINGW_LICENCE])
    elif target.endswith("linux-gnu"):
        terms = "Apache-2.0 WITH LLVM-exception"
        yield Work("LLVM's libunwind, which Zig links", terms, standard_texts(terms))


def main() -> None:
    crate, target = sys.argv[1:]
    lines = ["bestpath includes the following works. Their licences follow this list.", ""]
    # Many works share a text, which is printed once.
    users: dict[str, list[str]] = defaultdict(list)
    for work in works(crate, target):
        if not work.files:
            raise SystemExit(f"error: no licence text was found for {work.name} ({work.terms})")
        lines.append(f"{work.name}: {work.terms}")
        for file in work.files:
            users[file.read_text(encoding="utf-8", errors="replace").strip()].append(work.name)
    if crate != "bestpath-web":
        lines += ["", "The tables of coordinate systems derive from IOGP's EPSG Geodetic Parameter Dataset."]
    for text, names in users.items():
        lines += ["", RULE, *dict.fromkeys(names), RULE, "", text]
    sys.stdout.buffer.write("\n".join([*lines, ""]).encode())


if __name__ == "__main__":
    main()
