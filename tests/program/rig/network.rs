//! Machines in network namespaces of the test's own, joined by a router. None can reach the internet.

use std::process::Command;

use super::{Machine, Process, run_tool};

pub struct Network {
    router: Machine,
    /// One process per namespace, which keeps the namespace alive. The router's is first.
    holders: Vec<Process>,
}

/// How a home router chooses a machine's external port.
#[derive(Clone, Copy)]
pub enum Nat {
    /// The same for every destination, so STUN can find it.
    Cone,
    /// A different port for each destination.
    Symmetric,
}

impl Network {
    pub fn new() -> Self {
        let (holder, router) = hold(Command::new("unshare").arg("-Urn"));
        router.shell("echo 1 > /proc/sys/net/ipv4/ip_forward");
        Self { router, holders: vec![holder] }
    }

    /// The Nth machine is 10.0.N.2, counting from 1, and has a default route to the router.
    pub fn add_machine(&mut self) -> Machine {
        let n = self.holders.len();
        let (holder, machine) = plug_into(&self.router, &format!("lan{n}"), &format!("10.0.{n}"));
        self.holders.push(holder);
        machine
    }

    /// A machine on a private network, behind a home router that lets in only replies.
    pub fn add_machine_behind(&mut self, nat: Nat) -> Machine {
        let gateway = self.add_machine();
        let ports = match nat {
            Nat::Cone => "",
            Nat::Symmetric => "fully-random",
        };
        // A stray packet that the gateway accepted would take up the port that it came to.
        gateway.shell(&format!(
            "echo 1 > /proc/sys/net/ipv4/ip_forward
             nft 'table ip home {{
                 chain out {{ type nat hook postrouting priority 100; oif eth0 masquerade {ports}; }}
                 chain in {{ type filter hook input priority 0; iif eth0 drop; }}
             }}'"
        ));
        let subnet = format!("192.168.{}", self.holders.len());
        let (holder, machine) = plug_into(&gateway, "lan", &subnet);
        self.holders.push(holder);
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

    /// Removes all the nftables rules.
    pub fn heal(&self) {
        run_tool(self.router.command("nft").args(["flush", "ruleset"]));
    }

    /// The packets that each `counter` in the rules has seen.
    pub fn counters(&self) -> Vec<u64> {
        let rules = run_tool(self.router.command("nft").args(["list", "ruleset"]));
        let count = |after: &str| after.split(' ').next().unwrap().parse().unwrap();
        rules.split("counter packets ").skip(1).map(count).collect()
    }
}

/// Starts a process that keeps a new namespace alive. Its `cat` exits when the pipe closes, even if
/// the test is killed.
fn hold(unshare: &mut Command) -> (Process, Machine) {
    let mut holder = Process::start(unshare.args(["sh", "-c", "ip link set lo up && echo && cat"]));
    holder.line(0);
    let enter = format!("nsenter --preserve-credentials -U -n -t {}", holder.id());
    (holder, Machine::entered_by(enter.split(' ').map(str::to_owned).collect()))
}

/// A new machine at SUBNET.2, with a default route to `router` at SUBNET.1.
fn plug_into(router: &Machine, socket: &str, subnet: &str) -> (Process, Machine) {
    let (holder, machine) = hold(router.command("unshare").arg("-n"));
    // An IPv6 address would come a moment later, and make a browser drop its requests.
    router.shell(&format!(
        "ip link add name {socket} type veth peer name eth0 netns {}
         ip link set {socket} addrgenmode none
         ip address add {subnet}.1/24 dev {socket}; ip link set {socket} up",
        holder.id()
    ));
    machine.shell(&format!(
        "ip link set eth0 addrgenmode none
         ip address add {subnet}.2/24 dev eth0; ip link set eth0 up
         ip route add default via {subnet}.1"
    ));
    (holder, machine)
}
