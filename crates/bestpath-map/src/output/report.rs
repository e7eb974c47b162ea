//! The JSON that the map commands print.

use bestpath_io::Error;
use serde_json::{Value, json};

use crate::{Map, Network, Route, Score, Site};

fn status(route: Option<&Route>) -> &'static str {
    route.map_or("no-path", |route| if route.is_optimal { "optimal" } else { "bounded" })
}

/// Adds the members of one object to another.
fn joined(mut object: Value, more: Value) -> Value {
    if let (Value::Object(own), Value::Object(more)) = (&mut object, more) {
        own.extend(more);
    }
    object
}

impl Map {
    /// What a route's feature says about it.
    pub fn properties(&self, route: &Route) -> Result<Value, Error> {
        let mut properties =
            json!({"total": route.total, "length": route.length, "from": route.from, "to": route.to});
        if self.has_elevation() {
            properties = joined(properties, json!(self.climbing(route)?));
        }
        let extras = [
            route.line.as_ref().map(|line| json!({"line_total": line.total})),
            self.or_nearest().then(|| json!({"reached": route.reached})),
            (!route.is_optimal).then(|| json!({"status": status(Some(route))})),
        ];
        Ok(extras.into_iter().flatten().fold(properties, joined))
    }

    /// A route, or the lack of one.
    pub fn report(&self, route: Option<&Route>) -> Result<Value, Error> {
        let empty = json!({"status": status(route), "total": null, "length": null, "from": null, "to": null, "coordinates": null});
        let Some(route) = route else { return Ok(empty) };
        let parts = [
            self.properties(route)?,
            json!({"coordinates": self.coordinates(route)?, "profile": self.profile(route)?}),
            if route.visits.is_empty() { json!({}) } else { json!({"visits": route.visits}) },
        ];
        Ok(parts.into_iter().fold(empty, joined))
    }

    fn reports(&self, routes: &[&Route]) -> Result<Vec<Value>, Error> {
        routes.iter().map(|route| self.report(Some(route))).collect()
    }

    /// A route to each of the `ends`.
    pub fn report_each(&self, found: &[Option<Route>], ends: &[Site]) -> Result<Value, Error> {
        let report = |(route, end): (&Option<Route>, &Site)| {
            Ok(joined(self.report(route.as_ref())?, json!({"to": end.name})))
        };
        let routes: Vec<_> = found.iter().zip(ends).map(report).collect::<Result<_, Error>>()?;
        Ok(json!({"status": status(found.iter().flatten().next()), "routes": routes}))
    }

    pub fn report_alternatives(&self, routes: &[&Route]) -> Result<Value, Error> {
        Ok(joined(self.report(routes.first().copied())?, json!({"alternatives": self.reports(routes)?})))
    }

    pub fn report_network(&self, Network { routes, groups }: &Network) -> Result<Value, Error> {
        let total = routes.iter().map(|route| route.total).reduce(|a, b| a + b);
        Ok(
            json!({"status": status(routes.first()), "total": total, "groups": groups, "routes": self.reports(&Vec::from_iter(routes))?}),
        )
    }

    pub fn report_score(&self, Score { total, length, climbing, best, .. }: &Score) -> Result<Value, Error> {
        let own = json!({"valid": total.is_ok(), "fault": total.as_ref().err(), "total": total.as_ref().ok(), "length": length});
        let own = if self.has_elevation() { joined(own, json!(climbing)) } else { own };
        let best_route = best.as_ref().map(|best| self.report(Some(best))).transpose()?;
        Ok(joined(own, json!({"best": best.as_ref().map(|best| best.total), "best_route": best_route})))
    }
}
