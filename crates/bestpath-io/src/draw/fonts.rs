//! The outlines of letters, for a PNG. What the embedded typeface lacks, such as Korean, comes from the system's fonts.

use std::io;

use tiny_skia::{Path, PathBuilder, Transform};
use ttf_parser::{Face, OutlineBuilder};

pub struct Fonts {
    embedded: Face<'static>,
    /// They are listed only when a letter needs them, and the one that last had a letter is tried first.
    #[cfg(feature = "system-fonts")]
    system: Option<(fontdb::Database, Vec<fontdb::ID>)>,
}

impl Fonts {
    pub fn new() -> io::Result<Self> {
        Ok(Self {
            embedded: Face::parse(epaint_default_fonts::HACK_REGULAR, 0).map_err(io::Error::other)?,
            #[cfg(feature = "system-fonts")]
            system: None,
        })
    }

    /// The letter at a font size of 1, with y going down from its baseline. One that no font has is an empty box.
    pub fn outline(&mut self, letter: char) -> Option<Path> {
        let glyph = self.embedded.glyph_index(letter);
        #[cfg(feature = "system-fonts")]
        if glyph.is_none()
            && let Some(path) = self.system_outline(letter)
        {
            return Some(path);
        }
        outline(&self.embedded, glyph.unwrap_or_default())
    }

    #[cfg(feature = "system-fonts")]
    fn system_outline(&mut self, letter: char) -> Option<Path> {
        let (fonts, order) = self.system.get_or_insert_with(|| {
            let mut fonts = fontdb::Database::new();
            fonts.load_system_fonts();
            let mut faces = Vec::from_iter(fonts.faces());
            faces.sort_by_key(|face| {
                (
                    face.style != fontdb::Style::Normal,
                    face.weight.0.abs_diff(400),
                    !face.monospaced,
                    &face.post_script_name,
                )
            });
            let order = faces.into_iter().map(|face| face.id).collect();
            (fonts, order)
        });
        let in_font = |data: &[u8], index| {
            let face = Face::parse(data, index).ok()?;
            outline(&face, face.glyph_index(letter)?)
        };
        let (place, path) = order
            .iter()
            .enumerate()
            .find_map(|(place, &id)| Some((place, fonts.with_face_data(id, in_font)??)))?;
        order[..=place].rotate_right(1);
        Some(path)
    }
}

fn outline(face: &Face, glyph: ttf_parser::GlyphId) -> Option<Path> {
    let (mut outline, unit) = (Outline(PathBuilder::new()), 1.0 / f32::from(face.units_per_em()));
    face.outline_glyph(glyph, &mut outline)?;
    outline.0.finish()?.transform(Transform::from_scale(unit, -unit))
}

struct Outline(PathBuilder);

impl OutlineBuilder for Outline {
    fn move_to(&mut self, x: f32, y: f32) {
        self.0.move_to(x, y);
    }
    fn line_to(&mut self, x: f32, y: f32) {
        self.0.line_to(x, y);
    }
    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.0.quad_to(x1, y1, x, y);
    }
    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.0.cubic_to(x1, y1, x2, y2, x, y);
    }
    fn close(&mut self) {
        self.0.close();
    }
}
