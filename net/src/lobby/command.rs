//! What a host can do with its room.

use bitstep_core::Setup;

/// What a host can tell its room to do, through `Driver::command`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum HostCommand {
    /// Between matches: changes the game or its config. Everyone must get ready again, and players
    /// who lose their seats go to the front of the queue.
    SetMatch(Setup),
    /// Between matches: the default AI plays this seat whenever no guest has it.
    OpenSeat(u8),
    /// Between matches: this seat waits for a person again.
    CloseSeat(u8),
    /// Between matches: moves the [`Person`](crate::Person) with this id to free seats of the team with
    /// this index.
    MoveToTeam(u64, u8),
    /// Between matches: two people, by id, change teams with each other, or seats in a game without teams.
    Swap(u64, u64),
    /// Between matches: deals the players to the teams at random, in even numbers.
    Shuffle,
    /// During a pause: stops the match for everyone with no result, to resume it on another day.
    Adjourn,
    /// Locks or unlocks the room. A locked room admits only members who have been in it before.
    SetLocked(bool),
    /// Sets [`Hosting::is_public`](crate::Hosting::is_public). Those who have seen the room listed can
    /// still enter, until it is locked.
    SetPublic(bool),
    /// Sets whether a match's losers give their seats to the queue.
    SetWinnerStays(bool),
    /// Removes the [`Person`](crate::Person) with this id, and bans their rejoin token.
    Remove(u64),
    /// Lifts that ban. If their program is still open, it rejoins by itself.
    Readmit(u64),
    /// Ends a [warm-up](crate::Plan::is_warm_up) with no result. The open seats that guests have taken
    /// become theirs, and they are ready for the next match.
    EndWarmUp,
}
