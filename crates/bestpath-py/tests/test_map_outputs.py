"""A job's files appear together, and its picture has north up and a modest size."""

import io
import os
import signal
import subprocess
import sys

import numpy as np
import pytest
from maps import at, costs, write
from PIL import Image

from bestpath import Map

A, B = at((3, 4)), at((20, 30))
# Each command, with the files that take turns at failing.
JOBS = [
    (
        f"surface cost.tif --from {A} --nearest b.asc --direction c.tif -o a.npy --draw d.svg",
        ["a.npy", "d.svg"],
    ),
    (f"corridor cost.tif --from {A} --to {B} -o a.asc --draw d.svg", ["d.svg"]),
    (f"route cost.tif --from {A} --to {B} -o a.csv --draw d.svg", ["d.svg"]),
    (f"matrix cost.tif --sites {A} --sites {B} --routes b.csv -o a.csv --draw d.svg", ["a.csv", "d.svg"]),
]
linux = pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full and named pipes")


@linux
@pytest.mark.parametrize(("line", "name"), [(line, name) for line, names in JOBS for name in names])
def test_one_failed_file_leaves_no_other(line, name, run, tmp_path):
    write(tmp_path / "cost.tif", costs())
    (tmp_path / name).symlink_to("/dev/full")
    assert f"cannot write {name}" in run.error(line)


@linux
def test_an_interrupted_job_leaves_no_file(command, tmp_path):
    np.save(tmp_path / "cost.npy", costs(shape=(300, 300)))
    os.mkfifo(tmp_path / "pipe.npy")
    line = [command, "map", "surface", "cost.npy", "--from", "1,1", "--nearest", "a.tif", "-o", "pipe.npy"]
    with subprocess.Popen(line, cwd=tmp_path) as process, open(tmp_path / "pipe.npy", "rb") as pipe:
        # The totals are written last, and they do not fit in the pipe.
        pipe.read(1)
        process.send_signal(signal.SIGTERM)
        assert process.wait() == -signal.SIGTERM
    assert sorted(file.name for file in tmp_path.iterdir()) == ["cost.npy", "pipe.npy"]


@pytest.mark.parametrize(("down", "right"), [(-1, 1), (1, -1), (-1, -1)])
def test_north_is_drawn_up(down, right):
    def picture(grid, transform):
        file, sites = io.BytesIO(), {"A": (35, 45), "B": (305, 205), "C": (105, 215)}
        Map(grid, transform, 32633).matrix(sites).draw(file)
        return np.asarray(Image.open(file), float)

    mirrored = (400 * (right < 0), 10 * right, 0, 240 * (down > 0), 0, -10 * down)
    difference = picture(costs()[::down, ::right], mirrored) - picture(costs(), (0, 10, 0, 240, 0, -10))
    # The edges of lines may be shaded differently.
    assert (np.abs(difference) > 100).mean() < 1e-4


def test_many_routes_make_a_small_picture(tmp_path):
    sites = np.random.default_rng(0).uniform(0, 300, (100, 2))
    Map(costs(shape=(300, 300))).matrix(sites).draw(tmp_path / "a.svg")
    assert (tmp_path / "a.svg").stat().st_size < 2e6


def test_a_result_replaces_no_file_that_the_map_was_made_from(tmp_path):
    slopes, wall = tmp_path / "slopes.csv", tmp_path / "wall.csv"
    slopes.write_text("-50,2\n50,2\n")
    wall.write_text("x,y\n3.5,3.5\n")
    made = Map(elevation=np.ones((5, 5)), slope_table=slopes, barrier={"wall": wall})
    for file in slopes, wall:
        with pytest.raises(ValueError, match="is the input"):
            made.route((0.5, 0.5), (1.5, 1.5)).save(file)


def test_an_ascii_grid_does_not_take_on_the_system_of_an_older_one(run):
    write(run.folder / "utm.tif", costs())
    write(run.folder / "bare.tif", costs(), crs=None)
    run(f"surface utm.tif --from {at((1, 1))} -o out.asc")
    assert "out.prj" in run.error(f"surface bare.tif --from {at((1, 1))} -o out.asc")
