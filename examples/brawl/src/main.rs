//! The brawl program.

mod view;

use std::process::ExitCode;
use std::sync::Arc;

use bitstep::view::{AssetError, Color, Image};
use bitstep::{MenuEntry, Theme, asset};
use brawl::Brawl;

use crate::view::{Art, BrawlView};

const CREDITS: &str =
    "Brawl is made with Bitstep.\nIts font is League Spartan, by The League of Moveable Type.";

fn main() -> ExitCode {
    let (art, theme) = match (Art::load(), theme()) {
        (Ok(art), Ok(theme)) => (Arc::new(art), theme),
        (Err(error), _) | (_, Err(error)) => return error.report(),
    };
    let program = bitstep::Program::new("brawl", env!("CARGO_PKG_VERSION"), brawl::games());
    #[cfg(feature = "web")]
    let program = program.with_web_client(include_bytes!(env!("BITSTEP_WEB")));
    program
        .with_about("Shoot your friends into the sea")
        .with_theme(theme)
        .with_menu_entry("Credits", MenuEntry::Text(CREDITS))
        .with_view(view::<1>(Arc::clone(&art)))
        .with_view(view::<2>(art))
        .with_goldens(brawl::GOLDENS.into())
        .run()
}

fn theme() -> Result<Theme, AssetError> {
    let mut theme = Theme::default();
    theme.background = Color::from_hex(0x1f0c24);
    theme.panel = Color::from_hex(0x3a1740);
    theme.rim = Color::from_hex(0x6b2d5c);
    theme.text = Color::from_hex(0xfff3dc);
    theme.quiet = Color::from_hex(0xe0aebb);
    theme.accent = Color::from_hex(0xc9471f);
    theme.font = Some(asset!("assets/LeagueSpartan-Bold.otf"));
    theme.logo = Some(Image::from_png(asset!("assets/logo.png"))?.pixelated());
    theme.icon = Some(asset!("assets/icon.png"));
    theme.preview = Some(asset!("assets/preview.png"));
    Ok(theme)
}

fn view<const RULES: u32>(art: Arc<Art>) -> impl Fn(&Brawl<RULES>) -> BrawlView {
    move |game| BrawlView::new(game, Arc::clone(&art))
}
