//! The colours of a map's values: by category, by band or on a ramp. All are light, so that hillshade and routes show on them.

use super::legend::{Key, Legend};
use super::view::View;
use super::walls::Cover;
use super::{MapPicture, Position};
use crate::draw::heatmap::{ColourScale, Rgb, WALL, label, open_value};
use crate::draw::scene::Pixels;

/// The palette index of a cell with no value, and its colour.
const BLANK: (u8, Rgb) = (WALL, [238, 238, 235]);
/// More colours than this cannot be told apart.
pub const MOST_CATEGORIES: usize = SWATCHES.len();

pub enum Colouring {
    /// Each category has exactly its value. They are in rising order, and there are at most [`MOST_CATEGORIES`].
    Classes(Vec<Category>),
    /// Each category has the values up to its own. They are in rising order.
    Bands(Vec<Category>),
    Ramp(Ramp),
    /// Seconds on the ramp of totals. The legend shows them in a unit that suits those in view, and names it.
    Times,
}

pub struct Category {
    pub value: f64,
    pub name: String,
}

#[derive(Clone, Copy)]
pub enum Ramp {
    Costs,
    Heights,
    Totals,
}

impl Ramp {
    /// The colour at a share from 0 to 1.
    fn colour(self, share: f64) -> Rgb {
        let stops: &[Rgb] = match self {
            Self::Costs => {
                &[[255, 253, 224], [205, 234, 182], [132, 204, 188], [84, 160, 200], [92, 108, 176]]
            }
            Self::Heights => {
                &[[158, 198, 146], [208, 222, 164], [238, 224, 172], [212, 182, 150], [246, 242, 238]]
            }
            Self::Totals => {
                &[[254, 238, 120], [160, 218, 110], [72, 186, 160], [84, 136, 192], [134, 96, 172]]
            }
        };
        let along = share * (stops.len() - 1) as f64;
        let first = (along as usize).min(stops.len() - 2);
        let mix =
            |from: u8, to: u8| f64::from(from) + (f64::from(to) - f64::from(from)) * (along - first as f64);
        [0, 1, 2].map(|channel| mix(stops[first][channel], stops[first + 1][channel]).round() as u8)
    }
}

/// A colour, and the words for the land that a reader expects to have it.
pub struct Swatch {
    pub colour: Rgb,
    words: &'static [&'static str],
}

impl Swatch {
    pub fn suits(&self, name: &str) -> bool {
        let name = name.to_lowercase();
        let mut words = name.split(|letter: char| !letter.is_alphabetic());
        words.any(|word| self.words.contains(&word.trim_end_matches('s')) || self.words.contains(&word))
    }
}

pub const WATER: Swatch =
    Swatch { colour: [116, 170, 220], words: &["water", "lake", "river", "sea", "stream"] };

const SWATCHES: [Swatch; 16] = [
    Swatch { colour: [250, 238, 178], words: &["crop", "cropland", "field", "farmland", "arable"] },
    Swatch { colour: [206, 228, 168], words: &["meadow", "grass", "grassland", "pasture"] },
    Swatch { colour: [124, 178, 128], words: &["forest", "wood", "woodland", "tree"] },
    Swatch { colour: [204, 190, 172], words: &["scree", "rock", "bare", "barren"] },
    Swatch { colour: [200, 176, 220], words: &["heath", "moor"] },
    Swatch { colour: [242, 186, 112], words: &["road", "track", "trail", "path"] },
    Swatch { colour: [146, 212, 204], words: &["wetland", "marsh", "swamp", "bog"] },
    Swatch { colour: [226, 150, 150], words: &["urban", "built", "developed", "town", "settlement"] },
    Swatch { colour: [184, 182, 96], words: &["shrub", "scrub", "shrubland"] },
    Swatch { colour: [172, 130, 100], words: &[] },
    Swatch { colour: [248, 208, 226], words: &[] },
    Swatch { colour: [146, 136, 192], words: &[] },
    Swatch { colour: [232, 212, 84], words: &["sand", "desert"] },
    Swatch { colour: [76, 148, 144], words: &[] },
    Swatch { colour: [220, 236, 248], words: &["snow", "ice", "glacier"] },
    WATER,
];

