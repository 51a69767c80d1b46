//! Online play and a replay from a loop of your own, as in another engine: no macroquad.
//! Here one process is the server and both players.

use std::error::Error;
use std::net::TcpListener;
use std::time::{Duration, Instant};

use bitstep_core::{PackedInput, Reply, Vec2};
use bitstep_net::{
    Event, Hosting, Invite, LinkChoice, LinkOptions, Online, Profile, Server, ServerOptions, Ticket,
};
use bitstep_replays::{Ending, Header, Playback, Reason, Recorder};
use sumo::{Push, Sumo};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

struct Player {
    online: Online,
    recorder: Option<Recorder<Vec<u8>>>,
    replay: Option<Vec<u8>>,
}

impl Player {
    fn new(name: &str, invite: &Invite, ticket: Ticket) -> Result<Self> {
        let (mut profile, mut links) = (Profile::default(), LinkOptions::default());
        (profile.names, links.choice) = (vec![name.to_owned()], LinkChoice::Relay);
        let online = Online::new(invite, ticket, profile, &sumo::games(), links)?;
        Ok(Self { online, recorder: None, replay: None })
    }

    /// What your engine calls for each of its own frames.
    fn update(&mut self, now: Duration, stick: Vec2) -> Result<()> {
        self.online.update(now, |_, _, _| Reply::Input(PackedInput::new(&Push::toward(stick))))?;
        while let Some(event) = self.online.poll_event() {
            match event {
                Event::Entered => self.online.set_ready(true),
                Event::Started { start, .. } => {
                    let setup = self.online.game().ok_or("no match")?.plan().hosting.setup.clone();
                    self.recorder = Some(Recorder::new(Vec::new(), &Header::new(setup), &start)?);
                }
                Event::Frame(frame) => {
                    self.recorder.iter_mut().try_for_each(|it| it.record(&frame))?
                }
                Event::Ended => {
                    let ending = Ending::new(Reason::Finished);
                    self.replay = self.recorder.take().map(|it| it.finish(&ending)).transpose()?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// What your engine would draw.
    fn score(&self) -> Option<[u8; 2]> {
        Some(self.online.game()?.current().0.typed::<Sumo>()?.1.score)
    }
}

fn main() -> Result<()> {
    let (games, clock) = (sumo::games(), Instant::now());
    let server = Server::start(TcpListener::bind("127.0.0.1:0")?, ServerOptions::default())?;
    let setup = games.latest("sumo")?.setup(&serde_json::json!({"bouts_to_win": 1}), 1)?;
    let (ticket, invite) =
        Ticket::for_host(server.address().to_string().parse()?, Hosting::new(setup, vec![1]))?;

    let mut host = Player::new("Host", &invite, ticket)?;
    while host.online.rules().is_none() {
        host.update(clock.elapsed(), Vec2::ZERO)?;
    }
    let mut guest = Player::new("Guest", &invite, Ticket::for_guest()?)?;
    while host.replay.is_none() || guest.replay.is_none() {
        host.update(clock.elapsed(), Vec2::ZERO)?;
        guest.update(clock.elapsed(), Vec2::X)?;
        std::thread::sleep(Duration::from_millis(5));
    }
    assert_eq!((host.score(), &host.replay), (Some([1, 0]), &guest.replay));
    Playback::open(&host.replay.unwrap_or_default()[..], &games)?.play_to_end()?;
    println!("The guest ran out of the ring, and both replays say so.");
    Ok(())
}
