//! `--show` and `--draw`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anstream::{AutoStream, ColorChoice};
use anyhow::Result;
use bestpath::{Cell, Problem};
use bestpath_io::draw::{Annotation, ImageFormat, Picture, RouteMarks, Screen};
use bestpath_io::write::{Batch, OutputFile};
use terminal_size::{Height, Width, terminal_size_of};

use crate::output;
use crate::progress::Progress;

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub struct PictureArgs {
    /// Show the grid and the path in the terminal
    #[arg(long)]
    show: bool,
    /// Draw them to FILE.svg or FILE.png
    #[arg(long, value_name = "FILE")]
    draw: Option<PathBuf>,
}

/// A picture file that is known to be writable.
pub struct Drawing {
    pub file: OutputFile,
    format: ImageFormat,
}

impl PictureArgs {
    pub fn is_wanted(&self) -> bool {
        self.show || self.draw.is_some()
    }

    pub fn prepare(&self, inputs: &[&Path]) -> Result<Option<Drawing>> {
        self.draw.as_deref().map(|path| Drawing::create(path, inputs)).transpose()
    }

    /// What a picture marks, if one is wanted and the path has state.
    pub fn annotations(
        &self,
        problem: &Problem,
        path: impl Iterator<Item = Cell>,
    ) -> Result<Option<Vec<(Cell, Annotation)>>> {
        let is_needed = self.is_wanted() && problem.rules().has_state();
        Ok(is_needed.then(|| Annotation::all(&problem.searched_grid(), problem.rules(), path)).transpose()?)
    }

    /// Shows the picture above a summary, or else on standard error, out of a program's way.
    pub fn show(&self, picture: Picture, in_summary: bool) -> Result<()> {
        if !self.show {
            return Ok(());
        }
        let (size, colour) = match in_summary {
            true => (terminal_size_of(io::stdout()), AutoStream::choice(&io::stdout())),
            false => (terminal_size_of(io::stderr()), AutoStream::choice(&io::stderr())),
        };
        // A terminal scrolls, so a short one can still show a grid of some height.
        let (width, height) =
            size.map_or((160, 80), |(Width(width), Height(height))| (width, height.max(50)));
        let text = picture.to_text(Screen {
            width: width.into(),
            height: height.into(),
            colour: colour != ColorChoice::Never,
        });
        if in_summary {
            return output::print(|_| writeln!(AutoStream::new(io::stdout(), colour), "{text}"));
        }
        // There is nowhere left to report a failure of standard error.
        let _ = write!(AutoStream::new(io::stderr(), colour), "{text}");
        Ok(())
    }
}

/// The marks for a problem's clearance, if it has one.
pub fn clearance_marks<'a>(problem: &'a Problem) -> RouteMarks<'a> {
    RouteMarks {
        searched: (problem.rules().clearance() > 0.0).then(|| problem.searched_grid()),
        ..RouteMarks::default()
    }
}

impl Drawing {
    pub fn create(path: &Path, inputs: &[&Path]) -> Result<Self> {
        Ok(Self { file: OutputFile::create(path, inputs)?, format: ImageFormat::of(path)? })
    }

    /// Draws the picture, and adds its file to a job's outputs.
    pub fn add_to(self, batch: &mut Batch, picture: Picture) -> Result<()> {
        let progress = Progress::busy("drawing");
        let content = picture.render(self.format)?;
        drop(progress);
        Ok(batch.add(self.file, |out| out.write_all(&content))?)
    }
}
