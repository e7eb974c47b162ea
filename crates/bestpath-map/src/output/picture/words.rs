//! Captions, and amounts as a report gives them: hours and kilometres, and few digits.

use bestpath::Walk;
use bestpath_io::{Error, counted};

use super::routes::are_alternatives;
use super::{Chart, Subject};
use crate::{Map, Route};

/// A number to about four digits. A whole number keeps all of its own.
pub fn number(value: f64) -> String {
    if value != 0.0 && !(1e-3..1e9).contains(&value.abs()) {
        return format!("{value:.2e}");
    }
    let decimals = (3.0 - value.abs().log10().floor()).clamp(0.0, 6.0) as usize;
    let text = format!("{value:.decimals$}");
    if decimals > 0 { text.trim_end_matches('0').trim_end_matches('.').into() } else { text }
}

/// A time to the second.
pub fn duration(seconds: f64) -> String {
    if !(60.0..1e9).contains(&seconds) {
        return format!("{} s", number(seconds));
    }
    let whole = seconds.round() as u64;
    let parts = [(whole / 3600, "h"), (whole / 60 % 60, "min"), (whole % 60, "s")];
    let parts = parts.into_iter().filter(|&(count, _)| count > 0);
    Vec::from_iter(parts.map(|(count, unit)| format!("{count} {unit}"))).join(" ")
}

/// The unit of totals that are energy.
pub fn energy_unit(map: &Map) -> Option<&'static str> {
    match map.settings.walk {
        Some(Walk::Herzog | Walk::Minetti) => Some("J/kg"),
        Some(Walk::LloberaSluckin) => Some("kJ"),
        _ => None,
    }
}

pub fn total(map: &Map, total: f64) -> String {
    match energy_unit(map) {
        Some(unit) => format!("{} {unit}", number(total)),
        None if !map.has_seconds() => format!("cost {}", number(total)),
        None if total < 120.0 => duration(total),
        None => duration((total / 60.0).round() * 60.0),
    }
}

pub fn length(map: &Map, length: f64) -> String {
    match map.has_metres() {
        true if length >= 1000.0 => format!("{} km", number((length / 10.0).round() / 100.0)),
        true if length >= 100.0 => format!("{length:.0} m"),
        true => format!("{} m", number(length)),
        false => format!("length {}", number(length)),
    }
}

/// The total of the line that is drawn, which may be a straightened one.
pub fn drawn_total(route: &Route) -> f64 {
    route.line.as_ref().map_or(route.total, |line| line.total)
}

/// A route's total and length, and how it climbs.
pub fn route(map: &Map, route: &Route) -> Result<String, Error> {
    let (climbing, mut text) = (map.climbing(route)?, length(map, route.length));
    // Under a grade limit alone, the total is just the length.
    if map.has_costs || map.settings.walk.is_some() || map.settings.rules.turn_cost.is_some() {
        text = format!("{}, {text}", total(map, drawn_total(route)));
    }
    if let Some((ascent, descent)) = climbing.ascent.zip(climbing.descent) {
        text += &format!(", ascent {ascent:.0} m, descent {descent:.0} m");
    }
    Ok(text)
}

pub fn caption(map: &Map, chart: &Chart) -> Result<String, Error> {
    let places = counted(chart.sites.len(), "place");
    Ok(match chart.subject {
        Subject::Routes([]) => "No route".into(),
        Subject::Routes([one]) => {
            let kind = match (one.reached, one.is_optimal) {
                (false, _) => "Route that stops short of its end",
                (true, false) => "Route",
                (true, true) => "Best route",
            };
            format!("{kind}: {}", route(map, one)?)
        }
        Subject::Routes(all) if are_alternatives(all) => {
            format!("The best route and {}", counted(all.len() - 1, "alternative"))
        }
        Subject::Routes(all) => format!("{} between {places}", counted(all.len(), "route")),
        Subject::Score { best: None, .. } => "An existing line, with no route between its ends".into(),
        Subject::Score { .. } => "An existing line and the best route between its ends".into(),
        Subject::Surface { toward, .. } => {
            let what = if map.has_seconds() { "Travel time" } else { "Least cost" };
            let named = if let [site] = chart.sites { Some(site) } else { None };
            // A site that has no name of its own is named by its number.
            let named = named.filter(|site| !site.typed && site.name.parse::<f64>().is_err());
            format!(
                "{what} {} {}",
                if toward { "to" } else { "from" },
                named.map_or(&places, |site| &site.name)
            )
        }
        Subject::Corridor { best, .. } => format!("Corridor around the best route ({})", total(map, best)),
    })
}

#[cfg(test)]
mod tests {
    use super::{duration, number};

    #[test]
    fn amounts_have_few_digits() {
        assert_eq!(
            [45.0, 90.0, 1800.0, 5400.0].map(duration),
            ["45 s", "1 min 30 s", "30 min", "1 h 30 min"]
        );
        assert_eq!([0.0, 1.0 / 3.0, 100.0, 10216.85].map(number), ["0", "0.3333", "100", "10217"]);
    }
}
