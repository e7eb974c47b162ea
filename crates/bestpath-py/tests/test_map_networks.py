"""Networks, visits, zones and catchments, and sites that are invalid."""

import json
import pickle
from itertools import combinations, pairwise, permutations

import numpy as np
import pytest
import rasterio.features
import shapely
from maps import UTM, at, centre, costs, read, write
from scipy.sparse.csgraph import minimum_spanning_tree

import bestpath


def scattered(seed, count, walls=0.15):
    rng, grid = np.random.default_rng(seed), costs(seed).astype(float)
    grid[rng.random(grid.shape) < walls] = np.nan
    return grid, [centre(cell) for cell in rng.permutation(np.argwhere(grid > 0))[:count]]


@pytest.mark.parametrize("moves", [4, 8, 32])
def test_a_network_has_the_best_route_within_each_two_catchments(moves):
    grid, points = scattered(moves, 9)
    sites = dict(zip("012345678", points, strict=True))
    made = bestpath.Map(grid, UTM, 32633, moves=moves)
    totals, nearest = np.nan_to_num(made.matrix(sites).totals), made.surface(sites).nearest - 1
    tree, network = made.network(sites, tree=True), made.network(sites)
    assert len(tree) == 8 and tree.total == pytest.approx(minimum_spanning_tree(totals).sum())
    found = {(int(route.start), int(route.end)): route for route in network}
    for route in network:
        assert made.score(route).total == pytest.approx(route.total) == route.profile[-1, 2]
    # A long move may pass over a third catchment.
    for one, other in combinations(range(9), 2) if moves < 16 else ():
        within = bestpath.Map(grid, UTM, moves=moves, walls=~np.isin(nearest, [one, other]))
        [best] = within.routes(points[one], points[other])
        assert (best and pytest.approx(best.total)) == (
            found[one, other].total if (one, other) in found else None
        )
    assert pickle.loads(pickle.dumps(tree)).total == tree.total


def test_a_step_of_a_network_costs_the_mean_of_its_directions():
    made = bestpath.Map(None, UTM, 32633, elevation=[[0, 9, 12, 3]], walk="tobler")
    ends = centre((0, 0)), centre((0, 3))
    [route] = made.network(list(ends))
    assert route.total == pytest.approx((made.route(*ends).total + made.route(*ends[::-1]).total) / 2)
    assert route.profile[-1, 2] == pytest.approx(route.total)


def test_sites_that_overlap_or_are_cut_off():
    made = bestpath.Map([[1, 1, 1, np.nan, 1]], UTM)
    sites = {
        "a": [centre((0, 0)), centre((0, 1))],
        "b": centre((0, 1)),
        "c": centre((0, 2)),
        "d": centre((0, 4)),
    }
    with pytest.warns(UserWarning, match="2 groups"):
        assert [(route.end, route.total) for route in made.network(sites, tree=True)] == [("b", 0), ("c", 30)]


def test_density_and_rasters_of_routes_hold_every_cell_that_is_crossed(run):
    grid, points = scattered(1, 7)
    write(run.folder / "cost.tif", grid)
    (run.folder / "sites.csv").write_text("x,y\n" + "".join(f"{x},{y}\n" for x, y in points))
    network = run.json(
        "network cost.tif --sites sites.csv --moves 16 --straighten --density density.tif -o routes.tif"
    )
    cells = [shapely.box(*UTM @ (col, row + 1), *UTM @ (col + 1, row)) for row, col in np.ndindex(grid.shape)]
    lines = [shapely.LineString(route["coordinates"]) for route in network["routes"]]
    crossed = sum(shapely.length(shapely.intersection(cells, line)) > 1e-6 for line in lines).reshape(
        grid.shape
    )
    np.testing.assert_array_equal(read(run.folder / "density.tif"), crossed)
    np.testing.assert_array_equal(read(run.folder / "routes.tif") > 0, crossed > 0)
    assert network["total"] == pytest.approx(sum(route["total"] for route in network["routes"]))


