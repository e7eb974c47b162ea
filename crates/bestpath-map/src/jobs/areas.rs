//! Zones and catchments, as polygons.

use bestpath::PathTree;
use bestpath_base::memory;
use bestpath_io::Error;
use serde_json::{Value, json};

use super::JobOptions;
use crate::geobox::near_longitude;
use crate::polygons::{self, Corner, Polygon};
use crate::{Amount, Map, Point, Site};

/// The whole cells that share a zone or a site.
#[derive(Debug)]
pub struct Area {
    pub properties: serde_json::Map<String, Value>,
    /// In the user's coordinates. Each has its outer ring, which runs anticlockwise, and then its holes.
    pub polygons: Vec<Vec<Vec<Point>>>,
}

impl Map {
    /// For each level in rising order, all the cells whose total is within it.
    pub fn zones(&self, totals: &[f64], levels: &[Amount], limit: Option<f64>) -> Result<Vec<Area>, Error> {
        let mut levels = self.levels(levels, limit)?;
        levels.sort_by(|a, b| a.0.total_cmp(&b.0));
        levels.dedup_by_key(|level| level.0);
        let mut zones = Vec::new();
        for (level, text) in levels {
            let within = polygons::trace(self.shape(), |index| (totals[index] <= level).then_some(0))?;
            for polygons in within.into_values() {
                zones.push(self.area(
                    [("level".into(), json!(level)), ("label".into(), json!(text))].into_iter().collect(),
                    polygons,
                )?);
            }
        }
        Ok(zones)
    }

    /// Checks the levels of zones, and gives each with its text.
    pub fn levels<'a>(&self, levels: &'a [Amount], limit: Option<f64>) -> Result<Vec<(f64, &'a str)>, Error> {
        let check = |level: &'a Amount| match self.total_of(level)? {
            total if !(0.0..f64::INFINITY).contains(&total) => {
                Err(Error::invalid(format!("the level {} must be 0 or more, and finite", level.text)))
            }
            total if limit.is_some_and(|limit| total > limit) => {
                Err(Error::invalid(format!("the level {} is past the limit; raise the limit", level.text)))
            }
            total => Ok((total, &*level.text)),
        };
        levels.iter().map(check).collect()
    }

    /// For each site that is the nearest to any cell, those cells. It has the site's name, its label and its attributes.
    pub fn catchments(&self, tree: &PathTree, sites: &[Site], job: JobOptions) -> Result<Vec<Area>, Error> {
        let nearest = self.nearest_indexes(tree, sites, job)?;
        let catchment = |(index, polygons): (usize, _)| {
            let Site { name, label, attributes, .. } = &sites[index];
            let mut properties = attributes.clone();
            for (key, value) in [
                ("name", json!(name)),
                ("site", if label.fract() == 0.0 { json!(*label as i64) } else { json!(label) }),
            ] {
                // Many formats take two names for one if they differ only in case.
                let own = properties.iter().find(|(own, _)| own.eq_ignore_ascii_case(key));
                match own.map(|(_, own)| *own == value) {
                    None => properties.insert(key.into(), value),
                    Some(false) => (2..)
                        .map(|number| format!("{key}_{number}"))
                        .find(|new| !properties.keys().any(|own| own.eq_ignore_ascii_case(new)))
                        .and_then(|new| properties.insert(new, value)),
                    Some(true) => None,
                };
            }
            self.area(properties, polygons)
        };
        polygons::trace(self.shape(), |index| usize::try_from(nearest[index]).ok())?
            .into_iter()
            .map(catchment)
            .collect()
    }

    fn area(
        &self,
        properties: serde_json::Map<String, Value>,
        polygons: Vec<Polygon>,
    ) -> Result<Area, Error> {
        let (t, middle) =
            (self.transform(), self.geobox.point((self.shape().1 as f64 / 2.0, self.shape().0 as f64 / 2.0)));
        let middle_longitude =
            self.to_user.apply(middle).map_or(0.0, |(x, _)| if x > 180.0 { x - 360.0 } else { x });
        let ring = |corners: Vec<Corner>| {
            // A straight edge curves when it is converted, so then it keeps all its corners.
            let bends = |&index: &usize| self.settings.lonlat || polygons::is_bend(&corners, index);
            let point = |index: usize| self.geobox.point((corners[index].0 as f64, corners[index].1 as f64));
            let mut points = memory::collect((0..corners.len()).filter(bends).map(point))?;
            points.extend(points.first().copied());
            if t[1] * t[5] < t[2] * t[4] {
                points.reverse();
            }
            if !self.settings.lonlat {
                return Ok(points);
            }
            // All rings must be written in the same turn of the Earth, or they would not fit together.
            let own = if self.geobox.is_degrees() { points[0].0 - middle.0 } else { 0.0 };
            let mut points = self.convert(points, &self.to_user, true)?;
            points[0].0 = near_longitude(points[0].0, middle_longitude + own);
            Ok::<_, Error>(self.as_geometry(points))
        };
        let polygons = polygons.into_iter().map(|rings| rings.into_iter().map(ring).collect());
        Ok(Area { properties, polygons: polygons.collect::<Result<_, _>>()? })
    }
}
