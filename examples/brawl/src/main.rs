//! The brawl program.

mod view;

use std::process::ExitCode;
use std::sync::Arc;

use brawl::Brawl;

use crate::view::{Art, BrawlView};

fn main() -> ExitCode {
    let art = match Art::load() {
        Ok(art) => Arc::new(art),
        Err(error) => return error.report(),
    };
    let program = bitstep::Program::new("brawl", env!("CARGO_PKG_VERSION"), brawl::games());
    #[cfg(feature = "web")]
    let program = program.with_web_client(include_bytes!(env!("BITSTEP_WEB")));
    program
        .with_about("Shoot your friends into the sea")
        .with_view(view::<1>(Arc::clone(&art)))
        .with_view(view::<2>(art))
        .with_goldens(brawl::GOLDENS.into())
        .run()
}

fn view<const RULES: u32>(art: Arc<Art>) -> impl Fn(&Brawl<RULES>) -> BrawlView {
    move |game| BrawlView::new(game, Arc::clone(&art))
}
