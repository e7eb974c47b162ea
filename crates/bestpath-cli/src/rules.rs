//! The options that state a problem's rules.

use std::num::IntErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use bestpath::{Cost, Goal, JumpPower, Number, Offsets, Place, Rules, Wrap};
use bestpath_io::read::About;
use clap::builder::{PossibleValuesParser, TypedValueParser};

#[derive(clap::Args)]
#[command(next_help_heading = "Rules", group = clap::ArgGroup::new("goal").required(true))]
pub struct RuleArgs {
    /// Find the largest total
    #[arg(long, group = "goal")]
    max: bool,
    /// Find the smallest total
    #[arg(long, group = "goal")]
    min: bool,
    /// 4, 8, 16, 32, knight, seam (DL,D,DR), ridge (UR,R,DR), sweep (L,R,D), monotone (R,D), dtw (R,D,DR),
    /// or a comma list of U D L R UL UR DL DR and offsets ROWS:COLS
    #[arg(long, default_value = "4", allow_hyphen_values = true)]
    moves: Offsets,
    /// ROW,COL (from 0), top, bottom, left, right, top-left and the other corners, or any; repeat it
    /// for a union [default: top-left, or the side that a seam or ridge leaves]
    #[arg(long, value_name = "PLACE", allow_hyphen_values = true)]
    start: Vec<Place>,
    /// As --start [default: bottom-right, or the side that a seam or ridge heads for]
    #[arg(long, value_name = "PLACE", allow_hyphen_values = true)]
    end: Vec<Place>,
    /// Sum the visited cells, or all but the first; integrate along the steps; or take the worst cell
    #[arg(long, default_value = "cells")]
    #[arg(value_parser = PossibleValuesParser::new(["cells", "entered", "distance", "bottleneck"]).try_map(|word| word.parse::<Cost>()))]
    cost: Cost,
    /// Allow a diagonal step only where both cells beside it are open
    #[arg(long)]
    no_corner_cutting: bool,
    /// Let a step of a seam or ridge land up to K cells sideways, or anywhere with `all` [default: 1]
    #[arg(long, value_name = "K", value_parser = reach, allow_negative_numbers = true)]
    reach: Option<usize>,
    /// Charge a step of a seam or ridge P for each cell that it goes sideways
    #[arg(long, value_name = "P", default_value = "0", allow_hyphen_values = true)]
    jump_cost: Number,
    /// With 2, a step of k cells sideways costs P times k squared
    #[arg(long, value_name = "POWER", default_value = "1", value_parser = ["1", "2"])]
    jump_power: String,
    /// A cell's height and width under --cost distance; one number sets both
    #[arg(long, value_name = "DY,DX", default_value = "1", value_parser = spacing, allow_hyphen_values = true)]
    spacing: (f64, f64),
    /// Multiply what a move costs by W, as in DR=2; repeatable
    #[arg(long, value_name = "MOVE=W", value_parser = weight, allow_hyphen_values = true)]
    weight: Vec<(Offsets, Number)>,
    /// Charge a move P, as in D=5, or what the grid in a file has at the cell that it enters; repeatable
    #[arg(long, value_name = "MOVE=P|FILE", value_parser = price, allow_hyphen_values = true)]
    price: Vec<(Offsets, Price)>,
    /// Charge P for each right angle that the path turns
    #[arg(long, value_name = "P", default_value = "0", allow_hyphen_values = true)]
    turn_cost: Number,
    /// Let the last row or column lie beside the first
    #[arg(long, value_name = "SIDES")]
    #[arg(value_parser = PossibleValuesParser::new(["rows", "cols", "both"]).try_map(|word| word.parse::<Wrap>()))]
    wrap: Option<Wrap>,
}

#[derive(Clone)]
enum Price {
    Fixed(Number),
    File(PathBuf),
}

impl RuleArgs {
    pub fn rules(&self) -> Result<Rules> {
        let squared = self.jump_power == "2";
        ensure!(!squared || self.reach.is_some(), "--jump-power 2 needs --reach: a number of cells, or all");
        let mut rules = Rules::new(if self.max { Goal::Max } else { Goal::Min })
            .with_offsets(self.moves.clone())
            .with_spacing(self.spacing.0, self.spacing.1)
            .with_turn_cost(self.turn_cost)
            .with_wrap(self.wrap.unwrap_or_default())
            .with_cost(self.cost)
            .with_corner_cutting(!self.no_corner_cutting)
            .with_reach(self.reach.unwrap_or(1))
            .with_jump_cost(self.jump_cost, if squared { JumpPower::Squared } else { JumpPower::Linear });
        for (moves, weight) in &self.weight {
            rules = rules.with_weight(moves.clone(), *weight);
        }
        for (moves, price) in &self.price {
            if let Price::Fixed(price) = price {
                rules = rules.with_price(moves.clone(), *price);
            }
        }
        let rules = self.start.iter().cloned().fold(rules, Rules::with_start);
        let rules = self.end.iter().cloned().fold(rules, Rules::with_end);
        rules.check().map_err(|error| anyhow::anyhow!("{error} (see Rules in --help)"))?;
        Ok(rules)
    }

    /// The moves whose prices are in files.
    pub fn price_files(&self) -> impl Iterator<Item = (&Offsets, &Path)> {
        self.price.iter().filter_map(|(moves, price)| {
            if let Price::File(file) = price { Some((moves, &**file)) } else { None }
        })
    }

    pub fn names_an_end(&self) -> bool {
        !self.end.is_empty()
    }

    /// Adds a maze's S and E to the rules, where the options name no start or no end.
    pub fn with_marks(&self, rules: Rules, about: &About) -> Rules {
        let rules =
            about.starts.iter().copied().filter(|_| self.start.is_empty()).fold(rules, Rules::with_start);
        about.ends.iter().copied().filter(|_| self.end.is_empty()).fold(rules, Rules::with_end)
    }
}

fn reach(text: &str) -> Result<usize, &'static str> {
    match text.parse::<usize>() {
        Ok(cells) => Ok(cells),
        Err(error) if text == "all" || *error.kind() == IntErrorKind::PosOverflow => Ok(usize::MAX),
        Err(_) => Err("use a number of cells, or all"),
    }
}

fn spacing(text: &str) -> Result<(f64, f64), &'static str> {
    let (height, width) = text.split_once(',').unwrap_or((text, text));
    height
        .trim()
        .parse()
        .ok()
        .zip(width.trim().parse().ok())
        .ok_or("use a height and a width, as in 30,25, or one number")
}

/// Splits `MOVE=VALUE`.
fn of_move(text: &str) -> Result<(Offsets, &str)> {
    let (moves, value) = text.split_once('=').context("name the move first, as in DR=2")?;
    Ok((moves.parse()?, value))
}

fn weight(text: &str) -> Result<(Offsets, Number)> {
    of_move(text).and_then(|(moves, value)| Ok((moves, value.parse()?)))
}

fn price(text: &str) -> Result<(Offsets, Price)> {
    of_move(text)
        .map(|(moves, value)| (moves, value.parse().map_or_else(|_| Price::File(value.into()), Price::Fixed)))
}
