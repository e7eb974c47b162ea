//! The waypoints, routes and tracks of a GPX file.

use bestpath_io::Error;
use geo_types::Geometry;

use super::{DeclaredCrs, Feature, VectorLayer};
use crate::crs::Crs;

pub fn read(text: &str) -> Result<VectorLayer, Error> {
    let file = gpx::read(text.as_bytes())
        .map_err(|cause| Error::invalid(format!("this is not valid GPX: {cause}")))?;
    let feature = |name: &Option<String>, geometry: Geometry| {
        Feature::new(name.iter().map(|name| ("name".into(), name.clone().into())).collect(), Some(geometry))
    };
    let points = file.waypoints.iter().map(|point| feature(&point.name, point.point().into()));
    let routes = file.routes.iter().map(|route| feature(&route.name, route.linestring().into()));
    let tracks = file.tracks.iter().map(|track| feature(&track.name, track.multilinestring().into()));
    Ok(VectorLayer {
        features: points.chain(routes).chain(tracks).collect(),
        declared: DeclaredCrs::System(Crs::lonlat().into()),
    })
}
