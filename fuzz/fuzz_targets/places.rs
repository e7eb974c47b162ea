//! Places as GeoJSON, GPX, CSV or a Shapefile with its side files, and tables of classes and of slopes. Two bytes pick the options.
#![no_main]

mod maps;

use std::sync::LazyLock;

use bestpath_io::read::{ReadOptions, System, read_bytes};
use bestpath_map::{Amount, Classes, PlaceInput, read_slope_table, system_named};
use maps::{assert_no_internal_error, file, find_routes, parts};

/// The corner, the size of a cell, and the system: around examples/valley, and the whole earth.
const MAPS: [(&str, &str, &str, &str); 3] = [
    ("495000", "5190000", "2500", "EPSG:32633"),
    ("14.95", "46.9", "0.03", "EPSG:4326"),
    ("-180", "-90", "60", "EPSG:4326"),
];
/// The EPSG codes are dropped, because looking one up takes far longer than the rest of a run.
static SYSTEMS: LazyLock<[System; 3]> =
    LazyLock::new(|| MAPS.map(|(.., name)| System { epsg: None, ..system_named(name).unwrap() }));

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((&[kind, flags], data)) = data.split_first_chunk() else { return };
    let pick = usize::from(flags >> 4) % MAPS.len();
    let (x, y, size, _) = MAPS[pick];
    let head = format!("ncols 6\nnrows 3\nxllcorner {x}\nyllcorner {y}\ncellsize {size}\nNODATA_value 0\n");
    let text = head + "1 2 3 0 1 1\n1 0 2 2 0 1\n3 1 1 2 1 1\n";
    let mut raster = read_bytes(text.as_bytes(), &ReadOptions::default()).unwrap();
    raster.about.system = Some(SYSTEMS[pick].clone());
    let (place, classes) = match kind % 5 {
        0 => (PlaceInput::File(file("places.geojson", data)), None),
        1 => (PlaceInput::File(file("places.csv", data)), None),
        4 => (PlaceInput::File(file("places.gpx", data)), None),
        2 => {
            let names = ["a.shp", "a.shx", "a.dbf", "a.cpg", "a.prj"];
            let files =
                Vec::from_iter(names.iter().zip(parts::<5>(data)).map(|(name, bytes)| file(name, bytes)));
            (PlaceInput::File(files[0].clone()), None)
        }
        _ => {
            let [point, table] = parts(data).map(String::from_utf8_lossy);
            let _ = (read_slope_table(&file("slopes.csv", table.as_bytes())), point.parse::<Amount>());
            // Any other text would name a file.
            let Ok(point @ PlaceInput::Point(_)) = PlaceInput::parse(&point) else { return };
            (point, Classes::parse(&table).ok())
        }
    };
    assert_no_internal_error(find_routes(raster, flags, classes, place));
});
