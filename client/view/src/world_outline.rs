//! A drawing of any world as its physics sees it.

use std::f32::consts::{FRAC_PI_2, PI};

use bitstep_world::{Body, BodyKind, Geometry, TileMap, World};
use macroquad::color::Color;
use macroquad::math::{Vec2, vec2};

use crate::camera::Camera;
use crate::outline::Outline;
use crate::painter::Painter;
use crate::scene::to_float;
use crate::theme;

/// In pixels.
const LINE_WIDTH: f32 = 1.5;
const ANCHOR_RADIUS: f32 = 3.0;

/// Outlines every shape and joint of a world, for debugging. It needs the feature `world`.
///
/// Static bodies are green, kinematic ones blue, and dynamic ones orange, or grey while they sleep.
/// Sensors are yellow, and joints white.
pub fn outline_world(painter: &Painter, camera: &Camera, world: &World) {
    for body in world.bodies() {
        for shape in body.shapes() {
            let colour = if shape.is_sensor { theme::WARNING } else { colour_of(&body) };
            for outline in outlines(&shape.geometry, &body, camera) {
                painter.stroke(&outline, LINE_WIDTH, colour);
            }
        }
    }
    for joint in world.joints() {
        let [from, to] = joint.anchors().map(|anchor| camera.to_screen(to_float(anchor)));
        painter.stroke(&Outline::line(from, to), LINE_WIDTH, theme::TEXT);
        for anchor in [from, to] {
            painter.fill(&Outline::circle(anchor, ANCHOR_RADIUS), theme::TEXT);
        }
    }
}

fn colour_of(body: &Body) -> Color {
    match body.kind() {
        BodyKind::Static => theme::GOOD,
        BodyKind::Kinematic => theme::seat(0),
        BodyKind::Dynamic if body.is_asleep() => theme::QUIET,
        BodyKind::Dynamic => theme::seat(1),
    }
}

fn outlines(geometry: &Geometry, body: &Body, camera: &Camera) -> Vec<Outline> {
    let pixel = |local: &bitstep_core::Vec2| camera.to_screen(to_float(body.to_world(*local)));
    match geometry {
        Geometry::Circle { centre, radius } => {
            // The spoke shows how it turns.
            let rim = *centre + bitstep_core::Vec2::X * *radius;
            let circle = Outline::circle(pixel(centre), radius.to_f32() * camera.scale());
            vec![circle, Outline::line(pixel(centre), pixel(&rim))]
        }
        Geometry::Capsule { ends: [from, to], radius } => {
            capsule(pixel(from), pixel(to), radius.to_f32() * camera.scale())
        }
        Geometry::Polygon(corners) => {
            vec![Outline::polygon(&Vec::from_iter(corners.iter().map(pixel)))]
        }
        Geometry::Chain(points) => {
            points.windows(2).map(|edge| Outline::line(pixel(&edge[0]), pixel(&edge[1]))).collect()
        }
        Geometry::Tiles(map) => tile_edges(map, body, camera),
        _ => Vec::new(),
    }
}

fn capsule(from: Vec2, to: Vec2, radius: f32) -> Vec<Outline> {
    let along = to - from;
    let across = along.y.atan2(along.x) + FRAC_PI_2;
    let side = Vec2::from_angle(across) * radius;
    vec![
        Outline::arc(from, radius, across, across + PI),
        Outline::arc(to, radius, across - PI, across),
        Outline::line(from + side, to + side),
        Outline::line(from - side, to - side),
    ]
}

/// The edges between solid and empty tiles. A map may have millions, so only those in view are looked at.
fn tile_edges(map: &TileMap, body: &Body, camera: &Camera) -> Vec<Outline> {
    let side = map.tile_size().to_f32();
    let origin = to_float(body.position());
    let turn = to_float(body.angle().direction());
    let pixel = |column: i32, row: i32| {
        camera.to_screen(origin + turn.rotate(vec2(column as f32, row as f32) * side))
    };
    let visible = camera.visible();
    let middle = vec2(turn.x, -turn.y).rotate(visible.center() - origin) / side;
    let reach = visible.size().length() / 2.0 / side + 1.0;
    let [columns, rows] = map.size().map(i32::from);
    let in_view = |middle: f32, count| {
        ((middle - reach) as i32).max(0)..=((middle + reach) as i32).min(count)
    };

    let mut edges = Vec::new();
    for row in in_view(middle.y, rows) {
        for column in in_view(middle.x, columns) {
            let is_solid = map.is_solid(column, row);
            if is_solid != map.is_solid(column - 1, row) {
                edges.push(Outline::line(pixel(column, row), pixel(column, row + 1)));
            }
            if is_solid != map.is_solid(column, row - 1) {
                edges.push(Outline::line(pixel(column, row), pixel(column + 1, row)));
            }
        }
    }
    edges
}
