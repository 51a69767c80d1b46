//! Hulls, turrets and the bars above them.

use bitstep::view::{Color, Outline, Painter, Rect, Scene, Vec2, theme, to_float, vec2};
use bitstep_games::tanks::{Kind, Tank, Tanks};

use super::field::{CREW, HULL, PREMIUM};
use super::layout::Layout;

const IRON: Color = Color::from_hex(0x0f1518);
const RUST: Color = Color::from_hex(0x3b3634);
/// In points.
const BAR: Vec2 = vec2(76.0, 6.0);
const MOST_PIPS: u16 = 6;

/// Where a tank is at this moment, and the ways that its hull and its gun point.
pub fn pose(scene: &Scene<Tanks>, id: usize) -> [Vec2; 3] {
    let of = |tank: &Tank| {
        let [hull, gun] =
            [tank.angle, tank.angle + tank.turret_angle].map(|it| Vec2::from_angle(it.to_f32()));
        [to_float(tank.position), hull, gun]
    };
    let [from, to] = [scene.previous, scene.current].map(|state| of(&state.tanks[id]));
    [0, 1, 2].map(|part| from[part].lerp(to[part], scene.blend))
}

pub fn draw_all(painter: &Painter, layout: &Layout, scene: &Scene<Tanks>) {
    for layer in [draw_hull, draw_turret, draw_bars] {
        (0..scene.current.tanks.len()).for_each(|id| layer(painter, layout, scene, id));
    }
}

/// A kill is shown only once it is final.
fn paint(scene: &Scene<Tanks>, id: usize) -> Color {
    let tank = &scene.settled.tanks[id];
    theme::mix(theme::seat(tank.seat), RUST, if tank.is_alive() { 0.0 } else { 0.88 })
}

fn draw_hull(painter: &Painter, layout: &Layout, scene: &Scene<Tanks>, id: usize) {
    let ([at, heading, _], colour) = (pose(scene, id), paint(scene, id));
    let size = to_float(scene.game.config().model(scene.current.tanks[id].kind).size());
    let part = |centre: Vec2, share: Vec2| {
        layout.block(at + heading.rotate(centre * size), heading, share * size)
    };
    painter.fill(&part(Vec2::ZERO, Vec2::ONE), IRON);
    for link in -3..=3 {
        painter.fill(
            &part(vec2(link as f32 / 7.0, 0.0), vec2(0.06, 0.96)),
            theme::mix(IRON, colour, 0.22),
        );
    }
    painter.fill(&part(Vec2::ZERO, vec2(0.96, 0.64)), theme::mix(colour, IRON, 0.4));
    painter.fill(&part(vec2(0.42, 0.0), vec2(0.12, 0.64)), colour);
}

fn draw_turret(painter: &Painter, layout: &Layout, scene: &Scene<Tanks>, id: usize) {
    let ([at, heading, gun], colour, kind) =
        (pose(scene, id), paint(scene, id), scene.current.tanks[id].kind);
    let model = scene.game.config().model(kind);
    let (length, width) = (model.gun_length.to_f32(), model.height.to_f32());
    let turret = match kind {
        Kind::Medium => layout.circle(at, 0.31 * width),
        Kind::Heavy => layout.block(at, gun, vec2(0.66, 0.56) * width),
        Kind::Destroyer => {
            layout.block(at - heading * 0.1 * width, heading, vec2(0.95, 0.5) * width)
        }
    };
    for shape in [layout.block(at + gun * length / 2.0, gun, vec2(length, 0.13 * width)), turret] {
        painter.fill(&shape, colour);
        painter.stroke(&shape, 1.5 * layout.scale, IRON);
    }
}

fn draw_bars(painter: &Painter, layout: &Layout, scene: &Scene<Tanks>, id: usize) {
    let tank = &scene.current.tanks[id];
    if !scene.settled.tanks[id].is_alive() {
        return;
    }
    let (model, size) =
        (scene.game.config().model(tank.kind), (BAR * layout.scale).max(vec2(30.0, 3.0)));
    let lift = 0.5 * model.width.to_f32() * layout.scale + 3.6 * size.y;
    let corner = (layout.to_screen(pose(scene, id)[0]) - vec2(size.x / 2.0, lift))
        .max(layout.field.point() + 2.0);
    let share = |part: u16, whole: u16| (f32::from(part) / f32::from(whole)).min(1.0);
    let loaded = 1.0 - share(tank.reload, scene.game.reload_time(tank));
    let bars = [
        (share(tank.crew, model.crew), CREW),
        (share(tank.hull, model.hull), HULL),
        (loaded, if tank.reload == 0 { theme::WARNING } else { theme::QUIET }),
    ];
    for (row, (share, colour)) in bars.into_iter().enumerate() {
        let bar = Rect::new(
            corner.x,
            corner.y + 1.2 * size.y * row as f32,
            size.x,
            if row == 2 { 0.6 * size.y } else { size.y },
        );
        painter.fill(&Outline::rounded(bar, 1.0), IRON.with_alpha(0.8));
        painter.fill(&Outline::rounded(Rect { w: bar.w * share, ..bar }, 1.0), colour);
    }
    for pip in 0..tank.premium_shells.min(MOST_PIPS) {
        let at = corner
            + vec2(
                size.x + size.y * (1.0 + 1.1 * f32::from(pip / 3)),
                size.y * (0.5 + 1.1 * f32::from(pip % 3)),
            );
        painter.fill(&Outline::circle(at, 0.45 * size.y), PREMIUM);
    }
}
