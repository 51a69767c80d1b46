//! Hulls, turrets and the bars above them.

use bitstep_games::tanks::{Kind, Tank, Tanks};
use bitstep_view::{Align, Color, Outline, Painter, Rect, Scene, Vec2, theme, to_float, vec2};

use super::field::{CREW, HULL, PREMIUM};
use super::ground::SOOT;
use super::layout::Layout;
use crate::scenery::ambient_time;

const IRON: Color = Color::from_hex(0x0f1518);
const STEEL: Color = Color::from_hex(0x4a4f52);
const RUST: Color = Color::from_hex(0x3b3634);
/// In points.
const BAR: Vec2 = vec2(76.0, 6.0);
/// From the top: the crew, the hull, and the gun once it is loaded.
pub const BAR_COLOURS: [Color; 3] = [CREW, HULL, theme::WARNING];
/// Tanks that are this near, in the view's units, are not named.
const CROWD: f32 = 130.0;
/// Each premium shell is shown as a pip, up to this many.
const MOST_PIPS: u16 = 6;

/// Where a tank is, and the directions in which its hull and its gun point.
pub struct Pose {
    pub at: Vec2,
    pub heading: Vec2,
    pub gun: Vec2,
}

impl Pose {
    /// Interpolates between the scene's two states.
    pub fn blended(scene: &Scene<Tanks>, id: usize) -> Self {
        let from = Self::of(&scene.previous.tanks[id]);
        let to = Self::of(&scene.current.tanks[id]);
        Self {
            at: from.at.lerp(to.at, scene.blend),
            heading: from.heading.lerp(to.heading, scene.blend),
            gun: from.gun.lerp(to.gun, scene.blend),
        }
    }

    fn of(tank: &Tank) -> Self {
        Self {
            at: to_float(tank.position),
            heading: Vec2::from_angle(tank.angle.to_f32()),
            gun: Vec2::from_angle((tank.angle + tank.turret_angle).to_f32()),
        }
    }
}

pub fn draw_all(painter: &Painter, layout: &Layout, scene: &Scene<Tanks>) {
    let layers = [draw_hull, draw_turret, draw_smoke, draw_bars, draw_label];
    for layer in &layers[..if scene.stage.is_picture { 3 } else { 5 }] {
        for id in 0..scene.current.tanks.len() {
            layer(painter, layout, scene, id);
        }
    }
}

/// A kill is shown only once it is settled.
fn colour_of(scene: &Scene<Tanks>, id: usize) -> Color {
    let tank = &scene.settled.tanks[id];
    theme::mix(theme::seat(tank.seat), RUST, if tank.is_alive() { 0.0 } else { 0.88 })
}

fn draw_hull(painter: &Painter, layout: &Layout, scene: &Scene<Tanks>, id: usize) {
    let Pose { at, heading, .. } = Pose::blended(scene, id);
    let colour = colour_of(scene, id);
    let size = to_float(scene.game.config().model(scene.current.tanks[id].kind).size());
    let part = |centre: Vec2, share: Vec2| {
        layout.block(at + heading.rotate(centre * size), heading, share * size)
    };
    painter.glow(&part(Vec2::ZERO, Vec2::ONE), 12.0 * layout.scale, SOOT.with_alpha(0.7));
    painter.fill(&part(Vec2::ZERO, Vec2::ONE), IRON);
    // The links keep their places on the ground as the tank rolls over them.
    let rolled = (at.dot(heading) / size.x * 7.0).rem_euclid(1.0);
    for link in -3..=3 {
        let along = (link as f32 + 0.5 - rolled) / 7.4;
        painter.fill(&part(vec2(along, 0.0), vec2(0.06, 0.96)), STEEL);
    }
    let armour =
        [(-0.48, -0.33), (0.3, -0.33), (0.5, -0.2), (0.5, 0.2), (0.3, 0.33), (-0.48, 0.33)];
    let armour = armour.map(|(x, y)| layout.to_screen(at + heading.rotate(vec2(x, y) * size)));
    let dark = theme::mix(colour, IRON, 0.55);
    painter.shade(&Outline::polygon(&armour), theme::mix(colour, IRON, 0.1), dark);
    for vent in [-0.42, -0.35] {
        painter.fill(&part(vec2(vent, 0.0), vec2(0.035, 0.44)), IRON.with_alpha(0.7));
    }
    painter.fill(&part(vec2(0.44, 0.0), vec2(0.07, 0.36)), colour);
}

/// A wreck burns, and its smoke drifts off.
fn draw_smoke(painter: &Painter, layout: &Layout, scene: &Scene<Tanks>, id: usize) {
    if scene.settled.tanks[id].is_alive() {
        return;
    }
    let (at, time) = (Pose::blended(scene, id).at, ambient_time(&scene.stage) + id as f32);
    let flame = layout.circle(at, 20.0 + 4.0 * (time * 9.0).sin());
    painter.shade(&flame, theme::WARNING, PREMIUM.with_alpha(0.0));
    for puff in 0..4 {
        let age = (time * 0.4 + puff as f32 / 4.0).fract();
        let cloud = layout.circle(at + vec2(34.0, -60.0) * age, 16.0 + 28.0 * age);
        painter.shade(&cloud, SOOT.with_alpha(0.85 * (1.0 - age)), SOOT.with_alpha(0.0));
    }
}

