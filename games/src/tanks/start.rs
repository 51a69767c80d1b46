//! Where the tanks are at frame 0.

use bitstep_core::{Angle, ConfigError, Fixed};

use super::{Field, Kind, Tank, Tanks};

impl Tanks {
    /// The tanks at the start, seat by seat. Fails if a pick has more types than the team has
    /// tanks.
    pub(super) fn starting_tanks(&self, picks: &[Vec<Kind>]) -> Result<Vec<Tank>, ConfigError> {
        let team_size = self.config.format.team_size();
        let mut tanks = Vec::new();
        for seat in 0..self.config.format.players() {
            let pick = picks.get(usize::from(seat)).map(Vec::as_slice).unwrap_or_default();
            if pick.len() > usize::from(team_size) {
                let problem = format!("{} types for a team of {team_size}", pick.len());
                return Err(ConfigError::new("picks", problem));
            }
            for index in 0..team_size {
                let kind =
                    pick.get(usize::from(index)).or(pick.last()).copied().unwrap_or_default();
                tanks.push(self.starting_tank(seat, index, kind));
            }
        }
        Ok(tanks)
    }

    /// Teams stand evenly on a circle, facing inward.
    fn starting_tank(&self, seat: u8, index: u8, kind: Kind) -> Tank {
        let Field { start_radius, start_spread, .. } = self.config.field;
        let format = self.config.format;
        let model = self.config.model(kind);
        let team_bearing = Fixed::int(360) * i32::from(seat) / i32::from(format.players());
        let half_spreads_from_middle = 2 * i32::from(index) + 1 - i32::from(format.team_size());
        let bearing = team_bearing + start_spread * half_spreads_from_middle / 2;
        Tank {
            seat,
            kind,
            position: self.size() / 2 + Angle::from_degrees(bearing).direction() * start_radius,
            angle: Angle::from_degrees(bearing + Fixed::int(180)).radians(),
            crew: model.crew,
            hull: model.hull,
            ..Tank::default()
        }
    }
}