@pytest.mark.parametrize("radius", [0, 120])
def test_sites_are_visited_in_the_best_order(radius):
    for seed in range(4):
        grid, (start, end, *points) = scattered(seed, 6, walls=0)
        made = bestpath.Map(grid, UTM, 32633, elevation=3 * costs(9), walk="tobler")
        sites = {
            str(name): shapely.Point(point).buffer(radius) if radius else point
            for name, point in enumerate(points)
        }
        route = made.route(start, end, visit=sites)
        best = min(made.route(start, end, order).total for order in permutations(sites.values()))
        assert route.optimal and route.total == pytest.approx(best)
        assert made.route(start, end, [sites[name] for name in route.visits]).total == route.total


def test_the_order_of_many_sites_is_marked_as_not_proven(run):
    write(run.folder / "cost.tif", np.ones((24, 40)))
    ring = [*((2, col) for col in range(4, 39, 4)), *((21, col) for col in range(36, 3, -4))]
    shuffled = np.random.default_rng(0).permutation(ring)
    (run.folder / "sites.csv").write_text("x,y\n" + "".join(f"{at(cell)}\n" for cell in shuffled))
    route = run.json(f"route cost.tif --from {at((2, 0))} --to {at((21, 0))} --visit sites.csv")
    length = sum(np.hypot(*np.subtract(centre(a), centre(b))) for a, b in pairwise([(2, 0), *ring, (21, 0)]))
    assert (route["status"], len(route["visits"]), route["total"]) == ("bounded", 18, pytest.approx(length))


def cells_of(feature, shape):
    polygon = shapely.geometry.shape(feature["geometry"])
    assert polygon.is_valid and all(part.exterior.is_ccw for part in polygon.geoms), shapely.is_valid_reason(
        polygon
    )
    cells = rasterio.features.rasterize([polygon], shape, transform=UTM) == 1
    assert polygon.area == 600 * cells.sum()
    return cells


@pytest.mark.parametrize("walls", [0, 0.2, 0.45])
def test_zones_and_catchments_are_valid_polygons_of_whole_cells(walls):
    for seed in range(10):
        grid, points = scattered(seed, 5, walls)
        surface = bestpath.Map(grid, UTM, 32633).surface(points)
        zones = surface.zones([900, 300, 1e9]).__geo_interface__["features"]
        assert [zone["properties"]["level"] for zone in zones] == [300, 900, 1e9]
        for zone in zones:
            np.testing.assert_array_equal(
                cells_of(zone, grid.shape), surface.totals <= zone["properties"]["level"]
            )
        catchments = surface.catchments().__geo_interface__["features"]
        assert len(catchments) == 5
        for area in catchments:
            np.testing.assert_array_equal(
                cells_of(area, grid.shape), surface.nearest == area["properties"]["site"]
            )


def test_invalid_sites_are_all_listed_and_attributes_stay_text(run):
    dem = np.zeros((24, 40))
    dem[5, 5] = np.nan
    write(run.folder / "dem.tif", dem)
    rows = [
        f"007,{at((1, 1))},=1+1",
        f"008,{at((5, 5))},sea",
        "009,,,blank",
        "010,1,2,far",
        f'011,{at((20, 30))},"서울 ""<b>"""',
    ]
    (run.folder / "clinics.csv").write_text("\n".join(["Code,x,y,Note", *rows]), encoding="utf-8")
    line = "surface --elevation dem.tif --walk tobler --to clinics.csv --name-field code"
    line += " --limit 1h30min --catchments areas.geojson"
    for listed in run.error(line), run(f"{line} --skip-invalid").stderr:
        assert all(words in listed for words in ("3 of the 5", '"008" at', "line 4", '"010" at'))
    areas = json.loads((run.folder / "areas.geojson").read_text(encoding="utf-8"))["features"]
    assert [[area["properties"][key] for key in ("Code", "Note", "name", "site")] for area in areas] == [
        ["007", "=1+1", "007", 1],
        ["011", '서울 "<b>"', "011", 5],
    ]
    assert "past the limit" in run.error(f"{line} --levels 30min,2h --zones zones.geojson")


def test_a_catchment_keeps_every_attribute_of_its_site(tmp_path):
    (tmp_path / "sites.csv").write_text("x,y,site,site_2\n1.5,1.5,north,old\n")
    (feature,) = (
        bestpath.Map(np.ones((3, 3)))
        .surface(tmp_path / "sites.csv")
        .catchments()
        .__geo_interface__["features"]
    )
    assert [feature["properties"][key] for key in ("site", "site_2", "site_3")] == ["north", "old", 1]
