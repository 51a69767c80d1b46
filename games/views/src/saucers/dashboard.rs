//! The bar: how the team is doing, a button for each saucer, and the decisions.

use bitstep_core::Fixed;
use bitstep_games::saucers::{Saucers, State};
use bitstep_view::{Align, Color, LEAST_TARGET, Outline, Painter, Rect, Scene, Vec2, theme, vec2};

use super::craft;
use super::decisions::{Decision, Decisions, Focus, Steer};
use crate::actions::saucers::{BY_HAND, CANCEL, LEADER, SHAPE};
use crate::buttons::{self, BarButton};
use crate::text::Pen;

/// In the view's units.
const READING_HEIGHT: f32 = 30.0;
/// In a wide area lower than this, the bar is a column of this width. Both are in pixels.
const LOW_AREA: f32 = 420.0;
const SIDE_WIDTH: f32 = 224.0;
/// A powered saucer slower than this, in m/s, gets a stall warning.
const STALL_WARNING: f32 = 2.0;

pub struct Dashboard {
    /// Along the bottom, or on the right of a low window.
    pub area: Rect,
    reading_at: Vec2,
    pub buttons: Vec<BarButton<Decision>>,
}

impl Dashboard {
    pub fn new(scene: &Scene<Saucers>, team: &Decisions) -> Self {
        let whole = scene.stage.area;
        let unit = scene.stage.unit();
        let row_height = buttons::row_height(unit);
        let is_beside = whole.h < LOW_AREA && whole.w > (1.8 * whole.h).max(2.0 * SIDE_WIDTH);
        let width = if is_beside { SIDE_WIDTH } else { whole.w };
        let (columns, most_rows) =
            (((width / LEAST_TARGET) as usize).max(1), if is_beside { 3 } else { 2 });

        // A large team gets as many buttons as fit, and its spent saucers give theirs up.
        let saucers = scene.current.team(scene.stage.viewpoint);
        let count = saucers.clone().count();
        let shown = (1..)
            .zip(saucers)
            .filter(|(_, (_, it))| count <= columns * most_rows || it.is_flying());
        let button = |(number, (index, _)): (u32, _)| {
            BarButton::new(number.to_string(), Decision::Pick(index), None)
        };
        let gauge_rows = count.div_ceil(columns).clamp(1, most_rows);
        let mut buttons: Vec<_> = shown.take(columns * gauge_rows).map(button).collect();
        let decision_rows = if is_beside { 2 } else { 1 };
        let rows_height = (gauge_rows + decision_rows) as f32 * row_height;
        let height = if is_beside { whole.h } else { READING_HEIGHT * unit + rows_height };
        let area = Rect::new(whole.right() - width, whole.bottom() - height, width, height);
        let row = |index: usize| Rect {
            y: area.bottom() - rows_height + index as f32 * row_height,
            h: row_height,
            ..area
        };

        for (index, gauges) in
            buttons.chunks_mut(count.div_ceil(gauge_rows).clamp(1, columns)).enumerate()
        {
            buttons::lay_out(gauges, row(index), unit.max(0.6) / 2.0);
        }
        let mut decisions = decision_buttons(team);
        for (index, group) in decisions.chunks_mut(4 / decision_rows).enumerate() {
            buttons::lay_out(group, row(gauge_rows + index), unit);
        }
        buttons.extend(decisions);
        Self { area, reading_at: vec2(area.center().x, (area.y + row(0).y) / 2.0), buttons }
    }

    pub fn draw(&self, painter: &Painter, scene: &Scene<Saucers>, team: &Decisions) {
        let unit = scene.stage.unit();
        painter.fill(&Outline::rounded(self.area, 0.0), theme::PANEL);
        let (reading, colour) = reading(scene.game, scene.current, scene.stage.viewpoint, team);
        let at = self.reading_at;
        Pen::new(painter, unit, Align::Centre).write(
            &reading,
            at,
            17.0,
            0.96 * self.area.w,
            colour,
        );
        for button in &self.buttons {
            match button.action {
                Decision::Pick(index) => {
                    draw_gauge(painter, scene, button, index);
                    if team.focus.saucer() == Some(index) {
                        painter.stroke(&button.shape(unit), 2.5 * unit, theme::TEXT);
                    }
                }
                _ => button.draw(painter, scene.stage.hints, unit),
            }
        }
    }
}

