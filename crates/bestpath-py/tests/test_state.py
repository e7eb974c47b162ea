"""The rules with state, through the command, rules files and Python."""

import io
import json
import logging
import pickle
import subprocess

import numpy as np
import pytest

import bestpath

GRID = np.random.default_rng(1).integers(1, 9, (6, 7))
VAULT = "a#.#E\n.#.#.\nS..A.\n"
KEY = ["--min", "--cost", "steps", "--key", "value:a", "--door", "value:A"]
DAYS = """goal = "min"
cost = "steps"
transitions = [
    { state = "night", to = "day", onto = [0] },
    { state = "night", to = "day", moves = "stay", price = 1 },
    { state = "day", to = "night" },
]
"""


@pytest.fixture
def run(command, tmp_path):
    def run(job, *flags, text=None, rules=None):
        np.save(tmp_path / "grid.npy", GRID)
        np.save(tmp_path / "tolls.npy", GRID % 3)
        (tmp_path / "grid.txt").write_text(text or "")
        (tmp_path / "rules.toml").write_text(rules or "")
        words = [
            command,
            job,
            "grid.txt" if text else "grid.npy",
            *flags,
            *["--rules", "rules.toml"] * bool(rules),
        ]
        return subprocess.run(words, cwd=tmp_path, capture_output=True, encoding="utf-8", check=False)

    return run


@pytest.mark.parametrize(
    ("flags", "text", "options"),
    [
        (
            "--heading U --end-heading -1:2 --turn-cost 3",
            "heading = 'U'\nend_heading = [-1, 2]\nturn_cost = 3",
            {"heading": "U", "end_heading": (-1, 2), "turn_cost": 3},
        ),
        ("--max-turn 45 --heading UR", "max_turn = 45\nheading = 'UR'", {"max_turn": 45, "heading": "UR"}),
        ("--run 2..3", "run = [2, 3]", {"run": (2, 3)}),
        ("--run 3..", "run = [3, inf]", {"run": (3, None)}),
        (
            "--budget 2 --spend DR=1 --spend 4=2",
            "budget = 2\nspend = { DR = 1, 4 = 2 }",
            {"budget": 2, "spend": {(1, 1): 1, np.int64(4): 2}},
        ),
        ("--budget 6 --spend tolls.npy", "budget = 6\nspend = 'tolls.npy'", {"budget": 6, "spend": GRID % 3}),
        (
            "--key 5,0 --door right --key 0,3 --door value:8",
            "keys = [[[5, 0], 'right'], [[0, 3], 'value:8']]",
            {"keys": [((5, 0), "right"), ((0, 3), GRID == 8)]},
        ),
        ("--visit 5,0 --visit 0,6", "visit = [[5, 0], [0, 6]]", {"visit": np.array([[5, 0], [0, 6]])}),
    ],
)
def test_a_rule_means_the_same_everywhere(run, flags, text, options):
    expected = bestpath.solve(GRID, "min", "8", **options)
    assert expected.total != bestpath.solve(GRID, "min", "8").total
    by_flags = run("solve", "--min", "--moves", "8", "--format", "json", *flags.split())
    by_file = run("solve", "--format", "json", rules=f"goal = 'min'\nmoves = 8\n{text}")
    for result in (json.loads(by_flags.stdout), json.loads(by_file.stdout)):
        assert (result["total"], result.get("spent")) == (expected.total, expected.spent)
    forward, backward = (bestpath.field(GRID, "min", "8", **end, **options) for end in ({}, {"end": (5, 6)}))
    assert pickle.loads(pickle.dumps(forward)).path((5, 6)).total == pytest.approx(expected.total)
    assert backward.path((0, 0)).total == pytest.approx(expected.total)


def test_a_maze_needs_no_legend_for_the_letters_that_are_named(run, tmp_path):
    assert run("solve", *KEY, "--format", "total", text=VAULT).stdout == "10\n"
    (tmp_path / "path.txt").write_text("RRRRUU")
    assert "step 3 enters door A without its key" in run("score", "path.txt", *KEY, text=VAULT).stdout
    # A digit keeps its value, and the dots, whose value is 1 too, are not that character.
    assert run("solve", "--min", "--end", "value:1", "--format", "moves", text="S..1.E\n").stdout == "RRR\n"
    assert run("solve", "--min", "--visit", "value:E", "--format", "moves", text="ES..\n").stdout == "LRRR\n"
    assert "no open cell is value:b" in run("solve", *KEY, "--visit", "value:b", text=VAULT).stderr
    assert "in a maze a character" in run("solve", "--min", "--visit", "value:b").stderr


def test_named_letters_never_become_walls_unnoticed(run):
    maze, flags = "0a0A0\n01110\n00000\n", [*KEY, "--end", "top-right", "--format", "total"]
    assert "--legend 1=wall" in run("solve", *flags, "--wall", "1", text=maze).stderr
    done = run("solve", *flags, "--legend", "1=wall", "--visit", "value:a", text=maze)
    assert (done.stdout, done.stderr) == ("4\n", "")


def test_what_is_seldom_meant_gets_a_note(run):
    assert "place to visit 1 is on a wall" in run("solve", *KEY, "--visit", "0,1", text=VAULT).stderr
    assert "no open cell is value:77" in run("solve", "--min", "--start", "value:77").stderr
    typo = "goal = 'min'\ntransitions = [{ state = 'a', to = 'bb', spend = 1 }, { state = 'b' }]"
    notes = run("solve", rules=typo).stderr
    assert 'no transition leads to the state "b"' in notes
    assert "there is no budget" in notes


