//! `host --internet` against mocks that have the faults of trycloudflare.com and localhost.run. A
//! native host plays a guest in Chromium.

use serde_json::json;

use crate::browser::DESKTOP;
use crate::rig::services::{Service, coturn, sockets, tunnel_service, tunnel_user};
use crate::rig::{Browser, Machine, Nat, Need, Network, Page, Process, tests, wait_until};

tests! {
    [Need::Namespaces, Need::Servers, Need::Browser] =>
        a_late_name_a_config_file_and_blocked_udp_do_not_stop_cloudflared,
        a_relayed_guest_learns_a_new_name_and_comes_back_by_it,
        ctrl_c_in_the_hosts_terminal_reaches_the_guest_as_a_forfeit;
    [Need::Namespaces, Need::Servers] =>
        a_tunnel_that_closes_is_opened_again_and_a_killed_host_leaves_none,
        a_tunnel_that_the_service_has_forgotten_is_replaced,
        ssh_hands_the_service_nothing_from_the_users_config,
        with_no_tunnel_to_be_had_each_cause_is_named;
    [Need::Namespaces, Need::Servers, Need::Time] =>
        cloudflared_is_replaced_when_it_retries_for_ever,
        a_tunnel_that_stalls_is_replaced,
        a_command_of_ones_own_is_run_again_when_its_tunnel_stalls,
        a_host_who_was_offline_keeps_the_link;
    [Need::Namespaces, Need::Servers, Need::Browser, Need::Time] =>
        where_cloudflared_cannot_connect_ssh_takes_over,
        a_guest_who_has_lost_the_server_learns_a_new_name_over_webrtc,
        a_guest_who_is_cut_off_asks_for_the_new_link_and_keeps_the_seat,
        a_match_outlasts_error_pages,
        a_name_that_was_looked_up_too_early_is_replaced,
        a_late_name_alone_does_not_stop_cloudflared,
        blocked_udp_alone_does_not_stop_cloudflared,
        a_config_file_alone_does_not_stop_cloudflared;
}

const SERVICE: &str = "10.0.1.2";
const BOTH: &[&str] = &["cloudflared", "ssh"];
const ONLY_SSH: &[&str] = &["ssh"];

/// Two friends behind home routers, and the tunnel services.
struct Internet {
    network: Network,
    service: Service,
    _stun: Service,
    host: Machine,
    guest: Machine,
}

impl Internet {
    fn new(hosts_programs: &[&str], name_delay: u32) -> Self {
        let mut network = Network::new();
        let public = network.add_machine();
        let [home, friend] = [(); 2].map(|()| network.add_machine_behind(Nat::Cone));
        let service = tunnel_service(&public, SERVICE, name_delay);
        Self {
            host: tunnel_user(&home, &service, SERVICE, hosts_programs).running_under("setsid"),
            guest: tunnel_user(&friend, &service, SERVICE, &[]),
            _stun: coturn(&public, SERVICE),
            service,
            network,
        }
    }

    fn give_host_a_config_file(&self) {
        self.host.shell("mkdir .cloudflared");
        self.host.write(".cloudflared/config.yml", "ingress:\n  - service: http_status:404\n");
    }

    fn start_host(&self, flags: &str) -> Process {
        self.host.start(&format!(
            "host --internet --ice-server stun:{SERVICE}:3478 --headless --name Ann \
             --record match.bsr {flags}"
        ))
    }

    fn start_guest(&self, invite: &str) -> Browser {
        Browser::open(&self.guest, &format!("{invite}?seat=ai"), DESKTOP)
    }

    /// Starts a match of 15 s, and waits until it is under way.
    fn start_match(&self, link: &str) -> (Process, Browser) {
        let mut host = self.start_host(&format!("--frames 900 --link {link}"));
        let guest = self.start_guest(&host.first("invite"));
        self.host.wait_for_frames("match.bsr", 60);
        (host, guest)
    }

    /// Finishes the match, compares the replays, and returns the host's log.
    #[track_caller]
    fn finish(&self, host: Process, mut guest: Browser) -> String {
        guest.finish(&self.guest);
        let host = host.finish();
        host.result(0);
        assert_eq!(self.host.assert_same_match(&self.guest)["ending"]["reason"], "frame_limit");
        host.stderr
    }

    /// Kills the host's first tunnel, checks that it is replaced, and returns the host's log.
    #[track_caller]
    fn replace_tunnel(&self, mut host: Process, kill: fn(&Service)) -> String {
        host.first("invite");
        kill(&self.service);
        let invite = new_invite(&mut host);
        self.assert_opens(&invite);
        wait_for_note(&host, "The old one no longer works");
        self.wait_for_tunnel_programs(1);
        host.log()
    }

