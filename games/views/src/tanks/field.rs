//! The ground, and all on it but the tanks.

use bitstep_games::tanks::{BonusKind, ShellKind, Tanks};
use bitstep_view::{Align, Color, Outline, Painter, Rect, Scene, Vec2, theme, to_float, vec2};

use super::layout::Layout;

const GROUND: Color = Color::from_hex(0x1d2a2c);
const GRID: Color = Color::from_hex(0x253638);
const CONCRETE: Color = Color::from_hex(0x59657a);
pub const CREW: Color = Color::from_hex(0x5fd68b);
pub const HULL: Color = Color::from_hex(0x8fb8de);
pub const PREMIUM: Color = Color::from_hex(0xffa53d);
/// In points.
const GRID_STEP: usize = 80;
/// A bonus fades over its last frames.
const FADING_FRAMES: f32 = 180.0;

pub fn draw_ground(painter: &Painter, layout: &Layout, scene: &Scene<Tanks>) {
    let config = scene.game.config();
    let size = vec2(config.field.width.to_f32(), config.field.height.to_f32());
    let outline = Outline::rounded(layout.field, 2.0);
    painter.fill(&outline, GROUND);
    for (along, across) in [(Vec2::X, Vec2::Y), (Vec2::Y, Vec2::X)] {
        for distance in (GRID_STEP..size.dot(along) as usize).step_by(GRID_STEP) {
            let from = along * distance as f32;
            painter.stroke(&layout.line(from, from + across * size), 1.0, GRID);
        }
    }
    painter.stroke(&outline, 3.0 * layout.unit, CONCRETE);
    if let Some(obstacle) = scene.game.obstacle() {
        let block = layout.block(to_float(obstacle.centre), Vec2::X, to_float(obstacle.half) * 2.0);
        painter.shade(&block, CONCRETE, theme::mix(CONCRETE, GROUND, 0.4));
    }
}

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
    painter.fill(&Outline::rounded(square, 0.0), colour);
    for &(offset, angle) in sign {
        let middle = at + Vec2::X * offset * side;
        let half = Vec2::from_angle(angle) * 0.34 * side;
        painter.stroke(&Outline::line(middle - half, middle + half), 0.17 * side, GROUND);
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
