//! The panics of the WebRTC library.

/// The name of the thread that runs a player's links.
pub const LINK_THREAD: &str = "bitstep-links";

/// Keeps WebRTC's panics off the terminal, and logs them instead.
///
/// The WebRTC library panics where it cannot start, as on a network with no default route. Such a
/// panic only ends that link, and the match uses the relay. Call this once, from `main`.
pub fn hide_contained_panics() {
    let usual = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if std::thread::current().name() == Some(LINK_THREAD) {
            tracing::debug!("a link failed: {panic}");
        } else {
            usual(panic);
        }
    }));
}
