//! Hides the seams between parts that are laid flush, such as a floor of boxes.
//!
//! A body sinks a little into what carries it, and so would catch on the next part's corner. If
//! that corner is on or under a face that the body is over, it is treated as a corner of a chain.

use crate::bounds::Bounds;
use crate::broad_phase::{Among, BroadPhase};
use crate::constants::{CONTACT_MARGIN, MILLIMETRE};
use crate::hull::Hull;
use crate::manifold::Manifold;
use crate::math::{ONE, Point, Pose, round};
use crate::part::{FLAT, Part};
use crate::proxy::Role;
use crate::tile_edges::Tiles;
use crate::tree::Found;

/// A corner that stands out of a face by no more than this is flush with it.
const FLUSH: i64 = MILLIMETRE;
/// A contact this near to a corner may be with that corner.
const NEAR: i64 = 2 * CONTACT_MARGIN;
/// The sine of the angle by which a normal may lean past that of the covering face.
const LEAN: i64 = ONE / 1000;

/// A part of a body that is not dynamic, and a part of one that is.
pub struct Meeting<'a> {
    pub bodies: [u16; 2],
    pub parts: [&'a Part; 2],
    /// B's part, in the frame of A's part.
    pub pose: Pose,
}

impl Meeting<'_> {
    /// Corrects a manifold. `placed` is B's hull in the frame of A's part.
    #[inline]
    pub fn without_seam(
        &self,
        broad: &BroadPhase,
        manifold: Manifold,
        placed: &Hull,
    ) -> Option<Manifold> {
        let part = self.parts[0];
        let Some(corner) = self.corner_at(&manifold) else { return Some(manifold) };
        let Some(cover) = self.cover(broad, part.hull.corner(corner)) else {
            return Some(manifold);
        };

        // The face on which the surface goes on from the corner, to the right (-1) or the left (1).
        let hull = &part.hull;
        let inside = match part.neighbours {
            Some(_) => -hull.normal(0).times(hull.corner(0).reach()),
            None => Point::ZERO,
        };
        let side = if cover.cross(inside - hull.corner(corner)) > 0 { 1 } else { -1 };
        let face = if side == 1 { corner } else { hull.previous(corner) };
        if part.neighbours.is_some() && face != 0 {
            return None;
        }
        let sine_to = |normal: Point| round(cover.cross(normal), 30) * side;
        if sine_to(hull.normal(face)) <= FLAT {
            Manifold::on_face(hull, face, placed, CONTACT_MARGIN, 0)
        } else {
            (sine_to(manifold.normal) >= -LEAN).then_some(manifold)
        }
    }

    /// The corner of A's part that the manifold may be with.
    #[inline]
    fn corner_at(&self, manifold: &Manifold) -> Option<usize> {
        let Part { hull, neighbours, .. } = self.parts[0];
        if hull.radius > 0 {
            return None;
        }
        let is_square_on = |face: usize| {
            let along = |point: Point| hull.normal(face).cross(point.within(1 << 31));
            let ends = along(hull.corner(face))..=along(hull.corner(hull.next(face)));
            manifold.normal == hull.normal(face)
                && (neighbours.is_some() || ends.contains(&along(self.pose.position)))
        };
        let corners = if neighbours.is_some() { 0..2 } else { hull.faces() };
        if (if neighbours.is_some() { 0..1 } else { hull.faces() }).any(is_square_on) {
            return None;
        }
        let points = [Some(manifold.first), manifold.second].into_iter().flatten();
        let near = points.flat_map(|touch| {
            corners.clone().map(move |corner| ((hull.corner(corner) - touch.point).reach(), corner))
        });
        near.min()
            .filter(|(distance, _)| *distance <= NEAR - manifold.deepest().separation.min(0))
            .map(|(_, corner)| corner)
    }

    /// The normal of another part's face that B is over, and that `corner` does not stand out of.
    fn cover(&self, broad: &BroadPhase, corner: Point) -> Option<Point> {
        let ([a, b], [own, part_b]) = (self.bodies, self.parts);
        let frame_of = |body: u16, part: &Part| {
            let pose = broad.proxy(body).pose();
            Pose { position: pose.apply(part.offset), ..pose }
        };
        let (frame, frame_b) = (frame_of(a, own), frame_of(b, part_b));
        let around_b = part_b.hull.core_bounds().grown(part_b.hull.radius + CONTACT_MARGIN);
        // A body that is not stopped as a fast one can land this deep.
        let deepest = part_b.hull.inner_radius() / 2;
        let bodies = match broad.proxy(a).role {
            Role::Static => broad.find(Among::Static, &around_b.placed(&frame_b)),
            _ => Found::from_slice(&[a]),
        };
        let mut cover = None;
        for body in bodies.into_iter().filter(|body| !broad.joints.are_joined(*body, b)) {
            let area: Bounds = around_b.placed(&broad.proxy(body).pose().sees(&frame_b));
            broad.design(body).parts_within(&area, Tiles::Edges, |part| {
                let is_own = body == a && part.id.shape() == own.id.shape();
                let Part { hull, surface, .. } = part;
                let is_solid = surface.collides_with(&part_b.surface)
                    && (own.surface.is_one_way || !surface.is_one_way);
                if cover.is_some() || is_own || !is_solid || hull.radius > 0 {
                    return;
                }
                let theirs = frame_of(body, part);
                let placed = part_b.hull.placed(&theirs.sees(&frame_b));
                let corner = theirs.undo(frame.apply(corner)).within(1 << 31);
                let covers = |face: &usize| {
                    let (normal, start) = (hull.normal(*face), hull.corner(*face));
                    (corner - start).along(normal) <= FLUSH
                        && placed.extent(-normal) + start.along(normal) <= deepest
                        && Manifold::on_face(hull, *face, &placed, CONTACT_MARGIN, 0).is_some()
                };
                let mut faces = if part.neighbours.is_some() { 0..1 } else { hull.faces() };
                cover = faces
                    .find(covers)
                    .map(|it| frame.rotation.undo(theirs.rotation.apply(hull.normal(it))));
            });
        }
        cover
    }
}
