//! A program's own colours, font and pictures, for the window and the page.

use std::sync::OnceLock;

use crate::view::{Asset, AssetError, Color, Image, theme, use_font};

/// How a program's menus, cards and page look. The default is Bitstep's own.
///
/// ```
/// use bitstep::view::Color;
///
/// let mut theme = bitstep::Theme::default();
/// theme.accent = Color::from_hex(0xd9482b);
/// ```
#[derive(Clone)]
#[non_exhaustive]
pub struct Theme {
    /// Behind everything.
    pub background: Color,
    /// Cards and bars.
    pub panel: Color,
    /// Plain buttons, and borders.
    pub rim: Color,
    /// Primary text, which must stand out on the three above and on `accent`.
    pub text: Color,
    /// Secondary text.
    pub quiet: Color,
    /// The main button.
    pub accent: Color,
    /// Success.
    pub good: Color,
    /// Something that needs attention.
    pub warning: Color,
    /// A TrueType or OpenType file, for all text. The system's fonts draw the letters that it lacks.
    pub font: Option<Asset<'static>>,
    /// Shown over the game's picture in the menu.
    pub logo: Option<Image>,
    /// A small square PNG, for the browser's tab.
    pub icon: Option<Asset<'static>>,
    /// A PNG of about 1200 by 630 pixels, which chat apps show with a link.
    pub preview: Option<Asset<'static>>,
}

const DEFAULT: Theme = Theme {
    background: theme::BACKGROUND,
    panel: theme::PANEL,
    rim: theme::RIM,
    text: theme::TEXT,
    quiet: theme::QUIET,
    accent: theme::ACCENT,
    good: theme::GOOD,
    warning: theme::WARNING,
    font: None,
    logo: None,
    icon: None,
    preview: None,
};

impl Default for Theme {
    fn default() -> Self {
        DEFAULT
    }
}

static THEME: OnceLock<Theme> = OnceLock::new();

/// The running program's theme.
pub fn look() -> &'static Theme {
    THEME.get_or_init(Theme::default)
}

/// Makes a theme the running program's, if its files can be used.
pub fn wear(theme: &Theme) -> Result<(), AssetError> {
    theme.font.map_or(Ok(()), use_font)?;
    // Only a server uses these, and a page is 60 kB smaller without the decoder.
    #[cfg(not(target_family = "wasm"))]
    for picture in [theme.icon, theme.preview].into_iter().flatten() {
        Image::from_png(picture)?;
    }
    THEME.get_or_init(|| theme.clone());
    Ok(())
}

/// A colour as a style sheet has it.
pub fn css(colour: Color) -> String {
    let [red, green, blue, _]: [u8; 4] = colour.into();
    format!("#{red:02x}{green:02x}{blue:02x}")
}
