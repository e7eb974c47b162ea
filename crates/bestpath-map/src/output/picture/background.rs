//! Chooses what gives a picture its colours: the totals, the classes, the costs or the heights.

use bestpath::{Grid, Walk};
use bestpath_io::Error;
use bestpath_io::draw::map::{Category, Colouring, MOST_CATEGORIES, Ramp};

use super::Subject;
use super::words::{duration, energy_unit, number};
use crate::{Amount, Class, Classes, Map};

/// The legend has room for this many of the classes that share a cost.
const MOST_NAMED: usize = 4;

pub struct Background<'a> {
    pub values: Grid<'a>,
    pub colouring: Colouring,
    pub heading: String,
    /// What an open cell with no colour is called.
    pub blank: String,
    /// The largest value that has a colour.
    pub most: f64,
}

impl<'a> Background<'a> {
    fn new(values: Grid<'a>, colouring: Colouring, heading: &str) -> Self {
        Self { values, colouring, heading: heading.into(), blank: "not reached".into(), most: f64::MAX }
    }
}

pub fn of<'a>(map: &'a Map, subject: &Subject<'a>) -> Result<Background<'a>, Error> {
    match *subject {
        Subject::Surface { totals, levels, .. } => in_bands(map, of_totals(map, totals)?, levels),
        Subject::Corridor { totals, .. } => {
            Ok(Background { blank: "outside the corridor".into(), ..of_totals(map, totals)? })
        }
        Subject::Routes(_) | Subject::Score { .. } => of_ground(map),
    }
}

fn of_totals<'a>(map: &Map, totals: &'a [f64]) -> Result<Background<'a>, Error> {
    let (values, ramp) = (Grid::new(totals, map.shape().0, map.shape().1)?, Colouring::Ramp(Ramp::Totals));
    Ok(match energy_unit(map) {
        Some(unit) => Background::new(values, ramp, &format!("Energy ({unit})")),
        None if map.has_seconds() => Background::new(values, Colouring::Times, "Time"),
        None => Background::new(values, ramp, "Total cost"),
    })
}

fn in_bands<'a>(map: &Map, plain: Background<'a>, levels: &[Amount]) -> Result<Background<'a>, Error> {
    let mut levels: Vec<f64> = map.levels(levels, None)?.into_iter().map(|(level, _)| level).collect();
    levels.sort_by(f64::total_cmp);
    levels.dedup();
    let Some(&most) = levels.last() else { return Ok(plain) };
    // A palette has no room for more bands than this, and so many look like a ramp anyway.
    if levels.len() >= u8::MAX.into() {
        return Ok(plain);
    }
    let text = if map.has_seconds() { duration } else { number };
    let band = |(index, &value): (usize, &f64)| {
        let lower = index.checked_sub(1).map_or("up".into(), |before| text(levels[before]));
        Category { value, name: format!("{lower} to {}", text(value)) }
    };
    let colouring = Colouring::Bands(levels.iter().enumerate().map(band).collect());
    Ok(Background { colouring, blank: format!("over {}", text(most)), most, ..plain })
}

fn of_ground(map: &Map) -> Result<Background<'_>, Error> {
    let costs = if map.has_costs { distinct_costs(map) } else { Some(Vec::new()) };
    if let Some(heights) =
        map.heights.as_ref().filter(|_| costs.as_ref().is_some_and(|costs| costs.len() < 2))
    {
        return Ok(Background::new(heights.grid()?, Colouring::Ramp(Ramp::Heights), "Height (m)"));
    }
    let heading = match map.settings.walk {
        Some(Walk::Langmuir(_)) => "Added seconds per metre",
        Some(_) => "Cost factor",
        None if map.has_metres() => "Cost per metre",
        None => "Cost per unit of length",
    };
    let class = |value: f64| match class_names(map, value) {
        names if names.is_empty() => Category { value, name: number(value) },
        names => Category { value, name: format!("{names}: {}", number(value)) },
    };
    let classes = costs.map(|costs| Colouring::Classes(costs.into_iter().map(class).collect()));
    Ok(Background::new(map.costs.grid()?, classes.unwrap_or(Colouring::Ramp(Ramp::Costs)), heading))
}

/// The costs of the open cells in rising order, if they are few. All the map counts, so that a class has the same colour
/// in every picture of it.
fn distinct_costs(map: &Map) -> Option<Vec<f64>> {
    let (mut costs, mut last) = (Vec::new(), f64::NAN);
    map.costs.for_each(|_, cost| {
        if cost != last && cost.is_finite() && costs.len() <= MOST_CATEGORIES && !costs.contains(&cost) {
            costs.push(cost);
        }
        last = cost;
    });
    costs.sort_by(f64::total_cmp);
    (costs.len() <= MOST_CATEGORIES).then_some(costs)
}

/// The classes that have a cost, by their names or else by their values. It is empty if there are none.
pub fn class_names(map: &Map, cost: f64) -> String {
    let classes = map.settings.classes.iter().flat_map(|Classes(classes)| classes);
    let mut names = Vec::new();
    for class @ Class { name, .. } in classes.filter(|class| class.cost == cost) {
        let name = if name.is_empty() { format!("class {}", class.values()) } else { name.clone() };
        if names.contains(&name) {
            continue;
        } else if names.len() == MOST_NAMED {
            return names.join(", ") + " and more";
        }
        names.push(name);
    }
    names.join(", ")
}
