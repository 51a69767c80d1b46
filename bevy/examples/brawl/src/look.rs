//! Sprites for the objects in brawl's state. One unit is one metre.

use bevy::camera::ScalingMode;
use bevy::prelude::*;
use bitstep_bevy::runtime::bitstep_core as rules;
use bitstep_bevy::{GameEvent, MatchState, Mirror, MirrorPlugin};
use bitstep_world::BodyId;
use brawl::{Brawl, EventKind, Gift, Prop, PropKind, Terrain, Tile};

const SEAT_COLOURS: [(u8, u8, u8); 4] =
    [(56, 168, 255), (255, 107, 74), (95, 214, 139), (245, 213, 71)];

/// An object's id, which includes everything that determines its sprite.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Thing {
    /// A tile or a gift, by its column and row.
    Still(Cell, [i32; 2]),
    Body(Cell, BodyId),
    Robot {
        seat: usize,
    },
}

/// The cells of the sprite sheet `things.png`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Cell {
    Earth = 0,
    Stone = 2,
    Slope,
    Ledge,
    Plank,
    Platform,
    Crate = 8,
    Barrel,
    Repair,
    Shield,
    SuperShots,
}

/// A flash that fades.
#[derive(Component)]
struct Flash;

pub fn plugin(app: &mut App) {
    app.add_plugins(MirrorPlugin::new(things).with_longest_glide(2.0))
        .insert_resource(ClearColor(Color::srgb_u8(52, 74, 128)))
        .add_systems(Startup, |mut commands: Commands| {
            // Multisampling would bleed a sheet's neighbouring cells into each sprite.
            commands.spawn((Camera2d, Msaa::Off));
            let sea = Sprite::from_color(Color::srgb_u8(29, 90, 158), Vec2::splat(400.0));
            commands.spawn((sea, Transform::from_xyz(0.0, -200.0, 4.0)));
        })
        .add_systems(Update, (dress, frame_level, flash, fade));
}

fn to_float(point: rules::Vec2) -> Vec2 {
    Vec2::new(point.x.to_f32(), point.y.to_f32())
}

fn things(game: &Brawl, state: &brawl::State) -> Vec<(Thing, Transform)> {
    let mut things = Vec::new();
    for place in (0..game.level.width).flat_map(|x| (0..game.level.height).map(move |y| [x, y])) {
        let (cell, width) = match game.level.tile(place) {
            Tile::Earth if state.terrain.is_solid(&state.world, place) => (Cell::Earth, 1.0),
            Tile::Stone => (Cell::Stone, 1.0),
            Tile::SlopeUp => (Cell::Slope, 1.0),
            Tile::SlopeDown => (Cell::Slope, -1.0),
            Tile::Ledge => (Cell::Ledge, 1.0),
            _ => continue,
        };
        let centre = IVec2::from(place).as_vec2() + 0.5;
        things.push((Thing::Still(cell, place), at(centre, 0.0, Vec2::new(width, 1.0))));
    }
    for pickup in &state.pickups {
        let cell = match pickup.gift() {
            Some(Gift::Repair) => Cell::Repair,
            Some(Gift::Shield) => Cell::Shield,
            Some(Gift::SuperShots) => Cell::SuperShots,
            None => continue,
        };
        let centre = to_float(pickup.at);
        things.push((Thing::Still(cell, centre.as_ivec2().into()), at(centre, 1.0, Vec2::ONE)));
    }

    let mut add_body = |cell, id, size| {
        let Some(body) = state.world.body(id) else { return };
        let turn = Quat::from_rotation_z(body.angle().radians().to_f32());
        let place = at(to_float(body.position()), 1.0, size).with_rotation(turn);
        things.push((Thing::Body(cell, id), place));
    };
    for &id in &state.terrain.planks {
        add_body(Cell::Plank, id, Vec2::ONE);
    }
    for &id in &state.terrain.platforms {
        add_body(Cell::Platform, id, Vec2::new(Terrain::PLATFORM_WIDTH.to_f32(), 1.0));
    }
    for prop in &state.props {
        let cell = if prop.kind == PropKind::Crate { Cell::Crate } else { Cell::Barrel };
        add_body(cell, prop.body, Vec2::splat(Prop::SIDE.to_f32()));
    }

    for (seat, fighter) in state.fighters.iter().enumerate().filter(|(_, it)| it.is_fighting()) {
        let size = Vec2::new(if fighter.faces_left { -1.5 } else { 1.5 }, 1.5);
        things.push((Thing::Robot { seat }, at(to_float(fighter.position()), 2.0, size)));
    }
    things
}

fn at(centre: Vec2, layer: f32, size: Vec2) -> Transform {
    Transform::from_translation(centre.extend(layer)).with_scale(size.extend(1.0))
}

fn dress(
    new: Query<(Entity, &Mirror<Thing>), Added<Mirror<Thing>>>,
    assets: Res<AssetServer>,
    mut commands: Commands,
) {
    for (entity, &Mirror(thing)) in &new {
        // `side` is a cell's size in pixels. Each sheet has eight cells per row.
        let (file, index, side, (red, green, blue)) = match thing {
            Thing::Still(cell, _) | Thing::Body(cell, _) => {
                ("things.png", cell as u32, 16, (255, 255, 255))
            }
            Thing::Robot { seat } => ("robot.png", 0, 24, SEAT_COLOURS[seat]),
        };
        let corner = UVec2::new(index % 8, index / 8) * side;
        commands.entity(entity).insert(Sprite {
            image: assets.load(file),
            rect: Some(URect::from_corners(corner, corner + side).as_rect()),
            color: Color::srgb_u8(red, green, blue),
            custom_size: Some(Vec2::ONE),
            ..default()
        });
    }
}

fn frame_level(
    state: If<Res<MatchState<Brawl>>>,
    camera: Single<(&mut Transform, &mut Projection)>,
) {
    let level = &state.game().level;
    let size = IVec2::new(level.width, level.height).as_vec2();
    let (mut transform, mut projection) = camera.into_inner();
    transform.translation = (size / 2.0).extend(0.0);
    if let Projection::Orthographic(flat) = &mut *projection {
        flat.scaling_mode =
            ScalingMode::AutoMin { min_width: size.x + 4.0, min_height: size.y + 4.0 };
    }
}

fn flash(mut events: MessageReader<GameEvent<Brawl>>, mut commands: Commands) {
    for GameEvent(event) in events.read() {
        let from = to_float(event.at);
        let place = match event.kind {
            EventKind::Shot { to, is_charged, .. } => {
                let ray = to_float(to) - from;
                let size = Vec2::new(ray.length(), if is_charged { 0.4 } else { 0.1 });
                at(from + ray / 2.0, 3.0, size).with_rotation(Quat::from_rotation_z(ray.to_angle()))
            }
            EventKind::Exploded => at(from, 3.0, Vec2::splat(4.0)),
            _ => continue,
        };
        commands.spawn((Flash, Sprite::from_color(Color::WHITE, Vec2::ONE), place));
    }
}

fn fade(
    mut flashes: Query<(Entity, &mut Sprite), With<Flash>>,
    time: Res<Time>,
    mut commands: Commands,
) {
    for (entity, mut sprite) in &mut flashes {
        let alpha = sprite.color.alpha() - 4.0 * time.delta_secs();
        sprite.color.set_alpha(alpha);
        if alpha <= 0.0 {
            commands.entity(entity).despawn();
        }
    }
}