def test_a_deadline_is_not_rounded():
    with pytest.raises(ValueError, match="deadline at 0,1"):
        bestpath.solve(np.array([[0, 2**53]]), "min", deadline=np.array([[5, 2**53 + 1]]))


def test_broken_walls_are_listed_and_have_the_value_1(run):
    flags = ["--min", "--breaks", "1", "--format"]
    result = json.loads(run("solve", *flags, "json", text="S#E\n").stdout)
    assert (result["total"], result["broken"]) == (3, [[0, 1]])
    assert run("solve", *flags, "csv", text="S#E\n").stdout.splitlines()[2] == "0,1,1"
    found = pickle.loads(pickle.dumps(bestpath.solve([[1, np.nan, 1]], "min", breaks=2)))
    assert (found.broken.tolist(), found.spent, found.states) == ([[0, 1]], None, None)


def test_a_stay_is_printed_and_read_back(run, tmp_path):
    assert run("solve", "--format", "moves", text="0 7 0\n", rules=DAYS).stdout == "stay R R\n"
    result = json.loads(run("solve", "--format", "json", text="0 7 0\n", rules=DAYS).stdout)
    assert (result["path"][:2], result["states"]) == ([[0, 0], [0, 0]], ["night", "day", "night", "day"])
    (tmp_path / "path.txt").write_text("stay RR")
    assert "valid and optimal" in run("score", "path.txt", text="0 7 0\n", rules=DAYS).stdout


def test_python_takes_a_state_machine():
    machine = [
        {"state": "dry", "onto": [1]},
        {"state": "dry", "to": "wet", "onto": 0, "price": 5, "moves": ["R", (1, 0)]},
        {"state": "wet"},
    ]
    found = bestpath.solve([[1, 0], [1, 1]], "min", transitions=machine, end_states=["wet"], count=True)
    assert (found.total, found.states, found.count) == (7, ["dry", "wet", "wet"], 1)


def test_pictures_mark_keys_doors_broken_walls_and_second_visits(run, tmp_path):
    shown = run("solve", *KEY, "--show", "--draw", "vault.svg", text=VAULT).stdout
    assert all(mark in shown for mark in ["1k", "1d", "1*", "(k key, d door, * visited again)"])
    assert all(
        f">{name}<" in (tmp_path / "vault.svg").read_text() for name in ["key", "door", "visited again"]
    )
    picture = io.StringIO()
    bestpath.solve([[1, np.nan, 1, 2]], "min", breaks=1, keys=[((0, 2), "value:2")]).draw(picture)
    assert all(f">{name}<" in picture.getvalue() for name in ["key", "door", "broken wall"])


def test_a_limit_that_bars_the_smallest_turn_gets_a_note(run, caplog):
    assert "which are 90 degrees apart" in run("solve", "--min", "--max-turn", "45").stderr
    assert not run("solve", "--min", "--max-turn", "45", "--moves", "8").stderr
    with caplog.at_level(logging.INFO, "bestpath"):
        bestpath.solve([[1, 1]], "min", max_turn=45)
    assert "max_turn" in caplog.text


@pytest.mark.parametrize(
    ("flags", "rules", "words"),
    [
        ("--min --key 0,1", None, ["--key", "--door", "in pairs"]),
        ("--min --run 5..2", None, ["--run", "lower limit first"]),
        ("--min --spend 3=1", None, ["--spend", "needs --budget"]),
        ("--min --budget 1 --spend 3=0.5", None, ["--spend", "whole number"]),
        ("--min --breaks 1 --no-corner-cutting", None, ["--breaks", "corner cutting"]),
        ("--min --visit 9,9", None, ["place to visit 9,9 is off the grid"]),
        ("--min --heading 4", None, ["--heading", "not one move"]),
        ("--min --max-turn 90 --cost bottleneck", None, ["--max-turn", "no sum"]),
        ("--max --visit 1,1", None, ["--visit", "a detour could pay", "lower the values"]),
        ("", DAYS + "end_states = ['dusk']", ["line 8, end_states", '"dusk"', '"day", "night"']),
        (
            "",
            "goal = 'min'\ntransitions = [{ state = 'a', otno = [1] }]",
            ["transition 1", "did you mean onto?"],
        ),
        ("--count", "goal = 'min'\ntransitions = [{ state = 'a' }, { state = 'a', on = [1] }]", ["1 and 2"]),
    ],
)
def test_a_mistake_is_named_with_its_way_out(run, flags, rules, words):
    done = run("solve", *flags.split(), rules=rules)
    assert done.returncode == 2
    assert all(word in done.stderr for word in words), done.stderr


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"run": (5, 2)}, ValueError, "run: the shortest"),
        ({"run": 3}, TypeError, "run must be two"),
        ({"keys": [(0, 1), (2, 3)]}, TypeError, "pairs"),
        ({"budget": 1.5}, TypeError, "budget"),
        ({"budget": 3, "spend": -GRID}, ValueError, "amount to spend at 0,0"),
        ({"budget": 3, "spend": GRID.T}, ValueError, "amounts to spend are 7 x 6"),
        ({"visit": ["value:a"]}, ValueError, "legend of read_maze"),
        ({"transitions": [{"to": "a"}]}, ValueError, "state is missing"),
    ],
)
def test_python_names_a_mistake(options, error, words):
    with pytest.raises(error, match=words):
        bestpath.solve(GRID, "min", **options)


def test_the_result_of_nonzero_is_not_taken_for_places_to_visit():
    with pytest.raises(TypeError, match="argwhere"):
        bestpath.solve(np.ones((3, 3)), "min", visit=np.nonzero([[0, 1, 0], [0, 0, 1], [0, 0, 0]]))
