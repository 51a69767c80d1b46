//! Several machines of one match in one program: real sessions, on a simulated network.

mod machine;

use std::task::Poll;
use std::time::Duration;

use anyhow::{Result, ensure};
use bitstep_arena::Seat;
use bitstep_core::{Reply, Rules, Setup, Simulation};
use bitstep_session::{Authority, Faults, Netcode, PEER_LIMIT, SessionConfig};

pub use self::machine::{Machine, Mark};

/// What to run.
pub struct Plan {
    pub rules: Rules,
    pub setup: Setup,
    /// By seat. Seats are dealt to the machines in turn.
    pub seats: Vec<Seat>,
    /// Each machine's own link. A packet passes its sender's and its receiver's.
    pub links: Vec<Faults>,
    pub frame_limit: Option<u32>,
    pub netcode: Netcode,
    pub authority: Authority,
    pub input_delay: Option<u8>,
    /// This program, for the replays' headers.
    pub build: String,
}

pub struct Lab {
    pub machines: Vec<Machine>,
    pub setup: Setup,
    /// By seat.
    pub names: Vec<String>,
}

impl Lab {
    pub fn new(plan: &Plan) -> Result<Self> {
        let Plan { rules, seats, .. } = plan;
        let count = plan.links.len();
        ensure!((2..=PEER_LIMIT.into()).contains(&count), "a match has 2 to {PEER_LIMIT} machines");
        let owners: Vec<u8> = (0..count as u8).cycle().take(seats.len()).collect();
        let names: Vec<_> = owners.iter().map(|owner| format!("Machine {}", owner + 1)).collect();

        let (mut setup, mut players) = (plan.setup.clone(), Vec::new());
        let unpicked = rules.start(&setup)?;
        for (seat, who) in (0..).zip(seats) {
            let mut player = who.player(rules, seat, setup.seed)?;
            if let Some(Poll::Ready(Some(pick))) = player.as_mut().map(|it| it.pick(&unpicked)) {
                rules.pick(&mut setup, seat, pick)?;
            }
            players.push(player);
        }
        let mut machines = Vec::new();
        for me in 0..count as u8 {
            let mut config = SessionConfig::new(me, owners.clone());
            config.peers = count as u8;
            config.frame_limit = plan.frame_limit;
            config.authority = plan.authority;
            config.netcode = plan.netcode;
            config.input_delay = plan.input_delay;
            let own =
                config.seats_of(me).map(|seat| (seat, players[usize::from(seat)].take())).collect();
            machines.push(Machine::new(plan, &setup, &names, config, own)?);
        }
        Ok(Self { machines, setup, names })
    }

    /// Runs each machine that is not frozen. `ask` gives the inputs of a person's seat.
    pub fn update(
        &mut self,
        now: Duration,
        mut ask: impl FnMut(u8, &Simulation, Duration) -> Reply,
    ) {
        for from in 0..self.machines.len() {
            self.machines[from].update(now, &mut ask);
            while let Some(((to, packet), left_at)) = self.machines[from].uplink.receive(now) {
                self.machines[usize::from(to)].downlink.send((from as u8, packet), left_at);
            }
        }
    }

    pub fn has_ended(&self) -> bool {
        self.machines.iter().all(|machine| machine.session.outcome().is_some())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_frozen_machine_stalls_only_its_equals_and_all_still_end_alike() {
        freeze_one(Authority::Equals, 80..=120);
        freeze_one(Authority::Referee, 0..=0);
    }

    fn freeze_one(authority: Authority, expected: std::ops::RangeInclusive<u64>) {
        let rules = bitstep_toy::rules::<1>();
        let setup = rules.setup(&serde_json::json!({"seats": 3, "frames": 300}), 1).unwrap();
        let plan = Plan {
            rules,
            setup,
            seats: vec![Seat::Ai(None); 3],
            links: vec!["ping=40ms".parse().unwrap(); 3],
            frame_limit: None,
            netcode: Netcode::Rollback,
            authority,
            input_delay: Some(0),
            build: String::new(),
        };
        let mut lab = Lab::new(&plan).unwrap();
        let stalls =
            |lab: &Lab| Vec::from_iter(lab.machines.iter().map(|it| it.session.stats().stalls));
        for millis in 0..10_000 {
            lab.machines[2].is_frozen = (1000..3000).contains(&millis);
            lab.update(Duration::from_millis(millis), |_, _, _| Reply::Wait);
            match millis {
                999 => assert_eq!(stalls(&lab), [0; 3]),
                2999 => assert!(
                    stalls(&lab)[..2].iter().all(|count| expected.contains(count)),
                    "{:?}",
                    stalls(&lab)
                ),
                _ => {}
            }
        }
        assert!(lab.has_ended());
        let ends = lab
            .machines
            .iter()
            .map(|it| (it.session.settled().frame(), it.session.settled().history()));
        assert_eq!(Vec::from_iter(ends), [(300, lab.machines[0].session.settled().history()); 3]);
    }
}