    fn assert_opens(&self, invite: &str) {
        let page = self.guest.shell(&format!("curl -fsS --cacert \"$SSL_CERT_FILE\" {invite}"));
        assert!(page.contains("<html"), "{page}");
    }

    fn wait_for_tunnel_programs(&self, count: usize) {
        let connections = |port| sockets(&self.service.home, "established", port);
        let has_count = || connections(22) + connections(7844) == count;
        wait_until("the other tunnels' end", || has_count().then_some(()));
    }

    /// Plays a short match by an invite in `domain`, and returns the host's log.
    #[track_caller]
    fn play_through(&self, domain: &str) -> String {
        let mut host = self.start_host("--frames 180");
        let invite = host.first("invite");
        assert!(invite.contains(&format!(".{domain}/r/")), "{invite}");
        let guest = self.start_guest(&invite);
        self.finish(host, guest)
    }
}

/// Waits for the host's second `invite` line.
fn new_invite(host: &mut Process) -> String {
    let invite = host.json_line(1)["invite"].as_str().unwrap().to_owned();
    assert_ne!(invite, host.first("invite"));
    invite
}

fn wait_for_note(host: &Process, words: &str) {
    wait_until(words, || host.log().contains(words).then_some(()));
}

fn a_late_name_a_config_file_and_blocked_udp_do_not_stop_cloudflared() {
    let internet = Internet::new(BOTH, 10);
    internet.give_host_a_config_file();
    internet.network.filter("udp dport 7844 drop");
    let log = internet.play_through("trycloudflare.com");
    assert!(log.contains("Its name needs a while"), "the wait is not explained: {log}");
}

fn a_late_name_alone_does_not_stop_cloudflared() {
    Internet::new(BOTH, 10).play_through("trycloudflare.com");
}

fn blocked_udp_alone_does_not_stop_cloudflared() {
    let internet = Internet::new(BOTH, 0);
    internet.network.filter("udp dport 53 accept; udp sport 53 accept; meta l4proto udp drop");
    internet.play_through("trycloudflare.com");
}

fn a_config_file_alone_does_not_stop_cloudflared() {
    let internet = Internet::new(BOTH, 0);
    internet.give_host_a_config_file();
    internet.play_through("trycloudflare.com");
}

fn a_name_that_was_looked_up_too_early_is_replaced() {
    let log = Internet::new(BOTH, 25).play_through("trycloudflare.com");
    assert_eq!(log.matches("Asking trycloudflare.com").count(), 2, "{log}");
}

fn where_cloudflared_cannot_connect_ssh_takes_over() {
    let internet = Internet::new(BOTH, 0);
    internet.network.filter("th dport 7844 drop");
    let log = internet.play_through("lhr.life");
    assert!(log.contains("may block port 7844"), "{log}");
}

fn a_relayed_guest_learns_a_new_name_and_comes_back_by_it() {
    let internet = Internet::new(ONLY_SSH, 0);
    let (mut host, mut guest) = internet.start_match("relay");
    internet.service.process.tell("rename");
    let invite = new_invite(&mut host);
    guest.click("Menu");
    guest.read(&invite);
    guest.click("Resume");
    internet.service.process.tell("outage 1");
    internet.finish(host, guest);
}

fn a_guest_who_has_lost_the_server_learns_a_new_name_over_webrtc() {
    let internet = Internet::new(ONLY_SSH, 0);
    let (mut host, mut guest) = internet.start_match("webrtc");
    internet.service.process.tell("rename cut");
    let invite = new_invite(&mut host);
    guest.click("Menu");
    guest.read(&invite);
    internet.finish(host, guest);
}

fn a_guest_who_is_cut_off_asks_for_the_new_link_and_keeps_the_seat() {
    let internet = Internet::new(ONLY_SSH, 0);
    let (mut host, mut guest) = internet.start_match("relay");
    internet.service.process.tell("rename cut");
    guest.read("Ask them for the new link");

    let latecomer = internet.guest.run(&format!("join {} --headless", host.first("invite")));
    latecomer.assert_says("Ask them for the new link");
    latecomer.result(1);

    guest.click("Enter the new link");
    let message = format!("here it is: {} (sorry!)", new_invite(&mut host));
    guest.call("Input.insertText", json!({"text": message}));
    guest.click("OK");
    internet.finish(host, guest);
}

fn a_match_outlasts_error_pages() {
    let internet = Internet::new(ONLY_SSH, 0);
    let (host, mut guest) = internet.start_match("relay");
    internet.service.process.tell("outage 8");
    guest.read("The link has stopped working");
    internet.finish(host, guest);
}

