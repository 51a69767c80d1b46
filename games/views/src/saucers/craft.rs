//! The saucers: their wakes, flames and fuel, and the marks where they came down.

use std::f32::consts::{PI, TAU};

use bitstep_games::saucers::{Cause, JET_ANGLE, RADIUS, Saucer, Saucers, VORTEX_ANGLE};
use bitstep_view::{Align, Color, Outline, Painter, Scene, Vec2, theme, to_float, vec2};

use super::camera::Camera;
use crate::scenery::ambient_time;
use crate::text::Pen;

/// The wake that tows is drawn pale and filled. The wake that adds drag is drawn only as bars.
const VORTEX: Color = Color::from_hex(0xcfe9ff);
const JET: Color = Color::from_hex(0xff8a5c);
const GLASS: Color = Color::from_hex(0x8fe3e0);
const FLAME_CORE: Color = Color::from_hex(0xfff6d8);
/// The flame at full flow, in metres.
const FLAME_LENGTH: f32 = 3.0;

pub fn draw(painter: &Painter, camera: &Camera, scene: &Scene<Saucers>, selected: Option<usize>) {
    let wake = scene.game.config().wake_reach.to_f32();
    let radius = RADIUS.to_f32() * camera.scale;
    let unit = scene.stage.unit();
    let astern = |saucer: &Saucer| -camera.turned(to_float(saucer.velocity)).normalize_or_zero();

    let time = ambient_time(&scene.stage);

    // Marks lie under all wakes, and wakes under all hulls.
    let mut flying = Vec::new();
    for (index, saucer) in scene.current.saucers.iter().enumerate() {
        let place = place(scene, index);
        if !camera.shows(place, wake + FLAME_LENGTH) {
            continue;
        }
        let at = camera.to_screen(place);
        if saucer.is_flying() {
            flying.push((index, saucer, at));
        } else {
            draw_mark(painter, saucer, at, radius, unit);
        }
    }
    for &(_, saucer, at) in &flying {
        draw_shadow(painter, at + vec2(0.7, 1.5) * radius, radius);
        draw_wake(painter, at, astern(saucer) * wake * camera.scale, time);
    }
    let tank = fullest_tank(scene.game);
    let drag_shares = scene.game.drag_shares(scene.current);
    for (index, saucer, at) in flying {
        let flicker = 1.0 + 0.12 * (time * 40.0 + index as f32).sin();
        let flame = saucer.flow.to_f32() * FLAME_LENGTH * camera.scale * flicker;
        draw_flame(painter, at, astern(saucer), radius, flame);
        let drag_share = drag_shares[index].to_f32();
        if saucer.is_powered() {
            draw_air(painter, at, -astern(saucer) * radius, drag_share, time);
        }
        draw_hull(painter, at, radius, saucer.team, saucer.fuel.to_f32() / tank, time);
        if scene.stage.is_picture {
            continue;
        }
        if selected == Some(index) {
            painter.stroke(&Outline::circle(at, radius * 1.6), 2.0 * unit, theme::TEXT);
        }
        if scene.game.has_crews() {
            draw_pilot(painter, scene, index, at + vec2(0.0, radius + 9.0 * unit));
        } else if scene.stage.people.contains(&saucer.team) {
            let team = scene.current.team(saucer.team);
            let number = team.take_while(|(other, _)| *other <= index).count().to_string();
            let size = painter.size_to_fit(&number, radius, radius * 1.1);
            painter.text(
                &number,
                at - Vec2::Y * 0.3 * radius,
                size,
                Align::Centre,
                theme::BACKGROUND,
            );
            if saucer.is_powered() && selected == Some(index) {
                draw_saving(painter, at + vec2(1.7 * radius + 4.0 * unit, 0.0), drag_share, unit);
            }
        }
    }
}

