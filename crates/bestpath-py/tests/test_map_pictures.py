"""What the pictures of maps show. The tests read it back from the SVG."""

import base64
import io
import math
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np
import pytest
import shapely
from maps import UTM, Command, at, centre, costs, write
from PIL import Image
from pyproj import Geod, Transformer
from rasterio.transform import Affine

from bestpath import Map

A, B = centre((3, 4)), centre((20, 30))
BEST, SECOND, WALL = "#de2d26", "#1854c8", (74, 79, 88, 255)
HILL = np.fromfunction(lambda row, col: 200 - 3 * np.hypot(row - 12, col - 20), (24, 40))


class Picture:
    def __init__(self, svg: str) -> None:
        self.size, self.root = len(svg), ElementTree.fromstring(svg)
        self.texts = [element.text or "" for element in self.all("text")]

    def all(self, tag: str) -> list[ElementTree.Element]:
        return self.root.findall(f"{{*}}{tag}")

    def lines(self, colour: str) -> list[np.ndarray]:
        found = [line.attrib["points"] for line in self.all("polyline") if line.get("stroke") == colour]
        return [np.array([point.split(",") for point in points.split()], float) for points in found]

    def layers(self) -> list[np.ndarray]:
        """The images that fill the frame, from the lowest up."""
        images = [image for image in self.all("image") if image.get("x") == self.all("image")[0].get("x")]
        links = [image.attrib["{http://www.w3.org/1999/xlink}href"] for image in images]
        files = [io.BytesIO(base64.b64decode(link.split(",")[1])) for link in links]
        return [np.asarray(Image.open(file).convert("RGBA")) for file in files]

    def metres_per_pixel(self) -> float:
        bar = next(rect for rect in self.all("rect") if rect.get("height") == "7")
        amount, unit = next(
            text for text in self.texts[self.texts.index("N") :] if text.endswith("m")
        ).split()
        return float(amount) * {"m": 1, "km": 1000}[unit] / float(bar.attrib["width"])

    def north(self) -> np.ndarray:
        tip, notch, _ = (point.split(",") for point in self.all("polygon")[0].attrib["points"].split())
        return np.array(tip, float) - np.array(notch, float)


def drawn(result: Any, **options: Any) -> Picture:
    result.draw(file := io.StringIO(), **options)
    return Picture(file.getvalue())


def bearing(vector: np.ndarray) -> float:
    return math.degrees(math.atan2(vector[0], -vector[1]))


@pytest.mark.parametrize(
    ("crs", "transform"),
    [
        (32633, UTM),
        (32633, Affine(24, 12, 500_000, 18, -16, 5_200_000)),
        (4326, Affine(0.001, 0, 10, 0, -0.001, 62)),
        (2263, Affine(100, 0, 1e6, 0, -100, 2e5)),
        (3413, Affine(100, 0, 1e6, 0, -100, 4e5)),
        (3857, Affine(100, 0, 1e6, 0, -100, 8e6)),
    ],
)
@pytest.mark.filterwarnings("ignore:the metres of")
def test_the_scale_bar_and_the_north_arrow_are_true(crs: int, transform: Affine) -> None:
    start, end = centre((20, 4), transform), centre((3, 21), transform)
    picture = drawn(Map(np.ones((24, 40)), transform, crs).route(start, end))
    (line,) = picture.lines(BEST)
    lonlat = Transformer.from_crs(crs, 4326, always_xy=True).transform
    azimuth, _, metres = Geod(ellps="WGS84").inv(*lonlat(*start), *lonlat(*end))
    course = line[-1] - line[0]
    assert np.hypot(*course) * picture.metres_per_pixel() == pytest.approx(metres, rel=0.005)
    assert (bearing(course) - bearing(picture.north()) - azimuth + 180) % 360 == pytest.approx(180, abs=1)


@pytest.mark.parametrize("shape", [(24, 40), (1, 1), (1, 5000), (5000, 1)])
def test_a_raster_with_no_position_has_no_compass(shape: tuple[int, int]) -> None:
    picture = drawn(Map(costs(shape=shape)).route((0.5, 0.5), (shape[1] - 0.5, shape[0] - 0.5)))
    assert "N" not in picture.texts and not any(rect.get("height") == "7" for rect in picture.all("rect"))
    assert len(picture.layers()) == 1 and min(picture.layers()[0].shape[:2]) >= 100


