//! What the bars over a tank and the bonuses mean.

use bitstep_games::tanks::BonusKind;
use bitstep_view::{Align, Outline, Painter, Rect, Vec2, theme, vec2};

use super::field;
use super::layout::{LEGEND_LINE, Layout};
use super::tank::BAR_COLOURS;

/// In pixels.
const SIGN_SIDE: f32 = 14.0;
const TEXT_SIZE: f32 = 12.0;

#[derive(Clone, Copy)]
enum Sign {
    /// The three bars, with the one in this row highlighted.
    Bar(usize),
    Bonus(BonusKind),
}

const ENTRIES: [(Sign, &str); 6] = [
    (Sign::Bar(0), "crew"),
    (Sign::Bar(1), "hull"),
    (Sign::Bar(2), "gun loaded"),
    (Sign::Bonus(BonusKind::Medikit), "heals crew"),
    (Sign::Bonus(BonusKind::RepairKit), "mends hull"),
    (Sign::Bonus(BonusKind::AmmoCrate), "premium shells"),
];

pub fn draw(painter: &Painter, layout: &Layout) {
    let area = layout.legend;
    let lines = (area.h / LEGEND_LINE).round() as usize;
    if lines == 0 {
        return;
    }
    let columns = ENTRIES.len() / lines;
    let stride = (area.w / columns as f32).min(130.0);
    for (index, (sign, words)) in ENTRIES.into_iter().enumerate() {
        let column = (index % columns) as f32 - columns as f32 / 2.0;
        let line = (index / columns) as f32 + 0.5;
        let at =
            vec2(area.center().x + column * stride + SIGN_SIDE / 2.0, area.y + line * LEGEND_LINE);
        match sign {
            Sign::Bar(row) => draw_bars(painter, at, row),
            Sign::Bonus(kind) => field::draw_bonus(painter, kind, at, SIGN_SIDE),
        }
        painter.text(words, at + Vec2::X * 0.8 * SIGN_SIDE, TEXT_SIZE, Align::Left, theme::QUIET);
    }
}

fn draw_bars(painter: &Painter, middle: Vec2, meant_row: usize) {
    let pitch = SIGN_SIDE / 3.0;
    for (row, colour) in BAR_COLOURS.into_iter().enumerate() {
        let corner = middle - SIGN_SIDE / 2.0 + Vec2::Y * pitch * row as f32;
        let bar = Outline::rounded(Rect::new(corner.x, corner.y, SIGN_SIDE, 0.75 * pitch), 1.0);
        painter.fill(&bar, if row == meant_row { colour } else { theme::RIM });
    }
}