/// Writes the name of a saucer's pilot.
fn draw_pilot(painter: &Painter, scene: &Scene<Saucers>, index: usize, at: Vec2) {
    let (state, stage) = (scene.current, scene.stage);
    let team = state.saucers[index].team;
    let place = state.team(team).take_while(|(other, _)| *other < index).count();
    let seat = 2 * (place % usize::from(scene.game.config().pilots)) as u8 + team;
    let (name, colour) = match stage.names.get(usize::from(seat)) {
        _ if stage.people.contains(&seat) => ("You", theme::TEXT),
        // The AIs are many, and their names would cover each other.
        Some(name) if name.split(' ').next() != Some("AI") => {
            (name.as_str(), theme::mix(theme::seat(team), theme::TEXT, 0.5).with_alpha(0.8))
        }
        _ => return,
    };
    Pen::new(painter, stage.unit(), Align::Centre).write_name(
        name,
        at,
        12.0,
        70.0 * stage.unit(),
        colour,
    );
}

/// Where a saucer is on the track at this moment.
pub fn place(scene: &Scene<Saucers>, index: usize) -> Vec2 {
    let [from, to] = [scene.previous, scene.current].map(|state| state.saucers[index].position);
    to_float(from).lerp(to_float(to), scene.blend)
}

/// The amount of fuel that a full gauge shows.
pub fn fullest_tank(game: &Saucers) -> f32 {
    let config = game.config();
    let given = config.saucers.iter().map(|start| start.fuel.unwrap_or(config.fuel));
    given.max().unwrap_or(config.fuel).to_f32().max(f32::EPSILON)
}

fn draw_wake(painter: &Painter, at: Vec2, tail: Vec2, time: f32) {
    let [jet, vortex] = [JET_ANGLE, VORTEX_ANGLE].map(|angle| angle.to_f32().to_radians());
    let turned = |angle: f32| Vec2::from_angle(angle).rotate(tail);
    for (from, to) in [(jet, vortex), (-vortex, -jet)] {
        let rim = (0..=4).map(|step| at + turned(from + (to - from) * step as f32 / 4.0));
        let sector = Outline::polygon(&rim.chain([at]).collect::<Vec<_>>());
        painter.shade(&sector, VORTEX.with_alpha(0.24), VORTEX.with_alpha(0.06));
        // The air in this wake streams toward the saucer, and pulls a follower along.
        for (phase, across) in [(0.0, 0.3), (0.5, 0.7)] {
            let (way, out) = (turned(from + (to - from) * across), 1.0 - (time + phase).fract());
            let streak = Outline::line(at + way * out, at + way * (out - 0.2).max(0.0));
            painter.stroke(&streak, 1.5, VORTEX.with_alpha(2.4 * out * (1.0 - out)));
        }
    }
    for share in [0.45, 0.7, 0.95] {
        let [from, to] = [-0.8, 0.8].map(|side| at + turned(side * jet) * share);
        painter.stroke(&Outline::line(from, to), 1.5, JET.with_alpha(0.35));
    }
}

/// Writes beside a saucer how the wakes change its fuel use.
fn draw_saving(painter: &Painter, beside: Vec2, drag_share: f32, unit: f32) {
    let (text, colour) = match drag_share {
        0.0 => ("free".to_owned(), VORTEX),
        ..1.0 => (format!("−{:.0}%", 100.0 * (1.0 - drag_share)), VORTEX),
        1.0 => return,
        _ => (format!("+{:.0}%", 100.0 * (drag_share - 1.0)), JET),
    };
    painter.text(&text, beside, 13.0 * unit, Align::Left, colour);
}

fn draw_flame(painter: &Painter, at: Vec2, astern: Vec2, radius: f32, length: f32) {
    for (share, colour) in [(1.0, theme::WARNING), (0.55, FLAME_CORE)] {
        let root = at + astern * radius * 0.85;
        let side = astern.perp() * radius * 0.42 * share;
        let tip = root + astern * (length * share + 0.1);
        painter.fill(&Outline::polygon(&[root + side, tip, root - side]), colour);
    }
}