/// A different colour for each class. A class that has a customary colour chooses before the others.
fn class_colours(classes: &[Category]) -> Vec<Rgb> {
    let mut free: Vec<_> = SWATCHES.iter().collect();
    let mut customary = |class: &Category| {
        free.iter().position(|swatch| swatch.suits(&class.name)).map(|index| free.remove(index).colour)
    };
    let chosen: Vec<_> = classes.iter().map(&mut customary).collect();
    let mut free = free.into_iter().map(|swatch| swatch.colour);
    chosen.into_iter().map(|colour| colour.or_else(|| free.next()).unwrap_or(BLANK.1)).collect()
}

pub fn paint(picture: &MapPicture, view: &View, covers: &[Cover], legend: &mut Legend) -> Pixels {
    let value = |at| open_value(&picture.values, view.cell(at)?).map(bestpath::Number::to_f64);
    // A corridor may be thinner than a pixel.
    let cross = view.cross();
    let near = |(col, row): Position| cross.iter().find_map(|&(x, y)| value((col + x, row + y)));
    let sample =
        |(at, &cover)| value(at).or_else(|| (cover == Cover::Open).then(|| near(at))?).unwrap_or(f64::NAN);
    let mut values: Vec<_> = view.positions().zip(covers).map(sample).collect();
    let (samples, mut palette) = match &picture.colouring {
        Colouring::Classes(classes) => by_category(&values, classes, class_colours(classes), legend),
        Colouring::Bands(bands) => {
            let bands = &bands[..bands.len().min(BLANK.0.into())];
            let colour = |index: usize| Ramp::Totals.colour(index as f64 / (bands.len().max(4) - 1) as f64);
            by_category(&values, bands, (0..bands.len()).map(colour).collect(), legend)
        }
        Colouring::Ramp(ramp) => on_ramp(&values, *ramp, legend),
        Colouring::Times => {
            let (unit, seconds) = match ColourScale::fit(&values).high {
                ..120.0 => ("seconds", 1.0),
                120.0..7200.0 => ("minutes", 60.0),
                _ => ("hours", 3600.0),
            };
            values.iter_mut().for_each(|value| *value /= seconds);
            legend.unit = Some(unit);
            on_ramp(&values, Ramp::Totals, legend)
        }
    };
    if samples.iter().zip(covers).any(|(&index, &cover)| index == BLANK.0 && cover == Cover::Open) {
        legend.fills.push((Key::Fill(BLANK.1), picture.blank.clone()));
    }
    palette.resize(usize::from(BLANK.0) + 1, BLANK.1);
    Pixels::opaque(view.width, samples, &palette)
}

fn by_category(
    values: &[f64],
    all: &[Category],
    colours: Vec<Rgb>,
    legend: &mut Legend,
) -> (Vec<u8>, Vec<Rgb>) {
    let index = |&value: &f64| match all.partition_point(|category| category.value < value) {
        index if index < all.len() && !value.is_nan() => index as u8,
        _ => BLANK.0,
    };
    let samples: Vec<_> = values.iter().map(index).collect();
    let seen: Vec<_> = (0..all.len()).filter(|&index| samples.contains(&(index as u8))).collect();
    // A long list of bands would run off the page, so only some of them are named.
    for &index in seen.iter().step_by(seen.len().div_ceil(MOST_CATEGORIES).max(1)) {
        legend.fills.push((Key::Fill(colours[index]), all[index].name.clone()));
    }
    (samples, colours)
}

fn on_ramp(values: &[f64], ramp: Ramp, legend: &mut Legend) -> (Vec<u8>, Vec<Rgb>) {
    let scale = ColourScale::fit(values);
    let palette: Vec<_> =
        (0..WALL).map(|index| ramp.colour(f64::from(index) / f64::from(WALL - 1))).collect();
    let samples = values.iter().map(|&value| scale.index(value)).collect();
    if scale.low < scale.high {
        legend.bar = Some((scale, palette.clone()));
    } else if values.iter().any(|value| !value.is_nan()) {
        legend.fills.push((Key::Fill(ramp.colour(0.5)), label(bestpath::Number::Float(scale.low))));
    }
    (samples, palette)
}
