//! Third-party servers, on machines of a test's network.

use super::{Machine, Network, Process, run_tool, wait_until};

/// The secret that [`coturn`] shares with a room server.
pub const TURN_SECRET: &str = "a-shared-secret";

/// A server, which stops when this is dropped.
pub struct Service {
    pub process: Process,
    pub home: Machine,
}

/// Two ways in which the open tunnels of a [`tunnel_service`] die while their programs go on
/// running. Later tunnels work.
impl Service {
    /// Visitors are cut off, and get error pages. `ssh` prints nothing, and `cloudflared` retries
    /// for ever with "Unauthorized: Tunnel not found".
    pub fn forget_tunnels(&self) {
        self.process.tell("forget");
    }

    /// Nothing more gets through. No connection closes, and no program prints a word.
    pub fn stall_tunnels(&self) {
        self.process.tell("stall");
    }
}

/// STUN and TURN as `deploy/` has them, on port 3478 of `address`, which is the machine's. A
/// relay must be refreshed after 15 s, so that a short match does that too.
pub fn coturn(machine: &Machine, address: &str) -> Service {
    let home = machine.neighbour();
    let config = include_str!("../../../deploy/turnserver.conf");
    home.write("turnserver.conf", format!("{config}static-auth-secret={TURN_SECRET}\n"));
    // The networks that stand for the internet here are private ones.
    let command = format!(
        "turnserver -c $PWD/turnserver.conf --listening-ip {address} --relay-ip {address} --no-tcp \
         --allowed-peer-ip 10.0.0.0-10.0.255.255 --max-allocate-lifetime=30 \
         --userdb users --pidfile pid --log-file $PWD/log --simple-log --verbose"
    );
    start(home, &command, 3478)
}

/// nginx with `site` as its only site. Its certificate for `address` is `bitstep/fullchain.pem`.
pub fn nginx(machine: &Machine, address: &str, site: &str) -> Service {
    machine.shell("echo 0 > /proc/sys/net/ipv4/ip_unprivileged_port_start");
    let home = unprivileged(machine);
    home.shell(&format!(
        "mkdir bitstep
         openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test \
             -addext subjectAltName=IP:{address} -addext basicConstraints=critical,CA:FALSE \
             -keyout bitstep/privkey.pem -out bitstep/fullchain.pem"
    ));
    let folders = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"];
    let folders = folders.map(|name| format!("{name}_temp_path {name};")).concat();
    let main = "daemon off; master_process off; pid pid; events { worker_connections 8192; }";
    home.write("nginx.conf", format!("{main} http {{ {folders} access_log off; include site; }}"));
    home.write("site", site);
    start(home, "prlimit --nofile=8192: nginx -p $PWD -c nginx.conf -e stderr", 443)
}

/// sshd on port 2222, which shows `banner`, and lets the user `nobody` log in with the file `key`
/// to forward ports.
pub fn sshd(machine: &Machine, banner: &str) -> Service {
    let home = unprivileged(machine);
    home.shell("ssh-keygen -q -t ed25519 -N '' -f key; ssh-keygen -q -t ed25519 -N '' -f host");
    home.write("banner", banner);
    let command = "\"$(command -v sshd)\" -D -e -f /dev/null -p 2222 -h $PWD/host -o PidFile=none \
         -o AuthorizedKeysFile=$PWD/key.pub -o StrictModes=no -o Banner=$PWD/banner \
         -o GatewayPorts=yes -o ClientAliveInterval=5";
    start(home, command, 2222)
}

/// Mocks the public tunnel services, and a resolver that caches failures. A name of
/// trycloudflare.com resolves `name_delay` seconds after its tunnel connects.
pub fn tunnel_service(machine: &Machine, address: &str, name_delay: u32) -> Service {
    let home = machine.neighbour();
    home.write("service.py", include_str!("tunnel_service.py"));
    home.shell(
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test \
             -addext 'subjectAltName=DNS:*.trycloudflare.com,DNS:*.lhr.life' \
             -addext basicConstraints=critical,CA:FALSE -keyout key.pem -out certificate.pem",
    );
    start(home, &format!("python3 service.py {address} {name_delay}"), 443)
}

/// An account on `machine` that uses a [`tunnel_service`] as its resolver, trusts its certificate,
/// and has mocks of these programs: `cloudflared`, `ssh` or both.
pub fn tunnel_user(machine: &Machine, service: &Service, address: &str, has: &[&str]) -> Machine {
    let user = machine.neighbour();
    for program in has {
        user.write(program, include_str!("tunnel_program.py"));
        user.shell(&format!("chmod +x {program}"));
    }
    user.write("resolv.conf", format!("nameserver {address}\n"));
    user.write("nsswitch.conf", "passwd: files\ngroup: files\nhosts: files dns\n");
    let certificate = service.home.path("certificate.pem");
    let script = format!(
        "for file in resolv.conf nsswitch.conf; do mount --bind \"$HOME/$file\" /etc/$file; done
         export PATH=\"$HOME:$PATH\" SSL_CERT_FILE={} STAND_IN_SERVICE={address}
         exec \"$@\"",
        certificate.display()
    );
    user.write("enter", script);
    user.running_under("unshare --mount sh -e enter")
}

/// The address of the tunnel service in [`behind_a_tunnel`].
pub const SERVICE: &str = "10.0.1.2";

/// Adds a tunnel service to an empty network, with a host's machine that has ssh, and a friend's.
pub fn behind_a_tunnel(network: &mut Network) -> (Service, [Machine; 2]) {
    let [public, home, friend] = [(); 3].map(|()| network.add_machine());
    let service = tunnel_service(&public, SERVICE, 0);
    let users = [(home, &["ssh"][..]), (friend, &[])]
        .map(|(machine, has)| tunnel_user(&machine, &service, SERVICE, has));
    (service, users)
}

/// Proxies `server`'s page on port 7465, with its `version` string reversed. The response begins
/// after `delay` seconds, and takes four more.
pub fn other_version(machine: &Machine, server: &str, version: &str, delay: u32) -> Service {
    let home = machine.neighbour();
    home.write("other.py", include_str!("other_version.py"));
    start(home, &format!("python3 other.py 7465 {server} {version} {delay}"), 7465)
}

/// As root a server would change to another user, and the namespace has only one.
fn unprivileged(machine: &Machine) -> Machine {
    machine.neighbour().running_under("unshare --map-user=nobody --map-group=65534")
}

fn start(home: Machine, command: &str, port: u16) -> Service {
    let mut process = Process::start(home.command("sh").args(["-c", &format!("exec {command}")]));
    wait_until(command, || {
        process.assert_running();
        (sockets(&home, "listening", port) > 0).then_some(())
    });
    Service { process, home }
}

/// How many of a machine's sockets on a port are in a state, such as `established`.
pub fn sockets(machine: &Machine, state: &str, port: u16) -> usize {
    // A UDP socket that listens counts as closed.
    let state = if state == "listening" { "--listening".into() } else { format!("state {state}") };
    let words = format!("-Htun {state} sport = :{port}");
    run_tool(machine.command("ss").args(words.split(' '))).lines().count()
}