fn ctrl_c_in_the_hosts_terminal_reaches_the_guest_as_a_forfeit() {
    let internet = Internet::new(ONLY_SSH, 0);
    let (host, mut guest) = internet.start_match("relay");
    host.signal_group("INT");
    guest.read("Ann left the match");
    let result = guest.finish(&internet.guest);
    assert_eq!((&result["finished"], &result["winner"]), (&true.into(), &1.into()));

    // The guest's replay is the host's, and then the frame of the forfeit.
    host.finish();
    std::fs::copy(internet.guest.path("match.bsr"), internet.host.path("theirs.bsr")).unwrap();
    assert_eq!(internet.host.run("replay diff match.bsr theirs.bsr").result(1)["cause"], "length");
}

fn a_tunnel_that_closes_is_opened_again_and_a_killed_host_leaves_none() {
    let internet = Internet::new(ONLY_SSH, 0);
    let mut host = internet.start_host("--link relay");
    host.first("invite");
    internet.service.process.tell("hang up");
    let invite = new_invite(&mut host);
    let page = internet.guest.shell(&format!("curl -fsS --cacert \"$SSL_CERT_FILE\" {invite}"));
    let server = invite.split("/r/").next().unwrap();
    assert!(page.contains(&format!(r#"og:image" content="{server}/preview.png""#)), "{page}");

    wait_for_note(&host, "The old one no longer works");

    host.signal("KILL");
    internet.wait_for_tunnel_programs(0);
}

fn a_tunnel_that_the_service_has_forgotten_is_replaced() {
    let internet = Internet::new(ONLY_SSH, 0);
    let log = internet.replace_tunnel(internet.start_host("--link relay"), Service::forget_tunnels);
    assert!(log.contains("The link has stopped working: an error page answers."), "{log}");
}

fn cloudflared_is_replaced_when_it_retries_for_ever() {
    let internet = Internet::new(BOTH, 0);
    let log = internet.replace_tunnel(internet.start_host("--link relay"), Service::forget_tunnels);
    assert!(log.contains("Unauthorized: Tunnel not found"), "{log}");
}

fn a_tunnel_that_stalls_is_replaced() {
    let internet = Internet::new(ONLY_SSH, 0);
    let log = internet.replace_tunnel(internet.start_host("--link relay"), Service::stall_tunnels);
    assert!(log.contains("The link has stopped working: no answer in time."), "{log}");
}

fn a_command_of_ones_own_is_run_again_when_its_tunnel_stalls() {
    let internet = Internet::new(ONLY_SSH, 0);
    let host = "host --headless --link relay --tunnel-command".split(' ');
    let host = internet.host.start_with(host.chain(["ssh -R 80:{address} service"]));
    internet.replace_tunnel(host, Service::stall_tunnels);
}

fn a_host_who_was_offline_keeps_the_link() {
    // The real ssh would end by itself, after 30 s.
    let internet = Internet::new(&["cloudflared"], 0);
    let mut host = internet.start_host("--link relay");
    let invite = host.first("invite");
    internet.network.filter("drop");
    wait_for_note(&host, "No tunnel yet");
    internet.network.heal();
    wait_for_note(&host, "The link works again");
    internet.assert_opens(&invite);
    internet.wait_for_tunnel_programs(1);
    assert!(!host.log().contains("The link has changed"), "{}", host.log());
}

fn ssh_hands_the_service_nothing_from_the_users_config() {
    let internet = Internet::new(ONLY_SSH, 0);
    internet.start_host("--link relay").first("invite");
    let config = "ForwardAgent yes\nForwardX11 yes\nSendEnv SECRET\nRemoteForward 90 private:90\n";
    internet.host.write("ssh_config", config);
    // The real ssh ignores `HOME`, so mount the config as the system's.
    let settings_with = |arguments: &str| {
        internet.host.shell(&format!(
            "mount --bind ssh_config /etc/ssh/ssh_config; command -p ssh -G {arguments}"
        ))
    };
    let (usual, ours) = (settings_with("service"), settings_with("$(cat ssh-arguments)"));
    for setting in ["forwardagent yes", "forwardx11 yes", "SECRET", "private"] {
        assert!(usual.contains(setting) && !ours.contains(setting), "{setting}: {ours}");
    }
}

fn with_no_tunnel_to_be_had_each_cause_is_named() {
    let internet = Internet::new(BOTH, 0);
    internet.network.filter("tcp dport { 22, 7844 } reject with tcp reset");
    let failed = internet.start_host("--link relay").finish();
    assert_eq!(failed.objects().len(), 1, "an invite was given: {failed:#?}");
    let error = failed.result(1)["error"].as_str().unwrap().to_owned();
    for words in ["i/o timeout", "may block port 7844", "may block port 22", "let your friend host"]
    {
        assert!(error.contains(words), "{error}");
    }
}