/// Chevrons ahead of a saucer show that the air tows it. A glow shows that it holds it back.
fn draw_air(painter: &Painter, at: Vec2, ahead: Vec2, drag_share: f32, time: f32) {
    if drag_share > 1.0 {
        painter.glow(&Outline::circle(at, ahead.length()), ahead.length(), JET.with_alpha(0.8));
    }
    for phase in [0.0, 0.5].into_iter().filter(|_| drag_share < 1.0) {
        let out = (1.5 * time + phase).fract();
        let tip = at + ahead * (1.5 + out);
        let colour = VORTEX.with_alpha((1.0 - out) * (1.2 - drag_share).min(1.0));
        for side in [-0.6, 0.6] {
            painter.stroke(
                &Outline::line(tip, tip - ahead * 0.5 + ahead.perp() * side),
                2.0,
                colour,
            );
        }
    }
}

/// A saucer is seen a little from the side, so its disc is this wide and high, in radii.
const DISC: Vec2 = vec2(1.25, 0.8);

fn ellipse(at: Vec2, radii: Vec2) -> Outline {
    let corner = |step: usize| at + Vec2::from_angle(TAU * step as f32 / 20.0) * radii;
    Outline::polygon(&std::array::from_fn::<_, 20, _>(corner))
}

fn draw_shadow(painter: &Painter, at: Vec2, radius: f32) {
    let shadow = theme::BACKGROUND;
    painter.shade(
        &ellipse(at, DISC * radius * 1.2),
        shadow.with_alpha(0.8),
        shadow.with_alpha(0.0),
    );
}

/// The lamps on the rim are the fuel gauge.
fn draw_hull(painter: &Painter, at: Vec2, radius: f32, team: u8, fuel: f32, time: f32) {
    const LAMPS: u8 = 5;
    let colour = theme::seat(team);
    let dark = theme::mix(colour, theme::BACKGROUND, 0.6);
    painter.fill(&ellipse(at + Vec2::Y * 0.18 * radius, DISC * radius), dark);
    painter.shade(&ellipse(at, DISC * radius), theme::mix(colour, theme::TEXT, 0.6), colour);
    for lamp in 0..LAMPS {
        let angle = PI * (1.0 - (f32::from(lamp) + 0.5) / f32::from(LAMPS));
        let place = at + Vec2::from_angle(angle) * DISC * radius * 0.76;
        let is_lit = fuel * f32::from(LAMPS) > f32::from(lamp);
        let pulse = 0.25 + 0.25 * (time * 5.0 - f32::from(lamp)).sin();
        let light = if is_lit { theme::mix(FLAME_CORE, theme::WARNING, pulse) } else { dark };
        painter.fill(&Outline::circle(place, 0.14 * radius), light);
    }
    let dome = Outline::circle(at - Vec2::Y * 0.3 * radius, 0.58 * radius);
    painter.shade(&dome, theme::TEXT, GLASS);
    painter.stroke(&dome, 0.07 * radius, dark);
}

fn draw_mark(painter: &Painter, saucer: &Saucer, at: Vec2, radius: f32, unit: f32) {
    let colour = theme::seat(saucer.team);
    if saucer.cause.is_some() {
        for arm in [vec2(0.6, 0.6), vec2(0.6, -0.6)] {
            painter.stroke(
                &Outline::line(at - arm * radius, at + arm * radius),
                3.0 * unit,
                colour,
            );
        }
    } else {
        painter.stroke(&Outline::circle(at, radius * 0.8), 2.0 * unit, colour);
        painter.fill(&Outline::circle(at, radius * 0.25), colour);
    }
    let beside = at + vec2(radius + 4.0 * unit, 0.0);
    painter.text(
        &fate(saucer),
        beside,
        13.0 * unit,
        Align::Left,
        theme::mix(colour, theme::TEXT, 0.5),
    );
}

/// A label for a saucer that is down: its distance, or why it crashed.
pub fn fate(saucer: &Saucer) -> String {
    match saucer.cause {
        None => format!("{:.0} m", saucer.position.x.to_f32()),
        Some(Cause::Stall) => "stall".to_owned(),
        Some(Cause::Collision) => "crash".to_owned(),
        Some(Cause::OffTrack) => "off track".to_owned(),
    }
}
