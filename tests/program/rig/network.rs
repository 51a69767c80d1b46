//! Machines in network namespaces of the test's own, joined by a router. None has a way out.

use std::process::Command;

use super::{Machine, Process, run_tool};

pub struct Network {
    router: Machine,
    /// A process for each namespace, which lasts as long as it does. The router's is first.
    holders: Vec<Process>,
}

impl Network {
    pub fn new() -> Self {
        let (holder, router) = hold(Command::new("unshare").arg("-Urn"));
        shell(&router, "echo 1 > /proc/sys/net/ipv4/ip_forward");
        Self { router, holders: vec![holder] }
    }

    /// The Nth machine is 10.0.N.2, counting from 1, and has a default route to the router.
    pub fn add_machine(&mut self) -> Machine {
        let (holder, machine) = hold(self.router.command("unshare").arg("-n"));
        let (n, id) = (self.holders.len(), holder.id());
        self.holders.push(holder);
        let wire = format!(
            "ip link add name lan{n} type veth peer name eth0 netns {id}
             ip address add 10.0.{n}.1/24 dev lan{n}; ip link set lan{n} up"
        );
        shell(&self.router, &wire);
        let plug = format!(
            "ip address add 10.0.{n}.2/24 dev eth0; ip link set eth0 up
             ip route add default via 10.0.{n}.1"
        );
        shell(&machine, &plug);
        machine
    }

    /// A machine with nothing but loopback.
    pub fn add_lone_machine(&mut self) -> Machine {
        let (holder, machine) = hold(self.router.command("unshare").arg("-n"));
        self.holders.push(holder);
        machine
    }

    /// Adds an nftables rule for the packets that cross the router.
    pub fn filter(&self, rule: &str) {
        let chain = "chain forward { type filter hook forward priority 0;";
        run_tool(
            self.router.command("nft").arg(format!("table ip faults {{ {chain} {rule}; }}; }}")),
        );
    }

    /// The packets that each `counter` in the rules has seen.
    pub fn counters(&self) -> Vec<u64> {
        let rules = run_tool(self.router.command("nft").args(["list", "ruleset"]));
        let count = |after: &str| after.split(' ').next().unwrap().parse().unwrap();
        rules.split("counter packets ").skip(1).map(count).collect()
    }
}

/// `cat` ends when the test's end of its pipe closes, even if the test is killed.
fn hold(unshare: &mut Command) -> (Process, Machine) {
    let mut holder = Process::start(unshare.args(["sh", "-c", "ip link set lo up && echo && cat"]));
    holder.line(0);
    let enter = format!("nsenter --preserve-credentials -U -n -t {}", holder.id());
    (holder, Machine::entered_by(enter.split(' ').map(str::to_owned).collect()))
}

fn shell(machine: &Machine, script: &str) {
    run_tool(machine.command("sh").args(["-ec", script]));
}
