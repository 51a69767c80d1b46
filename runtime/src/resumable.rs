//! An unfinished match, read from its replay to be played on.

use bitstep_arena::Seat;
use bitstep_core::{Registry, Setup, Simulation};
use bitstep_net::Resumed;
use bitstep_replays::{Playback, Reason, ReplayError};
use bitstep_session::RecordedFrames;

/// An unfinished match, for [`Driver::resume`](crate::Driver::resume).
pub struct Resumable {
    setup: Setup,
    /// Who had each seat at the last frame.
    names: Vec<String>,
    last: Simulation,
    pub(crate) frames: RecordedFrames,
    /// The replay's name in the [`ReplayStore`](crate::ReplayStore).
    pub(crate) name: String,
}

/// Why a replay's match cannot be played on.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ResumeError {
    /// The file is damaged, or is no replay of this program's games.
    #[error(transparent)]
    Replay(#[from] ReplayError),
    /// The game has reached its end.
    #[error("that match is finished")]
    Finished,
    /// The file lacks the frames before this one.
    #[error("it is only a part of its match, from frame {0}; another player may have the whole")]
    Part(u32),
    /// The machines disagreed about the last frames.
    #[error("that match ended in a desync, so its last frames are in dispute")]
    Desync,
}

impl Resumable {
    /// Plays a replay to its end, and verifies it. A file that was cut short counts to its last whole
    /// frame. `name` finds the replay in the driver's store again, if the host's program restarts.
    ///
    /// # Errors
    ///
    /// If the file is damaged or of another game, or its match cannot go on.
    pub fn open(name: &str, replay: &[u8], games: &Registry) -> Result<Self, ResumeError> {
        let mut playback = Playback::open(replay, games)?;
        if playback.first_frame() > 0 {
            return Err(ResumeError::Part(playback.first_frame()));
        }
        let (start, mut frames) = (playback.simulation().clone(), Vec::new());
        while playback.advance()? {
            let frame = playback.simulation();
            frames.push((frame.inputs().to_vec(), frame.history().0 as u16));
        }
        let last = playback.simulation().clone();
        match playback.ending().map(|ending| ending.reason) {
            Some(Reason::Desync) => Err(ResumeError::Desync),
            _ if last.standing().finished => Err(ResumeError::Finished),
            _ => Ok(Self {
                setup: playback.header().setup.clone(),
                names: playback.names(),
                last,
                frames: RecordedFrames::new(start, frames),
                name: name.to_owned(),
            }),
        }
    }

    /// What is played.
    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    /// The match's last frame.
    pub fn last(&self) -> &Simulation {
        &self.last
    }

    /// The seats for [`Lineup::host`](crate::Lineup::host). `host` gets the seat of the player called
    /// `name`, or else the first person's. An AI keeps its seat until a guest takes it.
    pub fn seats(&self, name: &str, host: Seat) -> Vec<Seat> {
        let seat = |(seat, name): (u8, &String)| {
            // A room numbers the names that repeat, as in `ai (2)`.
            match name.split(" (").next().and_then(|plain| plain.parse().ok()) {
                _ if self.last.has_gone(seat) => Seat::Open(None),
                Some(Seat::Ai(level)) => Seat::Open(level),
                _ => Seat::Remote,
            }
        };
        let mut seats: Vec<Seat> = (0..=u8::MAX).zip(&self.names).map(seat).collect();
        let rank = |seat: &usize| {
            let is_theirs = self.names[*seat].to_lowercase() == name.trim().to_lowercase();
            (self.last.has_gone(*seat as u8), !is_theirs, seats[*seat] != Seat::Remote)
        };
        if let Some(own) = (0..seats.len()).min_by_key(rank) {
            seats[own] = host;
        }
        seats
    }

    pub(crate) fn for_room(&self) -> Resumed {
        Resumed::new(self.last.frame(), &self.names)
    }
}
