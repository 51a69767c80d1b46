//! The last word on where a body may be, whatever has pressed on it.
//!
//! Each part has a core: a circle of half its inner radius. No core gets more than halfway into a
//! static part, and one that a static part has been built round gets no deeper. So nothing leaves a closed level.

use bitstep_core::{Fixed, Vec2};

use crate::bounds::Bounds;
use crate::broad_phase::{Among, BroadPhase};
use crate::constants::TOP_PUSH;
use crate::gap::{ANY_WIDTH, gap};
use crate::hull::Hull;
use crate::math::{ONE, Point, Pose, angle_of, length_of, steps_of};
use crate::part::Part;
use crate::proxy::Role;
use crate::settings::within;
use crate::state::State;
use crate::tile_edges::Tiles;

/// After this many corrections, a body stays where it was.
const MOST_CORRECTIONS: usize = 4;
const MOST_ADVANCES: usize = 8;
/// A correction overshoots by this, so that rounding cannot let a body creep.
const EXCESS: i64 = 8;

enum Trespass {
    /// A core must end this much farther along the normal.
    Enters { normal: Point, depth: i64 },
    /// A core starts inside a solid tile. The way out is zero if there is none.
    IsBuried { way_out: Point },
}

/// Corrects the pose that a body has reached. `broad` holds the poses from the step's start.
pub fn keep_out_of_statics(state: &mut State, broad: &BroadPhase, body: u16) {
    let (proxy, settings) = (broad.proxy(body), state.settings);
    if proxy.role != Role::Awake {
        return;
    }
    let (start, now) = (proxy.pose(), &mut state.bodies[usize::from(body)]);
    let mut is_being_dug_out = false;
    for _ in 0..MOST_CORRECTIONS {
        let end = Pose::new(Point::of(now.centre), steps_of(now.angle));
        match first_trespass(broad, body, [start, end], is_being_dug_out) {
            None => return,
            Some(Trespass::Enters { normal, depth }) => {
                now.centre = (end.position + normal.times(depth + EXCESS)).in_metres();
                let normal = normal.as_direction();
                let velocity = now.velocity - normal * now.velocity.dot(normal).min(Fixed::ZERO);
                now.velocity = within(velocity, settings.top_speed());
            }
            Some(Trespass::IsBuried { way_out }) => {
                let stride =
                    way_out.within(length_of(TOP_PUSH / i32::from(settings.steps_per_second)));
                (now.centre, now.angle) =
                    ((start.position + stride).in_metres(), angle_of(proxy.angle()));
                (now.velocity, now.spin, is_being_dug_out) = (Vec2::ZERO, Fixed::ZERO, true);
                if way_out != Point::ZERO {
                    now.rest = 0;
                }
            }
        }
    }
    (now.centre, now.angle) = (start.position.in_metres(), angle_of(proxy.angle()));
    (now.velocity, now.spin) = (Vec2::ZERO, Fixed::ZERO);
}

fn first_trespass(
    broad: &BroadPhase,
    body: u16,
    poses: [Pose; 2],
    is_being_dug_out: bool,
) -> Option<Trespass> {
    for part in broad.design(body).parts.iter().filter(|part| !part.surface.is_sensor) {
        let core = Hull::circle(part.hull.inner_radius() / 2);
        let path = poses.map(|pose| pose.apply(part.offset));
        for other in broad.find(Among::Static, &Bounds::of_points(path).grown(core.radius)) {
            if broad.joints.are_joined(body, other) {
                continue;
            }
            let (frame, design) = (broad.proxy(other).pose(), broad.design(other));
            let [from, to] = path.map(|point| frame.undo(point));
            let mut maps = design.tile_maps().filter(|(.., surface)| {
                !surface.is_one_way && surface.collides_with(&part.surface)
            });
            let tomb = maps.find(|(_, map, _)| map.is_solid_at(from));
            if let Some((_, map, _)) = tomb.filter(|_| !is_being_dug_out) {
                let [start, _] = poses;
                let is_open = |way: &Point| {
                    let end = Pose { position: start.position + *way, ..start };
                    first_trespass(broad, body, [start, end], true).is_none()
                };
                let way_out = (map.ways_out(from))
                    .map(|(way, distance)| frame.rotation.apply(way.times(distance + EXCESS)))
                    .find(is_open);
                return Some(Trespass::IsBuried { way_out: way_out.unwrap_or(Point::ZERO) });
            }
            let own_tile = tomb.map(|(shape, map, _)| map.square_id(map.tile_at(from), shape));
            let mut first = None;
            design.parts_within(
                &Bounds::of_points([from, to]).grown(core.radius),
                Tiles::Squares,
                |solid| {
                    let blocks =
                        solid.surface.collides_with(&part.surface) && !solid.surface.is_one_way;
                    if blocks && Some(solid.id) != own_tile {
                        let entry =
                            entry(solid, &core, from - solid.offset, (to - from).within(1 << 30));
                        first = first.into_iter().chain(entry).min_by_key(|(time, ..)| *time);
                    }
                },
            );
            if let Some((_, normal, depth)) = first {
                return Some(Trespass::Enters { normal: frame.rotation.apply(normal), depth });
            }
        }
    }
    None
}

/// If the core enters the part, or gets deeper in it: the Q30 time, the normal there, and how far
/// past that side the core ends.
fn entry(solid: &Part, core: &Hull, from: Point, motion: Point) -> Option<(i64, Point, i64)> {
    if solid.is_behind(from) {
        return None;
    }
    let (mut time, mut floor) = (0, 0);
    for count in 1.. {
        let gap = gap(&solid.hull, &core.placed(&Pose::at(from + motion.times(time))), ANY_WIDTH)?;
        if count == 1 {
            floor = gap.separation.min(0);
        }
        let (room, closing) = (gap.separation - floor, -motion.along(gap.normal));
        let depth = -motion.times(ONE - time).along(gap.normal) - room;
        if depth <= 0 || closing <= 0 {
            break;
        }
        if room <= EXCESS || count == MOST_ADVANCES {
            return Some((time, gap.normal, depth));
        }
        time += (room << 30) / closing;
    }
    None
}