fn decision_buttons(team: &Decisions) -> Vec<BarButton<Decision>> {
    match team.focus {
        Focus::Team => vec![
            BarButton::new("Slower", Decision::Slower, None),
            BarButton::new("Faster", Decision::Faster, None),
            BarButton::new(format!("Shape: {}", team.shape()), Decision::NextShape, SHAPE),
            BarButton::new("Next leader", Decision::NextLeader, LEADER),
        ],
        Focus::Picked(_) => vec![
            BarButton::new("Fly by hand", Decision::FlyByHand, BY_HAND),
            BarButton::new("Cancel", Decision::BackToTeam, CANCEL),
            BarButton::new("Spend first", Decision::SpendFirst, SHAPE),
            BarButton::new("Spend last", Decision::SpendLast, LEADER),
        ],
        Focus::ByHand { .. } => vec![
            BarButton::new("Slower", Decision::Slower, None),
            BarButton::new("Faster", Decision::Faster, None),
            BarButton::new("Back to the team", Decision::BackToTeam, LEADER),
        ],
    }
}

/// A saucer's button is its fuel gauge too.
fn draw_gauge(
    painter: &Painter,
    scene: &Scene<Saucers>,
    button: &BarButton<Decision>,
    index: usize,
) {
    let unit = scene.stage.unit();
    let saucer = &scene.current.saucers[index];
    let pen = Pen::new(painter, unit, Align::Centre);
    let place = buttons::inset(button.place, unit);
    painter.fill(&button.shape(unit), theme::BACKGROUND);
    if !saucer.is_flying() {
        return pen.write(&craft::fate(saucer), place.center(), 13.0, place.w, theme::QUIET);
    }
    let height = place.h * saucer.fuel.to_f32() / craft::fullest_tank(scene.game);
    let level = Rect { y: place.bottom() - height, h: height, ..place };
    painter.fill(&Outline::rounded(level, 7.0 * unit), theme::seat(saucer.team).with_alpha(0.5));
    pen.write(&button.label, place.center(), 18.0, place.w, theme::TEXT);
}

/// How the picked saucer or the team is doing.
fn reading(game: &Saucers, state: &State, seat: u8, team: &Decisions) -> (String, Color) {
    let drag_shares = game.drag_shares(state);
    let Some(index) = team.focus.saucer() else {
        let powered = state.team(seat).filter(|(_, saucer)| saucer.is_powered());
        let shares: Vec<_> = powered.map(|(index, _)| drag_shares[index]).collect();
        if shares.is_empty() {
            return ("No fuel is left".to_owned(), theme::QUIET);
        }
        if team.steer != Steer::Sideways(0.0) {
            return (
                "Steering burns fuel, and pulls the line out of its wakes".to_owned(),
                theme::WARNING,
            );
        }
        let towed = shares.iter().filter(|share| **share < Fixed::ONE).count();
        let mean = shares.iter().map(|share| share.to_f32()).sum::<f32>() / shares.len() as f32;
        let (speed, count) = (team.speed(game), shares.len());
        return (
            format!("{speed:.1} m/s. {towed} of {count} towed: {}", saving(mean)),
            theme::TEXT,
        );
    };
    let saucer = &state.saucers[index];
    let speed = saucer.velocity.length().to_f32();
    if speed < STALL_WARNING && saucer.is_powered() {
        return ("Stalling! Go faster".to_owned(), theme::WARNING);
    }
    let fuel = saucer.fuel.to_f32();
    let last = match team.focus {
        Focus::ByHand { flow, .. } => format!("burning {flow:.1} a second"),
        _ => saving(drag_shares[index].to_f32()),
    };
    (format!("{speed:.1} m/s, {fuel:.1} cm³ left, {last}"), theme::TEXT)
}

/// At a steady speed, the fuel that is burnt is in proportion to the drag.
pub fn saving(drag_share: f32) -> String {
    let percent = 100.0 * (1.0 - drag_share);
    if percent < 0.0 {
        format!("{:.0}% more fuel burnt", -percent)
    } else {
        format!("{percent:.0}% of the fuel saved")
    }
}
