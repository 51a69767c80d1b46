//! The commands and their flags. Outside scripts rely on these names.

use std::net::{SocketAddr, ToSocketAddrs};
use std::path::PathBuf;
use std::time::Duration;

use bitstep_arena::Seat;
use bitstep_net::{IceServer, Invite, LinkChoice, LinkOptions, ServerUrl, TrustedProxy};
use bitstep_session::{DELAY_LIMIT, Faults, REJOIN_TIME};
use clap::{Args, Parser, Subcommand, ValueEnum};

use crate::hosting::TurnSetup;

/// Deterministic multiplayer games: play a friend online, and compare the replays
#[derive(Parser)]
#[command(name = "bitstep", version)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    /// Print only JSON objects, one a line; the last is the result
    #[arg(long, global = true, display_order = 100)]
    pub json: bool,
    /// Log what the network does, to standard error
    #[arg(long, short, global = true, display_order = 101)]
    pub verbose: bool,
}

#[derive(Subcommand)]
pub enum Command {
    /// Play a match on this machine
    Play(Play),
    /// Open a room, and print the invite for a friend
    Host(Host),
    /// Take a seat in a friend's room, or your own again
    Join(Join),
    /// Take a seat in a public room on a server, or open one
    #[command(mut_arg("server", |server| server.help("The server on which to look [default: the club server]")), mut_arg("resume", |it| it.hide(true)), mut_arg("public", |it| it.hide(true)))]
    Find(Host),
    /// Run several machines of one match in one window, each on a network that you set
    Lab(super::lab::Flags),
    /// Run the room server alone
    Serve(Serve),
    /// Write the web client as files for any static host, or with its server for Cloudflare Workers
    Site(super::site::Flags),
    /// Look into recorded matches
    #[command(subcommand)]
    Replay(Replay),
    /// Check that this machine computes the same bits as every other
    Determinism(Determinism),
    /// Rank bots and AIs by many matches
    Tournament(Box<super::tournament::Flags>),
    /// Tools for a bot's author
    #[command(subcommand)]
    Bot(super::bot::Command),
    /// Print the script that completes these commands in a shell
    Completions {
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
}

#[derive(Args)]
pub struct Play {
    #[command(flatten)]
    pub game: NewMatch,
    /// Roll back at every frame, and name any field that is not restored, or in a traced build any overflow
    #[arg(long, help_heading = None::<&str>)]
    pub sync_test: bool,
}

#[derive(Args)]
pub struct NewMatch {
    /// The game to play; GAME@N for version N of its rules [default: the program's first]
    pub game: Option<String>,
    /// Who fills the next seat: human, ai, ai:NAME, idle, cmd:COMMAND for a bot, remote for a guest, or open or open:NAME for an AI that gives way to one
    #[arg(long = "seat", value_name = "SEAT")]
    pub seats: Vec<Seat>,
    /// The source of all chance [default: random]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// A TOML file that changes the game's numbers
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// Stop after this many frames
    #[arg(long, value_name = "N")]
    pub frames: Option<u32>,
    #[command(flatten)]
    pub here: Here,
}

#[derive(Args)]
pub struct Host {
    #[command(flatten)]
    pub game: NewMatch,
    /// Play on from the last frame of this unfinished replay; --frames still counts from frame 0
    #[arg(long, value_name = "FILE", conflicts_with_all = ["seed", "config", "pick"])]
    pub resume: Option<PathBuf>,
    /// Open the room on this server, instead of running one
    #[arg(long, value_name = "URL", conflicts_with_all = ["listen", "turn_servers"])]
    pub server: Option<ServerUrl>,
    /// List the room on that server, for strangers to enter
    #[arg(long, requires = "server")]
    pub public: bool,
    #[command(flatten)]
    pub address: Address,
    /// Reach friends anywhere, through third parties: a tunnel (trycloudflare.com by cloudflared,
    /// or failing that localhost.run by ssh), and stun.cloudflare.com unless --ice-server is given
    #[arg(long, conflicts_with_all = ["server", "public_url"])]
    pub internet: bool,
    /// A tunnel of your own, which prints its link; {port} stands for the server's port
    #[arg(long, value_name = "COMMAND", conflicts_with_all = ["server", "public_url"])]
    pub tunnel_command: Option<String>,
    /// What is shown while an input is on its way
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    pub netcode: Netcode,
    /// Delay everyone's input by so many frames [default: as the round trip needs]
    #[arg(long, value_name = "FRAMES", value_parser = clap::value_parser!(u8).range(..=i64::from(DELAY_LIMIT)))]
    pub input_delay: Option<u8>,
    /// How long a seat is kept for a player who has dropped out
    #[arg(long, value_name = "SECONDS", default_value_t = REJOIN_TIME.as_secs(), value_parser = clap::value_parser!(u64).range(1..=3600))]
    pub rejoin_time: u64,
    /// In a game of turns, the most that one move may take; a player who takes longer forfeits [default: no limit]
    #[arg(long, value_name = "SECONDS", value_parser = move_time)]
    pub move_time: Option<Duration>,
    /// Whether this machine closes each frame on its own clock, so that nobody waits for anybody
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    pub referee: Referee,
    /// Play this many matches in the room, and print each result; 0 has no end
    #[arg(long, value_name = "N", requires = "headless")]
    pub matches: Option<u64>,
    #[command(flatten)]
    pub links: Links,
    #[command(flatten)]
    pub turn: Turn,
}

#[derive(Clone, Copy, Default, ValueEnum)]
pub enum Referee {
    /// Unless the match is of two machines with fixed seats
    #[default]
    Auto,
    /// Always
    On,
    /// Never: up to eight machines play as equals
    Off,
}

impl From<Referee> for bitstep_net::RefereeChoice {
    fn from(referee: Referee) -> Self {
        match referee {
            Referee::Auto => Self::Auto,
            Referee::On => Self::On,
            Referee::Off => Self::Off,
        }
    }
}

#[derive(Clone, Copy, Default, ValueEnum)]
pub enum Netcode {
    /// A guess, which is corrected
    #[default]
    Rollback,
    /// Only frames with no guess in them, with more input delay
    Lockstep,
}

impl From<Netcode> for bitstep_session::Netcode {
    fn from(netcode: Netcode) -> Self {
        match netcode {
            Netcode::Rollback => Self::Rollback,
            Netcode::Lockstep => Self::Lockstep,
        }
    }
}

#[derive(Args)]
pub struct Serve {
    #[command(flatten)]
    pub address: Address,
    /// A proxy whose X-Forwarded-For gives a player's address: an address, or a network as in 10.0.0.0/8
    #[arg(long = "trust-proxy", value_name = "ADDR")]
    pub trusted_proxies: Vec<TrustedProxy>,
    /// A STUN server for all players, as stun:HOST:PORT; or @FILE, which holds the URL
    #[arg(long = "ice-server", value_name = "URL", value_parser = ice_server)]
    pub ice_servers: Vec<IceServer>,
    #[command(flatten)]
    pub turn: Turn,
    /// Take --ice-server turn:USER:PASSWORD@HOST:PORT, and give that password to anyone who asks
    #[arg(long, conflicts_with = "turn_servers")]
    pub public_turn_password: bool,
}

#[derive(Args)]
pub struct Turn {
    /// A TURN server for which players get passwords that expire: turn:HOST:PORT
    #[arg(long = "turn-server", value_name = "URL", requires = "turn_secret_file")]
    turn_servers: Vec<String>,
    /// The file that holds the TURN server's shared secret, which is coturn's static-auth-secret
    #[arg(long, value_name = "FILE", requires = "turn_servers")]
    turn_secret_file: Option<PathBuf>,
    /// How long such a password lasts; players get new ones as they play
    #[arg(long, value_name = "SECONDS", default_value_t = 3600, requires = "turn_servers", value_parser = clap::value_parser!(u64).range(10..=86_400))]
    turn_password_time: u64,
}

#[derive(Args)]
pub struct Determinism {
    /// Compare with another machine's --json output
    #[arg(long, value_name = "REPORT")]
    pub against: Option<PathBuf>,
    /// Check the replays in this folder instead
    #[arg(long, value_name = "DIR")]
    pub golden: Option<PathBuf>,
    /// Record them again with today's rules, from the same inputs
    #[arg(long, requires = "golden")]
    pub bless: bool,
}

#[derive(Args)]
pub struct Join {
    /// The link that the host's program printed
    pub invite: Invite,
    /// Who plays here: human, ai, ai:NAME, idle or cmd:COMMAND; give it again for more seats
    #[arg(long = "seat", value_name = "SEAT")]
    pub seats: Vec<Seat>,
    /// In a game of teams, the one to play in, if it has room
    #[arg(long, value_name = "NAME", conflicts_with = "watch")]
    pub team: Option<String>,
    /// Take no seat, and only watch
    #[arg(long, conflicts_with = "seats")]
    pub watch: bool,
    /// Accepted so that both sides can use the same flags; the host's value holds
    #[arg(long, value_name = "N", hide = true)]
    pub seed: Option<u64>,
    #[arg(long, value_name = "FILE", hide = true)]
    pub config: Option<PathBuf>,
    #[arg(long, value_name = "N", hide = true)]
    pub frames: Option<u32>,
    #[command(flatten)]
    pub here: Here,
    #[command(flatten)]
    pub links: Links,
}

// The flags that concern only this machine's side of a match.
#[derive(Args)]
pub struct Here {
    /// Your name, on the scoreboard and in the replay
    #[arg(long)]
    pub name: Option<String>,
    /// What you choose before the start, where the game has a choice: words with commas between, or JSON
    #[arg(long, value_parser = pick)]
    pub pick: Option<serde_json::Value>,
    /// Open no window; a local match runs as fast as it can
    #[arg(long)]
    pub headless: bool,
    /// Save the replay here [default: in your data folder; with --headless, only after a crash]
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
    /// Let --record replace a file
    #[arg(long, requires = "record")]
    pub overwrite: bool,
    /// Save no replay
    #[arg(long, conflicts_with = "record")]
    pub no_record: bool,
    #[command(flatten)]
    pub bots: super::bot::BotFlags,
}

#[derive(Args)]
pub struct Address {
    /// Where the server listens; port 0 picks a free one [default: 0.0.0.0:7465]
    #[arg(long, value_name = "ADDR", value_parser = socket_address)]
    pub listen: Option<SocketAddr>,
    /// The server's address as guests reach it, through a proxy or a forwarded port
    #[arg(long, value_name = "URL")]
    pub public_url: Option<ServerUrl>,
}

#[derive(Args)]
pub struct Links {
    /// How packets travel
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    link: Link,
    /// In a public room too, allow direct links, which show strangers your IP address
    #[arg(long)]
    direct: bool,
    /// stun:HOST:PORT or turn:USER:PASSWORD@HOST:PORT; or @FILE, which holds the URL [default: none]
    #[arg(long = "ice-server", value_name = "URL", value_parser = ice_server)]
    ice_servers: Vec<IceServer>,
    /// Make the network worse, as in ping=100ms,jitter=10ms,loss=5%,burst=3,duplicate=1%
    #[arg(long, value_name = "FAULTS")]
    simulate: Option<Faults>,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Link {
    /// WebRTC where it connects, and otherwise the relay
    #[default]
    Auto,
    /// Only peer to peer
    Webrtc,
    /// Only through the room's server
    Relay,
}

#[derive(Subcommand)]
pub enum Replay {
    /// Say what each file holds
    Info {
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
    },
    /// Play each file again, and check every checksum
    Verify {
        /// Replays, or folders to search for them
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
        /// Roll back at every frame, and name any field that is not restored, or in a traced build any overflow
        #[arg(long)]
        sync_test: bool,
    },
    /// Find the first frame and field in which two replays differ, or two JSON Lines traces
    Diff {
        a: PathBuf,
        b: PathBuf,
        /// In traces, floats differ only in their last digits up to this share of their size
        #[arg(long, value_name = "SHARE", default_value_t = super::trace_diff::TOLERANCE)]
        tolerance: f64,
    },
    /// Play a file in two builds, or twice in this one, and name the first line of code that differs
    Explain(super::replay_explain::Flags),
    /// Play the frames that another build's `replay explain` sends
    #[command(hide = true)]
    Trace,
    /// Watch a file, or two side by side
    View {
        #[arg(required = true, value_name = "FILE", num_args = 1..=2)]
        files: Vec<String>,
    },
    /// Print a file as JSON Lines, a frame a line
    Export(super::export::Flags),
    /// Make a GIF or an MP4 of a highlight, or of some frames
    Clip(super::replay_clip::Flags),
    /// Write one HTML file that plays a replay in a browser, with no server
    Page(super::replay_page::Flags),
    /// Play a file's inputs under today's rules or another config, into a new file
    Rerun(super::replay_rerun::Flags),
}

impl Links {
    pub fn options(&self) -> LinkOptions {
        let mut options = LinkOptions::default();
        options.ice_servers = self.ice_servers.clone();
        if self.direct {
            options.direct = bitstep_net::DirectLinks::Everywhere;
        }
        options.faults = self.simulate.unwrap_or_default();
        options.choice = match self.link {
            Link::Auto => LinkChoice::Auto,
            Link::Webrtc => LinkChoice::WebRtc,
            Link::Relay => LinkChoice::Relay,
        };
        options
    }
}

impl Turn {
    pub fn setup(&self) -> Option<TurnSetup> {
        let file = self.turn_secret_file.as_ref()?;
        Some(TurnSetup {
            urls: self.turn_servers.clone(),
            // Absolute, because a host may restart from another working directory.
            secret_file: std::path::absolute(file).unwrap_or_else(|_| file.clone()),
            password_seconds: self.turn_password_time,
        })
    }
}

/// Parses a URL, or reads it from `@FILE`. A file keeps a password off the command line, which other
/// users can read.
fn ice_server(text: &str) -> Result<IceServer, String> {
    let url = match text.strip_prefix('@') {
        Some(path) => std::fs::read_to_string(path).map_err(|error| error.to_string())?,
        None => text.to_owned(),
    };
    url.parse().map_err(|error| match url.starts_with("turn") && !url.contains('@') {
        true => format!("{error}; for one with a shared secret, use --turn-server"),
        false => format!("{error}"),
    })
}

fn pick(text: &str) -> Result<serde_json::Value, serde_json::Error> {
    if text.trim().starts_with(char::is_alphabetic) {
        return Ok(text.split(',').map(|word| word.trim()).collect());
    }
    serde_json::from_str(text)
}

fn move_time(text: &str) -> Result<Duration, String> {
    let seconds = text.trim().parse().ok().filter(|seconds| (0.1..=86_400.0).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("give 0.1 to 86400 seconds".to_owned())
}

fn socket_address(text: &str) -> Result<SocketAddr, String> {
    let advice = |cause: String| format!("{cause}; write HOST:PORT, such as 0.0.0.0:7465");
    let mut found = text.trim().to_socket_addrs().map_err(|error| advice(error.to_string()))?;
    found.next().ok_or_else(|| advice("the name has no address".to_owned()))
}
