//! The flags that lay features over a map's costs.

use anyhow::{Result, ensure};
use bestpath_io::Error;
use bestpath_map::{Effect, Overlay, PlaceInput};
use clap::{ArgMatches, Command, FromArgMatches};

use super::options::place;

#[derive(clap::Args)]
struct Flags {
    /// Make walls of a file's features, or of a raster's cells other than 0; repeatable
    #[arg(long, value_name = "FILE", value_parser = place)]
    barrier: Vec<String>,
    /// Replace the cost under a file's features; repeatable, in order with --times
    #[arg(long, value_name = "FILE=COST", value_parser = with_number)]
    set: Vec<(String, f64)>,
    /// Multiply the cost under a file's features
    #[arg(long, value_name = "FILE=FACTOR", value_parser = with_number)]
    times: Vec<(String, f64)>,
    /// Widen the features of one of those files
    #[arg(long, value_name = "FILE=METRES", value_parser = with_number)]
    buffer: Vec<(String, f64)>,
}

fn with_number(text: &str) -> Result<(String, f64), Error> {
    let number =
        |text: &str| if text.eq_ignore_ascii_case("wall") { Some(f64::INFINITY) } else { text.parse().ok() };
    let parts = text.rsplit_once('=').and_then(|(file, text)| Some((file, number(text.trim())?)));
    let (file, number) = parts
        .ok_or_else(|| Error::invalid("use a file, an equals sign and a number, as in roads.geojson=0.5"))?;
    Ok((place(file)?, number))
}

/// The same flags, in the order in which they were given.
pub struct OverlayArgs {
    effects: Vec<(String, Effect)>,
    buffers: Vec<(String, f64)>,
}

impl FromArgMatches for OverlayArgs {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let Flags { barrier, set, times, buffer } = Flags::from_arg_matches(matches)?;
        let places = |flag| matches.indices_of(flag).into_iter().flatten();
        let mut effects =
            Vec::from_iter(places("barrier").zip(barrier.into_iter().map(|file| (file, Effect::Barrier))));
        effects.extend(places("set").zip(set.into_iter().map(|(file, cost)| (file, Effect::Set(cost)))));
        effects.extend(
            places("times").zip(times.into_iter().map(|(file, factor)| (file, Effect::Times(factor)))),
        );
        effects.sort_by_key(|&(place, _)| place);
        Ok(Self { effects: effects.into_iter().map(|(_, effect)| effect).collect(), buffers: buffer })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|new| *self = new)
    }
}

impl clap::Args for OverlayArgs {
    fn augment_args(command: Command) -> Command {
        Flags::augment_args(command)
    }

    fn augment_args_for_update(command: Command) -> Command {
        Flags::augment_args_for_update(command)
    }
}

impl OverlayArgs {
    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.effects.iter().map(|(file, _)| &**file)
    }

    pub fn overlays(&self) -> Result<Vec<Overlay>> {
        for (index, (file, _)) in self.buffers.iter().enumerate() {
            ensure!(
                self.files().any(|own| own == file),
                "--buffer names {file}, which no --barrier, --set or --times does; spell it the same way"
            );
            ensure!(
                self.buffers[..index].iter().all(|earlier| earlier.0 != *file),
                "{file} has two buffers; give it one"
            );
        }
        let overlay = |(file, effect): &(String, Effect)| {
            let buffer = self.buffers.iter().find(|buffer| buffer.0 == *file).map_or(0.0, |buffer| buffer.1);
            Ok(Overlay {
                name: file.clone(),
                places: vec![PlaceInput::parse(file)?],
                effect: *effect,
                buffer,
            })
        };
        self.effects.iter().map(overlay).collect()
    }
}
