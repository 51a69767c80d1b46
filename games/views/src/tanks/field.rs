//! The bonuses and the shells.

use bitstep_games::tanks::{BonusKind, ShellKind, Tanks};
use bitstep_view::{Align, Color, Outline, Painter, Rect, Scene, Vec2, theme, to_float, vec2};

use super::ground::SOOT;
use super::layout::Layout;

pub const CREW: Color = Color::from_hex(0x5fd68b);
pub const HULL: Color = Color::from_hex(0x8fb8de);
pub const PREMIUM: Color = Color::from_hex(0xffa53d);
/// A bonus fades over its last frames.
const FADING_FRAMES: f32 = 180.0;

pub fn draw_bonuses(painter: &Painter, layout: &Layout, scene: &Scene<Tanks>) {
    let side = scene.game.config().bonuses.size.to_f32() * layout.scale;
    for bonus in &scene.current.bonuses {
        let at = layout.to_screen(to_float(bonus.position));
        painter.faint(0.25 + f32::from(bonus.life) / FADING_FRAMES, || {
            draw_bonus(painter, bonus.kind, at, side);
        });
    }
}

/// `at` and `side` are in pixels.
pub fn draw_bonus(painter: &Painter, kind: BonusKind, at: Vec2, side: f32) {
    // Each sign is bars: an offset as a share of the side, and an angle in radians.
    let (colour, sign): (_, &[_]) = match kind {
        BonusKind::Medikit => (CREW, &[(0.0, 0.0), (0.0, 1.57)]),
        BonusKind::RepairKit => (HULL, &[(0.0, 0.78), (0.0, -0.78)]),
        BonusKind::AmmoCrate => (PREMIUM, &[(-0.26, 1.57), (0.0, 1.57), (0.26, 1.57)]),
    };
    let square = Rect::new(at.x - side / 2.0, at.y - side / 2.0, side, side);
    let box_shape = Outline::rounded(square, 0.15 * side);
    painter.glow(&box_shape, 0.35 * side, colour.with_alpha(0.45));
    painter.shade(&box_shape, theme::mix(colour, theme::TEXT, 0.4), colour);
    for &(offset, angle) in sign {
        let middle = at + Vec2::X * offset * side;
        let half = Vec2::from_angle(angle) * 0.34 * side;
        painter.stroke(&Outline::line(middle - half, middle + half), 0.17 * side, SOOT);
    }
}

pub fn draw_shells(painter: &Painter, layout: &Layout, scene: &Scene<Tanks>) {
    for shell in &scene.current.shells {
        let ammunition = scene.game.config().ammunition(shell.kind);
        let velocity = to_float(shell.velocity);
        let at = to_float(shell.position) - velocity * (1.0 - scene.blend);
        let colour = if shell.kind == ShellKind::Premium { PREMIUM } else { theme::TEXT };
        let size = vec2(ammunition.width.to_f32(), ammunition.height.to_f32());
        let tracer = layout.line(at - velocity * 2.5, at);
        painter.stroke(
            &tracer,
            0.6 * size.y * layout.scale,
            theme::seat(shell.seat).with_alpha(0.45),
        );
        painter.fill(&layout.block(at, Vec2::from_angle(shell.angle.to_f32()), size), colour);
    }
}

pub fn draw_intents(painter: &Painter, layout: &Layout, scene: &Scene<Tanks>) {
    for (seat, intent) in scene.stage.intents {
        let colour = theme::seat(*seat);
        for ends in intent.paths.iter().flat_map(|path| path.windows(2)) {
            painter.stroke(&layout.line(to_float(ends[0]), to_float(ends[1])), 1.0, colour);
        }
        if let Some(start) = intent.paths.last().and_then(|path| path.first()) {
            let at = layout.to_screen(to_float(*start)) + Vec2::Y * 64.0 * layout.scale;
            painter.text(intent.label, at, 13.0 * layout.unit, Align::Centre, colour);
        }
    }
}
