"""Threads, signals, forks and the examples."""

import multiprocessing
import subprocess
import sys
import textwrap
from functools import partial
from pathlib import Path

import numpy as np
import pytest

import bestpath

EXAMPLES = Path(__file__).parents[3] / "examples"


@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_a_solve_then_a_new_process_then_a_solve(method: str) -> None:
    # Large enough to be solved on several threads.
    grids = np.random.default_rng(7).integers(0, 100, (2, 800, 800), np.uint8)
    solve = partial(bestpath.solve_many, goal="min", moves="seam", threads=4)
    before = [solution.moves for solution in solve(grids)]
    with multiprocessing.get_context(method).Pool(1) as pool:
        assert [solution.moves for solution in pool.apply_async(solve, [grids]).get(120)] == before
        with pytest.raises(bestpath.NoPathError):
            pool.apply_async(bestpath.solve, ([[1, np.nan, 1]], "min")).get(120)
    assert [solution.moves for solution in solve(grids)] == before


@pytest.mark.parametrize(
    "call",
    [
        "bestpath.solve(signed, 'max', time_limit=3600)",
        "bestpath.solve(signed, 'max', '8', time_limit=3600)",
        "bestpath.solve_many([signed] * 100, 'max', time_limit=3600)",
        "bestpath.stream_total([np.broadcast_to(1, (10**10, 1000))], 'max', 'seam')",
    ],
)
def test_ctrl_c_stops_a_solve_that_would_take_an_hour(call: str) -> None:
    # The signal comes from a Python thread, which runs only if the solve has released the GIL.
    script = f"""
        import signal, threading, numpy as np, bestpath
        signal.signal(signal.SIGINT, signal.default_int_handler)
        signed = np.random.default_rng(0).integers(-100, 100, (300, 300))
        try:
            threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
            {call}
        except KeyboardInterrupt:
            print("stopped", bestpath.solve([[5]], "max").total)
    """
    assert (
        subprocess.check_output([sys.executable, "-c", textwrap.dedent(script)], text=True, timeout=120)
        == "stopped 5\n"
    )


@pytest.mark.parametrize(
    ("name", "claim", "most"),
    [
        ("seam", "pixels lost from the discs", 0),
        ("ridge", "mean error of the ridge, in Hz", 30),
        ("lake", "cells of the route in the lake", 0),
        ("vessel", "furthest from the true centreline", 3),
        ("dask_batch", "totals that differ from one machine's", 0),
    ],
)
def test_the_examples_run(tmp_path: Path, name: str, claim: str, most: int) -> None:
    printed = subprocess.check_output(
        [sys.executable, EXAMPLES / f"{name}.py"], cwd=tmp_path, text=True, timeout=300
    )
    assert int(printed.split(f"{claim}: ")[1].split()[0]) <= most
    assert (tmp_path / f"{name}.png").read_bytes().startswith(b"\x89PNG")
