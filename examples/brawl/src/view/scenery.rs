//! All but the fighters: the sky, the map, the props, the gifts and the sea.

use bitstep::view::{Bodies, Color, Outline, Rect, Sprite, Vec2, to_float, vec2};
use brawl::{Gift, Level, Prop, PropKind, State, Terrain, Tile};

use super::art::Thing;
use super::canvas::Canvas;

const SEA: Color = Color::from_hex(0x1d5a9e);
const LIT_FUSE: Color = Color::from_hex(0x804040);

pub fn draw_sky(canvas: &Canvas, area: Rect) {
    let sky = &canvas.art.sky;
    let size = sky.size() * (area.size() / sky.size()).max_element();
    // The sky's bottom edge stays on the horizon, as long as the image still covers the top of the view.
    let horizon = canvas.camera.to_screen(Vec2::ZERO).y.min(area.y + size.y);
    canvas.painter.image(sky, Sprite::new(vec2(area.center().x, horizon - size.y / 2.0), size));
}

pub fn draw_map(canvas: &Canvas, level: &Level, state: &State) {
    let is_solid = |place| state.terrain.is_solid(&state.world, place);
    for row in 0..level.height {
        for column in 0..level.width {
            let sprite = canvas.square(vec2(column as f32, row as f32) + 0.5, 1.0);
            match level.tile([column, row]) {
                Tile::Earth if !is_solid([column, row]) => {
                    canvas.put(Thing::Earth, sprite.tinted(Color::new(1.0, 1.0, 1.0, 0.12)));
                }
                Tile::Earth if is_covered(level.tile([column, row + 1])) => {
                    canvas.put(Thing::Earth, sprite)
                }
                Tile::Earth => canvas.put(Thing::Grass, sprite),
                Tile::Stone => canvas.put(Thing::Stone, sprite),
                Tile::SlopeUp => canvas.put(Thing::Slope, sprite),
                Tile::SlopeDown => canvas.put(Thing::Slope, sprite.mirrored(true)),
                Tile::Ledge => canvas.put(Thing::Ledge, sprite),
                _ => {}
            }
        }
    }
}

fn is_covered(above: Tile) -> bool {
    matches!(above, Tile::Earth | Tile::Stone | Tile::SlopeUp | Tile::SlopeDown)
}

pub fn draw_bodies(canvas: &Canvas, bodies: &Bodies, state: &State) {
    for pose in state.terrain.planks.iter().filter_map(|id| bodies.pose(*id)) {
        canvas.put(Thing::Plank, canvas.square(pose.position, 1.0).turned(pose.angle));
    }
    let width = Terrain::PLATFORM_WIDTH.to_f32();
    for pose in state.terrain.platforms.iter().filter_map(|id| bodies.pose(*id)) {
        for index in 0..width as u8 {
            let right = f32::from(index) + 0.5 - width / 2.0;
            canvas.put(Thing::Platform, canvas.square(pose.to_world(Vec2::X * right), 1.0));
        }
    }
    for prop in &state.props {
        let Some(pose) = bodies.pose(prop.body) else { continue };
        let sprite = canvas.square(pose.position, Prop::SIDE.to_f32()).turned(pose.angle);
        match (prop.kind, prop.fuse) {
            (PropKind::Crate, _) => canvas.put(Thing::Crate, sprite),
            (PropKind::Barrel, Some(fuse)) if fuse % 8 < 4 => {
                canvas.put(Thing::Barrel, sprite.tinted(LIT_FUSE))
            }
            (PropKind::Barrel, _) => canvas.put(Thing::Barrel, sprite),
        }
    }
}

pub fn draw_gifts(canvas: &Canvas, state: &State) {
    for pickup in &state.pickups {
        let thing = match pickup.gift() {
            Some(Gift::Repair) => Thing::Repair,
            Some(Gift::Shield) => Thing::Shield,
            Some(Gift::SuperShots) => Thing::SuperShots,
            None => continue,
        };
        let bob = 0.1 + 0.1 * (4.0 * canvas.time).sin();
        canvas.put(thing, canvas.square(to_float(pickup.at) + Vec2::Y * bob, 0.9));
    }
}

pub fn draw_sea(canvas: &Canvas, area: Rect) {
    let depths = canvas.camera.to_screen(vec2(0.0, -0.5)).y;
    if depths < area.bottom() {
        let below = Rect { y: depths, h: area.bottom() - depths, ..area };
        canvas.painter.fill(&Outline::rounded(below, 0.0), SEA);
    }
    let visible = canvas.camera.visible();
    let drift = (0.6 * canvas.time).fract();
    for column in visible.x as i32 - 2..visible.right() as i32 + 2 {
        canvas.put(Thing::Wave, canvas.square(vec2(column as f32 + drift, -0.2), 1.0));
    }
}
