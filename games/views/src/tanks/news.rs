//! Notices for a player whose tank is hit or destroyed.

use bitstep_games::tanks::{Event, State, Tank, Tanks};
use bitstep_view::{Painter, Rect, Scene, theme};

use super::layout::Layout;
use crate::text::draw_notice;

/// For how many frames a hit is shown, and a loss while the player has another tank.
const HIT_FRAMES: u32 = 100;
const LOSS_FRAMES: u32 = 240;

#[derive(Default)]
pub struct News {
    /// The tanks as of the last settled frame.
    tanks: Vec<Tank>,
    /// The latest notice of each seat that has one.
    items: Vec<Item>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Item {
    seat: u8,
    frame: u32,
    what: What,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum What {
    /// With the points that were lost.
    Hit {
        crew: u16,
        hull: u16,
    },
    Destroyed {
        by: Option<u8>,
    },
}

impl News {
    pub fn follow(&mut self, state: &State, events: &[Event]) {
        for (before, after) in self.tanks.iter().zip(&state.tanks) {
            if let Some(what) = what_happened(before, after, events) {
                let is_fresh_loss = |item: &Item| {
                    item.seat == after.seat
                        && matches!(item.what, What::Destroyed { .. })
                        && state.frame < item.frame + LOSS_FRAMES
                };
                if matches!(what, What::Hit { .. }) && self.items.iter().any(is_fresh_loss) {
                    continue;
                }
                self.items.retain(|item| item.seat != after.seat);
                self.items.push(Item { seat: after.seat, frame: state.frame, what });
            }
        }
        self.tanks.clone_from(&state.tanks);
    }

    pub fn draw(&self, painter: &Painter, layout: &Layout, scene: &Scene<Tanks>) {
        let Some(item) = self.items.iter().find(|item| scene.stage.people.contains(&item.seat))
        else {
            return;
        };
        let is_out = !scene.settled.team(item.seat).any(|(_, tank)| tank.is_alive());
        let age = scene.settled.frame.saturating_sub(item.frame);
        let text = match item.what {
            What::Hit { crew: 0, hull } if age < HIT_FRAMES => format!("You are hit: hull −{hull}"),
            What::Hit { crew, hull } if age < HIT_FRAMES => {
                format!("You are hit: crew −{crew}, hull −{hull}")
            }
            What::Destroyed { by } if is_out || age < LOSS_FRAMES => {
                let name = by.and_then(|seat| scene.stage.names.get(usize::from(seat)));
                let by = name.map(|name| format!(" by {name}")).unwrap_or_default();
                match is_out {
                    true => format!("You are out: destroyed{by}. Your score still counts."),
                    false => format!("One of your tanks was destroyed{by}."),
                }
            }
            _ => return,
        };
        let size = (17.0 * layout.unit).max(14.0);
        let wanted = painter.width(&text, size) + 2.0 * size;
        let width = wanted.min(layout.field.w - size);
        let height = (0.9 + 1.25 * (wanted / width).ceil()) * size;
        let corner = layout.field.center().x - width / 2.0;
        let place = Rect::new(corner, layout.field.y + size / 2.0, width, height);
        draw_notice(painter, &text, place, size, theme::WARNING);
    }
}

fn what_happened(before: &Tank, after: &Tank, events: &[Event]) -> Option<What> {
    if !before.is_alive() {
        return None;
    }
    if after.is_alive() {
        let crew = before.crew.saturating_sub(after.crew);
        let hull = before.hull.saturating_sub(after.hull);
        return (crew > 0 || hull > 0).then_some(What::Hit { crew, hull });
    }
    // Two tanks may be destroyed in one frame.
    let kills = events.iter().filter_map(|event| match event {
        Event::Kill(at, by) => Some(((*at - after.position).length(), *by)),
        _ => None,
    });
    Some(What::Destroyed { by: kills.min().and_then(|(_, by)| by) })
}

#[test]
fn damage_and_a_kill_are_news_and_healing_or_a_hit_on_a_wreck_is_none() {
    use bitstep_core::Vec2;
    let tank = |crew, hull| Tank { crew, hull, ..Tank::default() };
    let kills = [Event::Kill(Vec2::X * 500, Some(1)), Event::Kill(Vec2::X, Some(4))];
    let news = |before, after| what_happened(&before, &after, &kills);
    assert_eq!(news(tank(100, 200), tank(80, 180)), Some(What::Hit { crew: 20, hull: 20 }));
    assert_eq!(news(tank(10, 200), tank(0, 180)), Some(What::Destroyed { by: Some(4) }));
    assert_eq!([news(tank(50, 50), tank(85, 50)), news(tank(0, 50), tank(0, 30))], [None; 2]);
}
