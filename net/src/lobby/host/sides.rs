//! Moving members between teams: by their own wish, or by the host's command.

use bitstep_core::{Rng, Team};
use bitstep_room::Member;

use super::{HostLobby, Phase, refused};
use crate::error::OnlineError;
use crate::lobby::request::SeatRequest;

/// How many shuffles are drawn, at most, to find one that changes the teams.
const SHUFFLE_DRAWS: usize = 20;

impl HostLobby {
    /// The index of the team that has all of a member's seats.
    pub(super) fn team_of(&self, member: Member) -> Option<usize> {
        let first = self.roster.seats_of(member).next()?;
        let team = self.teams.iter().position(|team| team.has(first))?;
        self.roster.seats_of(member).all(|seat| self.teams[team].has(seat)).then_some(team)
    }

    /// The index of the team that a request asks for.
    pub(super) fn wished_team(&self, request: &SeatRequest) -> Option<usize> {
        let wished = request.team.as_ref()?.name.trim().to_lowercase();
        self.teams.iter().position(|team| team.name.to_lowercase() == wished)
    }

    /// Grants each wish for another team that has room, or that another member's wish makes room for.
    pub(super) fn follow_team_wishes(&mut self) {
        if self.plan().is_some() {
            return;
        }
        let entries = self.roster.entries.iter().filter(|entry| entry.wants_team);
        let wishes: Vec<_> =
            entries.filter_map(|it| Some((it.member, self.wished_team(&it.request)?))).collect();
        for (index, &(member, team)) in wishes.iter().enumerate() {
            let Some(own) = self.team_of(member) else { continue };
            if own == team {
                self.forget_team_wish(member);
            } else if !self.move_members(&[(member, team)]) {
                for &(other, _) in wishes[index + 1..].iter().filter(|wish| wish.1 == own) {
                    if self.team_of(other) == Some(team)
                        && self.move_members(&[(member, team), (other, own)])
                    {
                        break;
                    }
                }
            }
        }
    }

    pub(super) fn move_to_team(&mut self, member: Member, team: u8) -> Result<(), OnlineError> {
        self.movable(member)?;
        let name = self
            .teams
            .get(usize::from(team))
            .ok_or_else(|| refused("there is no such team"))?
            .name
            .clone();
        let has_moved = self.move_members(&[(member, team.into())]);
        has_moved
            .then_some(())
            .ok_or_else(|| refused(&format!("{name} is full, so swap two players")))
    }

    pub(super) fn swap(&mut self, a: Member, b: Member) -> Result<(), OnlineError> {
        if self.teams.is_empty() {
            return self.swap_seats(a, b);
        }
        let (team_of_a, team_of_b) = (self.movable(a)?, self.movable(b)?);
        if team_of_a == team_of_b {
            return Err(refused("they are in the same team"));
        }
        let has_moved = self.move_members(&[(a, team_of_b), (b, team_of_a)]);
        has_moved
            .then_some(())
            .ok_or_else(|| refused("their seats do not fit in each other's teams"))
    }

    fn swap_seats(&mut self, a: Member, b: Member) -> Result<(), OnlineError> {
        let [first, second] = [a, b].map(|member| Vec::from_iter(self.roster.seats_of(member)));
        if first.is_empty() || first.len() != second.len() {
            return Err(refused("only players with the same number of seats can be swapped"));
        }
        for (from, to) in first.into_iter().zip(second) {
            self.roster.holders.swap(from.into(), to.into());
        }
        self.note_new_seating();
        Ok(())
    }

    /// Deals the members to the teams at random, in numbers as even as their seats allow.
    pub(super) fn shuffle(&mut self, now_nanos: u64) -> Result<(), OnlineError> {
        let mut members = self.seated_members();
        members.retain(|member| self.team_of(*member).is_some());
        let mut rng = Rng::new(now_nanos ^ self.hosting.setup.seed);
        for _ in 0..SHUFFLE_DRAWS {
            let moves = self.deal(&members, &mut rng);
            let is_change = moves.iter().any(|(member, team)| self.team_of(*member) != Some(*team));
            if is_change && self.move_members(&moves) {
                return Ok(());
            }
        }
        Err(refused("there is no other way to make the teams"))
    }

    /// Gives each member, the largest first, to the team that has the fewest so far and room for it.
    fn deal(&self, members: &[Member], rng: &mut Rng) -> Vec<(Member, usize)> {
        let mut members: Vec<_> = members
            .iter()
            .map(|it| (self.roster.seats_of(*it).count(), rng.next_u64(), *it))
            .collect();
        members.sort_unstable();
        let mut counts = vec![0; self.teams.len()];
        let give = |(seats, _, member): (usize, u64, Member)| {
            let teams = (0..counts.len())
                .filter(|team| counts[*team] + seats <= self.teams[*team].seats.len());
            let team = teams.min_by_key(|team| (counts[*team], rng.next_u64()))?;
            counts[team] += seats;
            Some((member, team))
        };
        members.into_iter().rev().filter_map(give).collect()
    }

    fn movable(&self, member: Member) -> Result<usize, OnlineError> {
        self.team_of(member)
            .ok_or_else(|| refused("only a player whose seats are in one team can be moved"))
    }

    /// Moves the members to the teams with these indices, if they all fit. Each takes along whether
    /// its seat is an open one, and the seats that they displace go the other way.
    fn move_members(&mut self, moves: &[(Member, usize)]) -> bool {
        let mut holders = self.roster.holders.clone();
        let mut open_seats = self.hosting.open_seats.clone();
        let is_moving = |member| moves.iter().any(|(mover, _)| *mover == member);
        let mut is_placed = vec![false; holders.len()];
        for &(member, team) in moves {
            let Team { seats, .. } = &self.teams[team];
            while let Some(from) =
                (0..holders.len()).find(|it| holders[*it] == Some(member) && !is_placed[*it])
            {
                let can_take =
                    |seat: &usize| !is_placed[*seat] && holders[*seat].is_none_or(is_moving);
                let choices = seats.iter().map(|seat| usize::from(*seat)).filter(can_take);
                let rank = |seat: &usize| (*seat != from, open_seats.contains_key(&(*seat as u8)));
                let Some(to) = choices.min_by_key(rank) else { return false };
                holders.swap(from, to);
                let ais = [from, to].map(|seat| open_seats.remove(&(seat as u8)));
                open_seats.extend(
                    [to, from]
                        .into_iter()
                        .zip(ais)
                        .filter_map(|(seat, ai)| Some((seat as u8, ai?))),
                );
                is_placed[to] = true;
            }
        }
        (self.roster.holders, self.hosting.open_seats) = (holders, open_seats);
        moves.iter().for_each(|(member, _)| self.forget_team_wish(*member));
        self.note_new_seating();
        true
    }

    fn note_new_seating(&mut self) {
        let is_guests = |seat: &u8| self.roster.holders[usize::from(*seat)] != Some(self.me);
        self.hosting.guest_seats = self.hosting.seats().filter(is_guests).collect();
        // A countdown starts again, so that everyone sees where they sit.
        self.phase = Phase::Gathering;
    }

    fn forget_team_wish(&mut self, member: Member) {
        if let Some(entry) = self.roster.entry_mut(member) {
            entry.wants_team = false;
        }
        self.has_news = true;
    }
}