def test_the_view_is_zoomed_to_the_result() -> None:
    ground = Map(np.ones((900, 900)), UTM, 32633)
    start = centre((400, 400))
    for result in ground.route(start, centre((450, 450))), ground.surface(start, limit=700):
        assert drawn(result).metres_per_pixel() < 3


def test_a_route_across_the_edge_of_the_world_is_one_line() -> None:
    picture = drawn(
        Map(np.ones((180, 360)), (-180, 1, 0, 90, 0, -1), 4326).route((160.5, 50.5), (-160.5, 50.5))
    )
    (line,) = picture.lines(BEST)
    assert line[-1, 0] - line[0, 0] > 500 and "180" in picture.texts
    assert any(text.startswith("at 5") and text.endswith("°N") for text in picture.texts)


def test_hillshade_is_lit_from_the_top_left() -> None:
    shade = drawn(Map(elevation=HILL, transform=UTM, crs=32633, walk="tobler").surface(A)).layers()[1]
    rows, cols = shade.shape[:2]
    lit, dark = shade[rows // 4, cols // 4], shade[3 * rows // 4, 3 * cols // 4]
    assert lit[0] == 255 and dark[0] < 50 and min(lit[3], dark[3]) > 10


def test_times_are_hours_or_minutes() -> None:
    near = Map(elevation=HILL, transform=UTM, crs=32633, walk="tobler").surface(A)
    far = Map(
        elevation=HILL, transform=(500_000, 900, 0, 5_200_000, 0, -600), crs=32633, walk="tobler"
    ).surface(A)
    assert "Time (minutes)" in drawn(near).texts and "Time (hours)" in drawn(far).texts
    banded = drawn(far, levels="2h,30min,1h")
    assert banded.texts[-4:] == ["up to 30 min", "30 min to 1 h", "1 h to 2 h", "over 2 h"]
    assert len(np.unique(banded.layers()[0].reshape(-1, 4), axis=0)) == 4


def test_classes_are_named_and_have_their_own_colours(tmp_path: Path) -> None:
    cover, road = np.tile(np.arange(40) // 10, (24, 1)), shapely.LineString([centre((9, 0)), centre((9, 39))])
    cover[:2] = 4
    (tmp_path / "costs.csv").write_text("value,cost,name\n0,2,oak\n1,2,ash\n2,3,\n3,4,<bog>\n4,wall,lake\n")
    ground = Map(cover, UTM, 32633, classes=tmp_path / "costs.csv", set=[(road, 0.5)])
    picture = drawn(ground.route(A, centre((20, 38))))
    assert picture.texts[-5:] == ["0.5", "oak, ash: 2", "class 2: 3", "<bog>: 4", "lake (wall)"]
    assert len(np.unique(picture.layers()[0][100:].reshape(-1, 4), axis=0)) == 4


def test_a_barrier_that_is_thinner_than_a_pixel_is_unbroken() -> None:
    fence = shapely.LineString([centre((0, 1203)), centre((1500, 1290))])
    ground = Map(np.ones((2400, 2400), np.uint8), UTM, 32633, barrier=fence)
    walls = (drawn(ground.route(centre((5, 5)), centre((2390, 2390)))).layers()[-1] == WALL).all(axis=2)
    assert walls[: len(walls) * 6 // 10].any(axis=1).all() and walls.mean() < 0.01


def test_a_clearance_is_tinted() -> None:
    ground = Map(costs(), UTM, 32633, barrier=shapely.Point(centre((10, 15))), clearance=70)
    assert drawn(ground.route(A, B)).texts[-2:] == ["wall", "clearance"]


def test_a_polygon_is_drawn_with_its_hole() -> None:
    ring = shapely.box(*centre((20.5, 19.5)), *centre((4.5, 35.5))) - shapely.box(
        *centre((15.5, 24.5)), *centre((9.5, 30.5))
    )
    picture = drawn(Map(costs(), UTM, 32633).route(A, {"wood": ring}))
    rings = picture.all("path")[0].attrib["d"].split("M")[1:]
    assert [len(corners.split()) for corners in rings] == [4, 4] and "wood" in picture.texts


def test_alternatives_have_their_colours_and_totals() -> None:
    routes = Map(costs(), UTM, 32633).alternatives(A, B, 2, apart=100)
    picture = drawn(routes)
    assert picture.lines(BEST) and picture.lines(SECOND)
    for name, route in zip(["best", "route 2"], routes, strict=True):
        assert route and any(text.startswith(f"{name}: cost {route.total:.0f}") for text in picture.texts)


def test_a_straightened_route_is_straight() -> None:
    (line,) = drawn(Map(np.ones((24, 40)), UTM, 32633, straighten=True).route(A, B)).lines(BEST)
    assert len(line) == 2


def test_a_scored_line_is_drawn_beside_the_best() -> None:
    score = Map(costs(), UTM, 32633).score([A, centre((2, 35)), B])
    picture = drawn(score)
    assert [len(line) for line in picture.lines(SECOND)] == [3] and picture.lines(BEST)
    assert f"existing: cost {score.total:.0f}" in picture.texts


def test_many_sites_make_a_small_picture() -> None:
    random, ground = np.random.default_rng(0), Map(np.ones((700, 700)))
    for sites in random.random((700, 700)) < 0.3, list(map(tuple, random.uniform(0, 700, (5000, 2)))):
        assert drawn(ground.surface(sites)).size < 1.5e6


def test_a_title_stays_text() -> None:
    ground, title = Map(costs(), UTM, 32633), "<b>Süd & Nord</b>"
    results = [ground.route(A, B), ground.surface(A), ground.corridor(A, B), ground.matrix([A, B])]
    for result in [*results, ground.network([A, B]), ground.score([A, B])]:
        assert drawn(result, title=title + "\0").texts[0] == title
    assert float(drawn(results[0], title="long " * 9999).root.attrib["width"]) < 1200
    with pytest.raises(TypeError, match="title must be a str"):
        drawn(results[0], title=1)


def test_a_profile_follows_the_ground_under_a_straight_line() -> None:
    ground = Map(elevation=HILL, transform=UTM, crs=32633, max_grade=99, straighten=True)
    route = ground.route(centre((12, 0)), centre((12, 39)))
    route.draw_profile(file := io.StringIO())
    picture = Picture(file.getvalue())
    (line,) = picture.lines(BEST)
    assert len(route.coordinates) == 2 and line[:, 1].argmin() == 20
    assert "ascent 60 m, descent 57 m" in picture.texts[0]
    with pytest.raises(ValueError, match="a profile needs"):
        Map(costs(), UTM).route(A, B).draw_profile(file)


def test_the_command_draws_a_profile_and_bands(run: Command, tmp_path: Path) -> None:
    write(tmp_path / "dem.tif", HILL)
    ends, hike = f"--from {at((3, 4))} --to {at((20, 30))}", "--elevation dem.tif --walk tobler"
    run(f"route {hike} {ends} --profile a.svg --title Hike")
    assert Picture((tmp_path / "a.svg").read_text("utf-8")).texts[0] == "Hike"
    run(f"surface {hike} --from {at((3, 4))} --levels 5min --draw b.svg --title Near")
    assert {"Near", "up to 5 min"} <= set(Picture((tmp_path / "b.svg").read_text("utf-8")).texts)
    assert "a profile needs --elevation" in run.error(f"route missing.tif {ends} --profile c.png")
    assert "two outputs" in run.error(f"route {hike} {ends} --profile c.png --draw c.png")
    assert "--draw" in run.error(f"route {hike} {ends} --title Hike")


def test_alternatives_that_tie_are_drawn_as_alternatives():
    routes = Map(np.ones((24, 40)), UTM, 32633, moves=4).alternatives(A, B, 2, apart=100)
    assert routes[0].total == pytest.approx(routes[1].total)
    assert drawn(routes).lines(SECOND)
