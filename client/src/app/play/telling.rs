//! Routes the match page's notices to a card, the bottom bar or a toast.

use bitstep_net::RoomNews;

use super::page::MatchPage;
use super::people;
use super::side::SideScreen;
use super::situation::Overlay;
use crate::app::shared::Shared;
use crate::running::Notice;

impl MatchPage {
    pub(super) fn follow_place(&mut self, shared: &mut Shared) {
        let Some(lobby) = self.running.driver.lobby() else { return };
        let Some(now) = lobby.me().map(|me| me.place) else { return };
        let before = self.place.replace(now);
        if let Some(news) = before.and_then(|before| people::news_of_place(before, now, lobby)) {
            self.tell(&news, shared);
        }
    }

    /// Shows `news` in the bar during play, and otherwise as a toast.
    fn tell(&mut self, news: &str, shared: &mut Shared) {
        let is_in_play = self.running.is_playing() && !self.has_card;
        if is_in_play { &mut self.news } else { &mut shared.toast }.quote(news);
    }

    pub(super) fn take_notice(&mut self, notice: Notice, shared: &mut Shared) {
        let is_in_lobby = self.side.is_none()
            && !self.running.is_playing()
            && (self.overlay == Overlay::Lobby || self.showing.is_none());
        match notice {
            Notice::Warning(text) => shared.toast.say(&text),
            Notice::Play(text) => self.tell(&text, shared),
            Notice::Room(news @ RoomNews::Said { id, .. }) => {
                let is_on_card = is_in_lobby || matches!(self.side, Some(SideScreen::Chat(_)));
                if self.chat.hear(id, &news.to_string()) && !is_on_card {
                    self.tell(&news.to_string(), shared);
                }
            }
            Notice::Room(news @ RoomNews::RulesChanged) => {
                // Leave the result card: its Play again would accept rules that it does not show.
                if !self.running.is_playing() {
                    self.overlay = Overlay::Lobby;
                }
                if !self.running.is_host() {
                    shared.toast.say(&news.to_string());
                }
            }
            // The lobby shows who is there.
            Notice::Room(
                RoomNews::Joined { .. } | RoomNews::Left { .. } | RoomNews::HostIsAway,
            ) if is_in_lobby => {}
            Notice::Room(news) => self.tell(&news.to_string(), shared),
        }
    }
}
