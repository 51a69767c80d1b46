//! What the camera looks at.

use bitstep_games::saucers::{Saucer, Saucers};
use bitstep_view::{Scene, Vec2};

use super::craft;

/// The camera centres on the saucers within this many metres of the foremost.
const PACK_SIZE: f32 = 30.0;

/// The selected saucer; else the leading ones of the viewer's team; else whoever still flies;
/// else the farthest landing.
pub fn find(scene: &Scene<Saucers>, selected: Option<usize>) -> Vec2 {
    let team = scene.stage.viewpoint % 2;
    leading_pack(scene, |index, _| selected == Some(index))
        .or_else(|| leading_pack(scene, |_, saucer| saucer.team == team && saucer.is_flying()))
        .or_else(|| leading_pack(scene, |_, saucer| saucer.is_flying()))
        .or_else(|| leading_pack(scene, |_, _| true))
        .unwrap_or_default()
}

/// The centre of the leading pack among the wanted saucers. `None` if no saucer is wanted.
fn leading_pack(
    scene: &Scene<Saucers>,
    is_wanted: impl Fn(usize, &Saucer) -> bool,
) -> Option<Vec2> {
    let saucers = &scene.current.saucers;
    let wanted = (0..saucers.len()).filter(|&index| is_wanted(index, &saucers[index]));
    let places: Vec<Vec2> = wanted.map(|index| craft::place(scene, index)).collect();
    let front = *places.iter().max_by(|a, b| a.x.total_cmp(&b.x))?;
    let pack = places.iter().filter(|place| place.distance(front) < PACK_SIZE);
    Some(pack.clone().sum::<Vec2>() / pack.count() as f32)
}
