//! The options that state a problem's rules.

use std::num::IntErrorKind;

use anyhow::{Result, ensure};
use bestpath::{Cost, Goal, JumpPower, Moves, Number, Place, Rules};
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
    /// 4, 8, seam (DL,D,DR), ridge (UR,R,DR), sweep (L,R,D), monotone (R,D), or a comma list of
    /// U D L R UL UR DL DR
    #[arg(long, default_value = "4")]
    moves: Moves,
    /// ROW,COL (from 0), top, bottom, left, right, top-left and the other corners, or any; repeat it
    /// for a union [default: top-left, or the side that a seam or ridge leaves]
    #[arg(long, value_name = "PLACE", allow_hyphen_values = true)]
    start: Vec<Place>,
    /// As --start [default: bottom-right, or the side that a seam or ridge heads for]
    #[arg(long, value_name = "PLACE", allow_hyphen_values = true)]
    end: Vec<Place>,
    /// Sum the visited cells, or each step's length times the mean of its two cells
    #[arg(long, default_value = "cells")]
    #[arg(value_parser = PossibleValuesParser::new(["cells", "distance"]).try_map(|word| word.parse::<Cost>()))]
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
}

impl RuleArgs {
    pub fn rules(&self) -> Result<Rules> {
        let squared = self.jump_power == "2";
        ensure!(!squared || self.reach.is_some(), "--jump-power 2 needs --reach: a number of cells, or all");
        let rules = Rules::new(if self.max { Goal::Max } else { Goal::Min })
            .with_moves(self.moves)
            .with_cost(self.cost)
            .with_corner_cutting(!self.no_corner_cutting)
            .with_reach(self.reach.unwrap_or(1))
            .with_jump_cost(self.jump_cost, if squared { JumpPower::Squared } else { JumpPower::Linear });
        let rules = self.start.iter().cloned().fold(rules, Rules::with_start);
        let rules = self.end.iter().cloned().fold(rules, Rules::with_end);
        rules
            .check()
            .map_err(|error| anyhow::anyhow!("{error} (see --moves, --reach and --jump-cost in --help)"))?;
        Ok(rules)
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
