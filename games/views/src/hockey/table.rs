//! The table and what lies on it.

use std::f32::consts::PI;

use bitstep_games::hockey::Config;
use bitstep_view::{Color, Outline, Painter, Rect, Vec2, theme, vec2};

use super::layout::Layout;
use super::places::Places;

const ICE: Color = Color::from_hex(0xf4f8fd);
const ICE_AT_THE_RAIL: Color = Color::from_hex(0xd3e0f0);
const RAIL: Color = Color::from_hex(0x27354f);
const MARKING: Color = Color::from_hex(0x8da2c4);
const SLOT: Color = Color::from_hex(0x04070e);
const PUCK: Color = Color::from_hex(0x141a28);
const HALO: Color = Color::new(1.0, 0.62, 0.1, 0.6);
const SHADOW: Color = Color::new(0.02, 0.05, 0.15, 0.4);
/// In the layout's units.
const RAIL_WIDTH: f32 = 3.6;
const HOLE_SPACING: f32 = 4.0;
/// With fewer pixels per unit, the air holes would be invisible.
const SMALLEST_WITH_HOLES: f32 = 4.0;

pub fn draw_table<const N: usize>(painter: &Painter, layout: &Layout, config: &Config<N>) {
    let surface = layout.surface;
    let unit = layout.unit();
    let corner = layout.pixels(config.corner_radius);
    let rail = RAIL_WIDTH * unit;
    let grown = |by: f32| {
        let size = surface.size() + 2.0 * by;
        Outline::rounded(Rect::new(surface.x - by, surface.y - by, size.x, size.y), corner + by)
    };
    painter.glow(&grown(rail), 9.0 * unit, theme::RIM.with_alpha(0.45));
    painter.stroke(&grown(rail / 2.0 - 0.5), rail + 1.0, RAIL);
    painter.stroke(&grown(rail), 0.25 * unit, theme::mix(RAIL, theme::TEXT, 0.25));
    painter.shade(&grown(0.0), ICE, ICE_AT_THE_RAIL);
    if unit > SMALLEST_WITH_HOLES {
        draw_air_holes(painter, surface, corner, unit);
    }
    draw_markings(painter, layout, config);
    painter.glow(&grown(0.0), -1.6 * unit, SHADOW);
}

fn draw_markings<const N: usize>(painter: &Painter, layout: &Layout, config: &Config<N>) {
    let (unit, size, centre) = (layout.unit(), layout.size(), layout.surface.center());
    let at = |x, y| centre + layout.turned(vec2(x, y));
    let across = |y: f32| Outline::line(at(-size.x / 2.0, y), at(size.x / 2.0, y));
    painter.stroke(&across(0.0), 0.55 * unit, MARKING);
    painter.stroke(&Outline::circle(centre, size.x * 0.16), 0.45 * unit, MARKING);
    painter.fill(&Outline::circle(centre, 0.9 * unit), MARKING);
    for seat in 0..2 {
        let (outward, colour) = (layout.toward_end(seat), theme::seat(seat));
        painter.stroke(
            &across(layout.end_of(seat) * size.y / 6.0),
            0.3 * unit,
            colour.with_alpha(0.4),
        );
        let mouth = centre + outward * size.y / 2.0;
        draw_goal(painter, mouth, outward, layout.pixels(config.goal_width), unit, colour);
    }
}

fn draw_air_holes(painter: &Painter, surface: Rect, corner: f32, unit: f32) {
    let spacing = HOLE_SPACING * unit;
    let half = surface.size() / 2.0;
    let reach = (half / spacing).as_ivec2();
    for x in -reach.x..=reach.x {
        for y in -reach.y..=reach.y {
            let offset = vec2(x as f32, y as f32) * spacing;
            // The surface is a smaller rectangle, the core, grown by the corners' radius.
            let beyond_core = (offset.abs() - (half - corner)).max(Vec2::ZERO);
            if beyond_core.length() < corner - unit {
                // A dash is as good as a disc at this size, and much cheaper.
                let [from, to] =
                    [-0.15, 0.15].map(|x| surface.center() + offset + Vec2::X * x * unit);
                painter.stroke(&Outline::line(from, to), 0.3 * unit, MARKING.with_alpha(0.55));
            }
        }
    }
}

fn draw_goal(painter: &Painter, mouth: Vec2, outward: Vec2, width: f32, unit: f32, colour: Color) {
    let sideways = outward.perp();
    let from = sideways.y.atan2(sideways.x);
    let crease = Outline::arc(mouth, width * 0.85, from, from + PI);
    painter.stroke(&crease, 0.45 * unit, colour.with_alpha(0.8));
    let depth = RAIL_WIDTH * unit * 0.8;
    let corners = [(-0.5, 0.0), (0.5, 0.0), (0.5, depth), (-0.5, depth)];
    let [left, right, far_right, far_left] =
        corners.map(|(x, y)| mouth + sideways * x * width + outward * y);
    painter.fill(&Outline::polygon(&[left, right, far_right, far_left]), SLOT);
    painter.stroke(&Outline::line(far_left, far_right), 0.6 * unit, colour);
}

pub fn draw_pieces<const N: usize>(
    painter: &Painter,
    layout: &Layout,
    config: &Config<N>,
    places: Places<N>,
) {
    draw_puck(painter, layout, config, places.puck);
    for (seat, at) in (0..).zip(places.mallets) {
        draw_mallet(painter, layout, config, seat, at);
    }
}

fn draw_puck<const N: usize>(painter: &Painter, layout: &Layout, config: &Config<N>, at: Vec2) {
    let at = layout.to_screen(at);
    let radius = layout.pixels(config.puck_radius);
    painter.glow(&Outline::circle(at + radius * 0.1, radius * 0.85), radius * 0.55, SHADOW);
    // The halo makes a small puck easy to follow.
    painter.glow(&Outline::circle(at, radius), radius, HALO);
    painter.fill(&Outline::circle(at, radius), PUCK);
    painter.stroke(&Outline::circle(at, radius * 0.62), radius * 0.14, theme::WARNING);
}

fn draw_mallet<const N: usize>(
    painter: &Painter,
    layout: &Layout,
    config: &Config<N>,
    seat: u8,
    at: Vec2,
) {
    let at = layout.to_screen(at);
    let radius = layout.pixels(config.mallet_radius);
    let disc = |shift: f32, share: f32| Outline::circle(at + radius * shift, radius * share);
    let colour = theme::seat(seat % 2);
    let dark = theme::mix(colour, SLOT, 0.35);
    let light = theme::mix(colour, ICE, 0.55);
    painter.glow(&disc(0.12, 0.8), radius * 0.65, SHADOW);
    painter.fill(&disc(0.0, 1.0), dark);
    painter.fill(&disc(0.0, 0.92), colour);
    painter.shade(&disc(0.0, 0.72), colour, dark);
    // Partners differ by the knob: the second's is white.
    let knob = if seat < 2 { [light, colour] } else { [ICE, light] };
    painter.shade(&disc(-0.03, 0.46), knob[0], knob[1]);
}
