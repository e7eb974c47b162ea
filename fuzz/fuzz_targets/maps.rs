//! What the two targets for maps share.

use std::path::PathBuf;
use std::sync::LazyLock;

use bestpath::Walk;
use bestpath_io::Error;
use bestpath_io::read::Raster;
use bestpath_io::rules::RuleSpec;
use bestpath_map::{Classes, Diagnostics, Effect, Footprint, JobOptions, Map, Overlay, PlaceInput, Settings};
use tempfile::TempDir;

/// Writes a temporary file, or removes it if `bytes` is empty.
pub fn file(name: &str, bytes: &[u8]) -> PathBuf {
    static FOLDER: LazyLock<TempDir> = LazyLock::new(|| TempDir::new().unwrap());
    let path = FOLDER.path().join(name);
    let _ = if bytes.is_empty() { std::fs::remove_file(&path) } else { std::fs::write(&path, bytes) };
    path
}

/// Splits one input into the contents of several files, at each `@@@`.
pub fn parts<const N: usize>(data: &[u8]) -> [&[u8]; N] {
    let mut rest = data;
    [(); N].map(|()| {
        let end = rest.windows(3).position(|three| three == b"@@@").unwrap_or(rest.len());
        let part = &rest[..end];
        rest = rest.get(end + 3..).unwrap_or_default();
        part
    })
}

/// Finds and writes the routes between some places. Each bit of `flags` is a setting.
pub fn find_routes(
    raster: Raster,
    flags: u8,
    classes: Option<Classes>,
    place: PlaceInput,
) -> Result<(), Error> {
    let (flag, diagnostics) = (|bit: u8| flags >> bit & 1 == 1, &mut Diagnostics::default());
    let file = if let PlaceInput::File(file) = &place { Some(file.clone()) } else { None };
    let again = || file.clone().map(PlaceInput::File);
    let settings = Settings {
        rules: RuleSpec { moves: flag(0).then(|| "16".parse().unwrap()), ..RuleSpec::default() },
        classes,
        walk: flag(1).then_some(Walk::Tobler),
        skip_invalid: flag(6),
        overlays: Vec::from_iter(again().filter(|_| flag(7)).map(|place| Overlay {
            name: "overlay".into(),
            places: vec![place],
            effect: Effect::Times(2.0),
            buffer: 3000.0,
        })),
        lonlat: flag(2),
        snap: flag(3).then_some(f64::INFINITY),
        ..Settings::default()
    };
    let map = Map::new(Some(raster.clone()), flag(1).then_some(raster), settings, diagnostics)?;
    let sites = map.sites("site", vec![place], None, diagnostics)?;
    for Footprint { runs, lines, polygons } in sites.iter().map(|site| &site.footprint) {
        assert!(runs.len() + lines.len() + polygons.len() > 0);
    }
    let job = JobOptions { threads: 1, cancel: None, progress: &|_| () };
    let matrix = map.matrix(&sites[..sites.len().min(3)], true, job)?;
    matrix.write(&mut std::io::sink())?;
    matrix.routes.iter().try_for_each(|route| map.report(Some(route)).map(drop))?;
    map.score(map.read_line(Vec::from_iter(again()), diagnostics)?, job)?;
    map.network(&sites, false, job).map(drop)
}

/// Bad input may be refused, but never with an internal error.
pub fn assert_no_internal_error(result: Result<(), Error>) {
    assert!(!matches!(result, Err(Error::Grid(bestpath::Error::Internal(_)))), "{result:?}");
}
