//! Draws the manual's pictures as SVG: `cargo run -p bitstep-world --example pictures docs/images`.

use std::error::Error;
use std::path::PathBuf;

use bitstep_core::{Fixed, Vec2};
use bitstep_world::scenes::{Playground, Scene};
use bitstep_world::{Body, BodyKind, Geometry, Shape, Solver, World};

const OUTLINE: &str = "#334";

fn main() -> Result<(), Box<dyn Error>> {
    let folder = PathBuf::from(std::env::args_os().nth(1).ok_or("name a folder to write into")?);

    let mut playground = Playground::new(Solver::V2);
    (0..130).for_each(|_| playground.step(&mut Vec::new()));
    std::fs::write(folder.join("world.svg"), picture(&playground.world, [-21, -8, 30, 9]))?;

    let scenes = [
        ("pyramid", Scene { allows_sleep: true, ..Scene::pyramid(10) }, [-6, -11, 12, 12]),
        ("tumbler", Scene::tumbler(150), [-5, -5, 10, 10]),
        ("net", Scene::joint_grid(13), [-2, -2, 16, 16]),
    ];
    for (name, scene, view) in scenes {
        let (mut world, ids) = scene.build(Solver::V2);
        (0..200).for_each(|step| scene.step(&mut world, &ids, step, &mut Vec::new()));
        std::fs::write(folder.join(format!("world-{name}.svg")), picture(&world, view))?;
    }
    Ok(())
}

/// `view` is the left, top, width and height in metres, with y down as in SVG.
fn picture(world: &World, view: [i32; 4]) -> String {
    let [left, top, width, height] = view;
    let mut svg = format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="{left} {top} {width} {height}">
<rect x="{left}" y="{top}" width="100%" height="100%" fill="white"/>
<g stroke="{OUTLINE}" stroke-width="0.03" stroke-linecap="round">
"#
    );
    for body in world.bodies() {
        for shape in body.shapes() {
            svg += &draw_shape(&body, shape);
        }
    }
    for joint in world.joints() {
        svg += &line(&joint.anchors(), "#c22", Fixed::ratio(1, 10));
    }
    svg + "</g></svg>\n"
}

fn draw_shape(body: &Body, shape: &Shape) -> String {
    let colour = match body.kind() {
        _ if shape.is_sensor => "#fe86",
        BodyKind::Dynamic if body.is_asleep() => "#9bd",
        BodyKind::Dynamic => "#fa5",
        _ => "#bbb",
    };
    let placed = |points: &[Vec2]| Vec::from_iter(points.iter().map(|it| body.to_world(*it)));
    let polygon = |corners: &[Vec2]| {
        format!("<polygon points=\"{}\" fill=\"{colour}\"/>\n", listed(&placed(corners)))
    };
    let rounded = |ends: &[Vec2], radius: Fixed| {
        let inner = radius * 2 - Fixed::ratio(6, 100);
        line(&placed(ends), OUTLINE, radius * 2) + &line(&placed(ends), colour, inner)
    };
    match &shape.geometry {
        Geometry::Circle { centre, radius } => rounded(&[*centre; 2], *radius),
        Geometry::Capsule { ends, radius } => rounded(ends, *radius),
        Geometry::Polygon(corners) => polygon(corners),
        Geometry::Chain(points) => line(&placed(points), OUTLINE, Fixed::ratio(1, 20)),
        Geometry::Tiles(map) => {
            let [columns, rows] = map.size().map(i32::from);
            let corner = |x, y| Vec2::new(map.tile_size() * x, map.tile_size() * y);
            (0..columns)
                .flat_map(|x| (0..rows).map(move |y| (x, y)))
                .filter(|&(x, y)| map.is_solid(x, y))
                .map(|(x, y)| {
                    [corner(x, y), corner(x + 1, y), corner(x + 1, y + 1), corner(x, y + 1)]
                })
                .map(|corners| polygon(&corners))
                .collect()
        }
        _ => String::new(),
    }
}

fn line(points: &[Vec2], colour: &str, width: Fixed) -> String {
    let (points, width) = (listed(points), width.to_f64());
    format!(
        "<polyline points=\"{points}\" fill=\"none\" stroke=\"{colour}\" stroke-width=\"{width:.2}\"/>\n"
    )
}

fn listed(points: &[Vec2]) -> String {
    let text = |point: &Vec2| format!("{:.2},{:.2}", point.x.to_f64(), -point.y.to_f64());
    Vec::from_iter(points.iter().map(text)).join(" ")
}