fn draw_turret(painter: &Painter, layout: &Layout, scene: &Scene<Tanks>, id: usize) {
    let Pose { at, heading, gun } = Pose::blended(scene, id);
    let colour = colour_of(scene, id);
    let kind = scene.current.tanks[id].kind;
    let model = scene.game.config().model(kind);
    let length = model.gun_length.to_f32();
    let width = model.height.to_f32();
    let turret = match kind {
        Kind::Medium => layout.circle(at, 0.31 * width),
        Kind::Heavy => layout.block(at, gun, vec2(0.66, 0.56) * width),
        Kind::Destroyer => {
            layout.block(at - heading * 0.1 * width, heading, vec2(0.95, 0.5) * width)
        }
    };
    let barrel = layout.block(at + gun * length / 2.0, gun, vec2(length, 0.13 * width));
    let muzzle = layout.block(at + gun * 0.94 * length, gun, vec2(0.12 * length, 0.2 * width));
    let (light, dark) = (theme::mix(colour, theme::TEXT, 0.3), theme::mix(colour, IRON, 0.25));
    for shape in [barrel, muzzle, turret] {
        painter.shade(&shape, light, dark);
        painter.stroke(&shape, 1.5 * layout.scale, IRON);
    }
    let hatch = layout.circle(at - gun * 0.08 * width, 0.11 * width);
    painter.stroke(&hatch, 2.0 * layout.scale, IRON.with_alpha(0.7));
}

fn draw_bars(painter: &Painter, layout: &Layout, scene: &Scene<Tanks>, id: usize) {
    let tank = &scene.current.tanks[id];
    if !scene.settled.tanks[id].is_alive() {
        return;
    }
    let model = scene.game.config().model(tank.kind);
    let size = (BAR * layout.scale).max(vec2(30.0, 3.0));
    let lift = 0.5 * model.width.to_f32() * layout.scale + 3.6 * size.y;
    let corner = (layout.to_screen(Pose::blended(scene, id).at) - vec2(size.x / 2.0, lift))
        .max(layout.field.point() + 2.0);
    let share = |part: u16, whole: u16| (f32::from(part) / f32::from(whole)).min(1.0);
    let loaded = 1.0 - share(tank.reload, scene.game.reload_time(tank));
    let [crew, hull, gun] = BAR_COLOURS;
    let bars = [
        (share(tank.crew, model.crew), size.y, crew),
        (share(tank.hull, model.hull), size.y, hull),
        (loaded, 0.6 * size.y, if tank.reload == 0 { gun } else { theme::QUIET }),
    ];
    for (row, (share, height, colour)) in bars.into_iter().enumerate() {
        let bar = Rect::new(corner.x, corner.y + 1.2 * size.y * row as f32, size.x, height);
        painter.fill(&Outline::rounded(bar, 1.0), IRON.with_alpha(0.8));
        painter.fill(&Outline::rounded(Rect { w: bar.w * share, ..bar }, 1.0), colour);
    }
    for pip in 0..tank.premium_shells.min(MOST_PIPS) {
        let column = f32::from(pip / 3);
        let row = f32::from(pip % 3);
        let at = corner + vec2(size.x + size.y * (1.0 + 1.1 * column), size.y * (0.5 + 1.1 * row));
        painter.fill(&Outline::circle(at, 0.45 * size.y), PREMIUM);
    }
}

/// Draws the player's name under a tank, kept within the field.
fn draw_label(painter: &Painter, layout: &Layout, scene: &Scene<Tanks>, id: usize) {
    let tank = &scene.settled.tanks[id];
    let Some(name) = scene.stage.names.get(usize::from(tank.seat)) else { return };
    let is_own = scene.stage.people.contains(&tank.seat);
    // In a crowd a name would cover another tank's bars. The scoreboard has the colours.
    let is_near = |(other, it): (usize, &Tank)| {
        other != id
            && it.is_alive()
            && to_float(it.position - tank.position).length() * layout.scale < CROWD * layout.unit
    };
    if !tank.is_alive() || (!is_own && scene.settled.tanks.iter().enumerate().any(is_near)) {
        return;
    }
    let size = if is_own { 16.0 } else { 12.0 } * layout.unit;
    let label = painter.shortened(if is_own { "You" } else { name }, size, 110.0 * layout.unit);
    let reach = 0.75 * scene.game.config().model(tank.kind).width.to_f32() * layout.scale;
    let under = layout.to_screen(Pose::blended(scene, id).at) + Vec2::Y * (reach + 0.5 * size);
    let margin = vec2(painter.width(&label, size) / 2.0, size) + 2.0;
    let field = layout.field;
    let at = under.min(field.point() + field.size() - margin).max(field.point() + margin);
    let colour =
        if is_own { theme::TEXT } else { theme::mix(theme::seat(tank.seat), theme::TEXT, 0.4) };
    painter.text(&label, at, size, Align::Centre, colour);
}
