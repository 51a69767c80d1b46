//! The teams that a person may pick from the menu.

use bitstep_games::tanks::Kind;

const KINDS: [Kind; 3] = [Kind::Medium, Kind::Heavy, Kind::Destroyer];

/// Every mix of kinds, with its title. Order within a team matters little, so each mix comes once.
pub fn all(team_size: usize) -> Vec<(String, Vec<Kind>)> {
    mixes(team_size, &KINDS).into_iter().map(|mix| (title(&mix), mix)).collect()
}

/// Every team of `size` whose tanks are in the order of `kinds`.
fn mixes(size: usize, kinds: &[Kind]) -> Vec<Vec<Kind>> {
    if size == 0 {
        return vec![Vec::new()];
    }
    let mut teams = Vec::new();
    for (index, &first) in kinds.iter().enumerate() {
        for mut team in mixes(size - 1, &kinds[index..]) {
            team.insert(0, first);
            teams.push(team);
        }
    }
    teams
}

/// Such as "2 medium, 1 heavy".
fn title(mix: &[Kind]) -> String {
    let parts: Vec<_> =
        mix.chunk_by(Kind::eq).map(|same| format!("{} {}", same.len(), name(same[0]))).collect();
    parts.join(", ")
}

fn name(kind: Kind) -> &'static str {
    match kind {
        Kind::Medium => "medium",
        Kind::Heavy => "heavy",
        Kind::Destroyer => "destroyer",
    }
}
