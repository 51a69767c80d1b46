//! The fighters, with their guns and their damage.

use bitstep::view::{Align, Vec2, theme, to_float};
use brawl::{Fighter, State};

use super::art::Thing;
use super::canvas::Canvas;

/// The side of a cell of `robot.png`, and how far its middle is above a fighter's, in metres.
const CELL: f32 = 1.5;
const RAISE: f32 = 0.08;
/// At this damage, the damage label is fully red.
const DANGER: f32 = 120.0;

pub fn draw(canvas: &Canvas, state: &State, seat: u8, at: Vec2, is_own: bool) {
    let fighter = &state.fighters[usize::from(seat)];
    let colour = theme::seat(seat);
    if fighter.gun.is_charging() {
        let power = fighter.gun.power().to_f32();
        let (end, _) = brawl::trace(&state.world, fighter);
        canvas.line(at, to_float(end), 0.02 + 0.05 * power, colour.with_alpha(0.6 * power));
    }

    let tumble = f32::from(fighter.stun_frames) * 0.4 * fighter.velocity.x.to_f32().signum();
    let sprite =
        canvas.square(at + Vec2::Y * RAISE, CELL).turned(tumble).mirrored(fighter.faces_left);
    canvas.painter.image(&canvas.art.robot[cell_of(fighter, canvas.time)], sprite.tinted(colour));
    if fighter.stun_frames == 0 {
        draw_gun(canvas, fighter, at);
    }
    if fighter.shield_frames > 0 {
        let strength = (f32::from(fighter.shield_frames) / 60.0).min(1.0);
        let rim = theme::TEXT.with_alpha(0.5 * strength);
        canvas.painter.shade(&canvas.circle(at, 1.0), colour.with_alpha(0.0), rim);
    }

    let label =
        if is_own { format!("You {}%", fighter.damage) } else { format!("{}%", fighter.damage) };
    let danger = (f32::from(fighter.damage) / DANGER).min(1.0);
    let above = canvas.camera.to_screen(at + Vec2::Y * 1.3);
    let size = (0.5 * canvas.camera.scale()).clamp(12.0, 22.0);
    canvas.painter.text(&label, above + 1.0, size, Align::Centre, theme::BACKGROUND);
    canvas.painter.text(
        &label,
        above,
        size,
        Align::Centre,
        theme::mix(theme::TEXT, theme::seat(1), danger),
    );
}

fn cell_of(fighter: &Fighter, time: f32) -> usize {
    if fighter.stun_frames > 0 {
        7
    } else if !fighter.is_on_ground() {
        6
    } else if fighter.velocity.x.to_f32().abs() > 1.0 {
        2 + (12.0 * time) as usize % 4
    } else {
        (2.0 * time) as usize % 2
    }
}

fn draw_gun(canvas: &Canvas, fighter: &Fighter, at: Vec2) {
    let ahead = if fighter.faces_left { Vec2::NEG_X } else { Vec2::X };
    let aim = if fighter.gun.charge > 0 { to_float(fighter.gun.aim) } else { ahead };
    let hand = at - Vec2::Y * 0.15 + aim * 0.25;
    let sprite =
        canvas.square(hand, 1.0).mirrored(fighter.faces_left).turned(ahead.angle_between(aim));
    canvas.put(Thing::Gun, sprite);

    let power = fighter.gun.power().to_f32();
    if power > 0.0 {
        let flicker = if power < 1.0 { 0.0 } else { 0.1 * (50.0 * canvas.time).sin() };
        let spark = canvas.square(hand + aim * 0.55, 0.5 * power + flicker);
        canvas.put(Thing::Puff, spark.tinted(theme::WARNING));
    }
}
