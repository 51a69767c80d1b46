//! One machine's part of the lab's window: its figures, its sliders and its button.

use std::time::Duration;

use bitstep_replays::Reason;

use crate::lab::{Machine, Mark};
use crate::look::look;
use crate::ui::{Button, Ui};
use crate::view::{Align, Outline, Rect, vec2};

// In pixels.
const ROW: f32 = 22.0;
const CHART_HEIGHT: f32 = 34.0;
const TEXT_SIZE: f32 = 13.0;
const MARGIN: f32 = 8.0;
const LABEL_WIDTH: f32 = 96.0;
const BUTTON_WIDTH: f32 = 72.0;
const PANEL_HEIGHT: f32 = 5.0 * ROW + CHART_HEIGHT + MARGIN;

/// How far back the chart goes.
const CHART_TIME: Duration = Duration::from_secs(5);
/// A rollback of this many frames fills the chart's height.
const DEEPEST_CHARTED: f32 = 16.0;

pub struct Tile {
    pub picture: Rect,
    panel: Rect,
}

/// Divides the window into the grid that gives the largest pictures.
pub fn lay_out(window: Rect, count: usize) -> Vec<Tile> {
    let size =
        |columns: usize| vec2(window.w / columns as f32, window.h / count.div_ceil(columns) as f32);
    let side = |columns: &usize| size(*columns).x.min(size(*columns).y - PANEL_HEIGHT) as i32;
    let columns = (1..=count).max_by_key(side).unwrap_or(1);
    let size = size(columns);
    let tile = |index: usize| {
        let corner = vec2((index % columns) as f32, (index / columns) as f32) * size;
        let picture =
            Rect::new(corner.x + 2.0, corner.y, size.x - 4.0, (size.y - PANEL_HEIGHT).max(1.0));
        Tile { picture, panel: Rect { y: picture.bottom(), h: PANEL_HEIGHT, ..picture } }
    };
    (0..count).map(tile).collect()
}

impl Tile {
    pub fn show(&self, ui: &mut Ui, index: usize, machine: &mut Machine) {
        ui.painter.block(self.panel, look().panel);
        let inside =
            Rect { x: self.panel.x + MARGIN, w: self.panel.w - 2.0 * MARGIN, h: ROW, ..self.panel };
        let row = |number: f32| Rect { y: inside.y + number * ROW, ..inside };
        let write = |text: &str, row: Rect, colour| {
            ui.painter.fitted_text(
                text,
                vec2(row.x, row.center().y),
                TEXT_SIZE,
                row.w,
                Align::Left,
                colour,
            );
        };
        let (stats, frame) = (machine.session.stats(), machine.session.current().frame());
        let link =
            format!("round trip {} ms, delay {}", stats.round_trip.as_millis(), stats.input_delay);
        write(&format!("Machine {}: frame {frame}, {link}", index + 1), row(0.0), look().text);
        let half = Rect { w: 0.65 * inside.w, ..row(1.0) };
        write(
            &format!("{} rollbacks, the deepest {}", stats.rollbacks, machine.deepest_rollback()),
            half,
            look().good,
        );
        write(
            &format!("{} stalls", stats.stalls),
            Rect { x: half.right(), w: inside.w - half.w, ..half },
            look().warning,
        );
        draw_chart(ui, Rect { h: CHART_HEIGHT, ..row(2.0) }, machine);

        let slider = |number: f32| Rect {
            y: row(2.0 + number).y + CHART_HEIGHT + MARGIN / 2.0,
            w: inside.w - BUTTON_WIDTH - 2.0 * MARGIN,
            ..inside
        };
        let mut faults = machine.faults();
        let millis = |time: Duration| time.as_secs_f64() * 1000.0;
        let time = |millis: f64| Duration::from_secs_f64(millis / 1000.0);
        faults.ping =
            time(show_slider(ui, slider(0.0), ["Ping", " ms"], millis(faults.ping), 500.0));
        faults.jitter =
            time(show_slider(ui, slider(1.0), ["Jitter", " ms"], millis(faults.jitter), 100.0));
        faults.loss =
            show_slider(ui, slider(2.0), ["Loss", "%"], faults.loss * 100.0, 50.0) / 100.0;
        machine.set_faults(faults);

        let place =
            Rect::new(inside.right() - BUTTON_WIDTH, slider(0.6).y, BUTTON_WIDTH, 1.8 * ROW);
        let button = Button::new(if machine.is_frozen { "Thaw" } else { "Freeze" }, ())
            .main_if(machine.is_frozen);
        machine.is_frozen ^= ui.button(button, place).is_some();
        self.draw_remark(ui, machine);
    }

    /// Says over the picture why it stands still.
    fn draw_remark(&self, ui: &Ui, machine: &Machine) {
        let ending = machine.ending();
        let remark = match ending.reason {
            _ if machine.is_frozen => "Frozen",
            Reason::Quit => return,
            _ if ending.detail.is_empty() => "The match is over. Esc closes the lab.",
            _ => &ending.detail,
        };
        let text = ui.painter.fit(remark, TEXT_SIZE..=18.0, 0.9 * self.picture.w);
        let height = text.height() + 2.0 * MARGIN;
        let band = Rect { y: self.picture.center().y - height / 2.0, h: height, ..self.picture };
        ui.painter.faint(0.85, || ui.painter.block(band, look().background));
        ui.painter.paragraph(&text, band.center(), Align::Centre, look().warning);
    }
}

/// A bar for each recent rollback, as high as it was deep, and a full one for each stall.
fn draw_chart(ui: &Ui, place: Rect, machine: &Machine) {
    ui.painter.block(place, look().background);
    for (time, mark) in &machine.marks {
        let age = ui.now.saturating_sub(*time).div_duration_f32(CHART_TIME);
        let (share, colour) = match mark {
            _ if age > 1.0 => continue,
            Mark::Rollback(depth) => ((*depth as f32 / DEEPEST_CHARTED).min(1.0), look().good),
            Mark::Stall => (1.0, look().warning),
        };
        let (x, height) = (place.x + (place.w - 2.0) * (1.0 - age), share * place.h);
        ui.painter.block(Rect::new(x, place.bottom() - height, 2.0, height), colour);
    }
}

/// Returns the value after any drag or tap. The track runs from 0 to `most`.
fn show_slider(ui: &Ui, place: Rect, [name, unit]: [&str; 2], value: f64, most: f64) -> f64 {
    let track = Rect { x: place.x + LABEL_WIDTH, w: (place.w - LABEL_WIDTH).max(1.0), ..place };
    let target = Rect { x: track.x - MARGIN, w: track.w + 2.0 * MARGIN, ..track };
    let tap = ui.controls.taps.first().map(|tap| (tap.start, tap.end));
    let value = match ui.controls.drag().or(tap).filter(|(start, _)| target.contains(*start)) {
        Some((_, at)) => (f64::from((at.x - track.x) / track.w).clamp(0.0, 1.0) * most).round(),
        None => value,
    };
    let middle = place.center().y;
    let at = |share: f64| vec2(track.x + track.w * share.min(1.0) as f32, middle);
    ui.painter.text(
        &format!("{name} {value:.0}{unit}"),
        vec2(place.x, middle),
        TEXT_SIZE,
        Align::Left,
        look().quiet,
    );
    ui.painter.stroke(&Outline::line(at(0.0), at(1.0)), 4.0, look().rim);
    ui.painter.stroke(&Outline::line(at(0.0), at(value / most)), 4.0, look().accent);
    ui.painter.fill(&Outline::circle(at(value / most), 7.0), look().text);
    value
}
