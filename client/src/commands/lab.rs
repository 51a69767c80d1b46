//! `lab`: from flags to several machines, and their figures.

use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use bitstep_arena::Seat;
use bitstep_core::{InputError, Reply};
use bitstep_replays::Reason;
use bitstep_session::{Authority, DELAY_LIMIT, Faults, Outcome, PEER_LIMIT};
use clap::Args;
use serde_json::{Value, json};

use super::cli::{Netcode, Referee};
use crate::app::LabWindow;
use crate::config_file;
use crate::failure::{Failure, Status};
use crate::files::NewFile;
use crate::lab::{Lab, Machine, Plan};
use crate::output::{Output, shortened};
use crate::platform::{self, interrupt};
use crate::program::{Program, random_seed};
use crate::shell::window;

/// The step of a headless lab's clock.
const TICK: Duration = Duration::from_millis(1);
const USUAL_LINK: &str = "ping=50ms,jitter=5ms";

#[derive(Args)]
pub struct Flags {
    /// The game to play [default: the program's first]
    game: Option<String>,
    /// How many machines. The seats are dealt to them in turn [default: one for each seat]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(2..=i64::from(PEER_LIMIT)))]
    machines: Option<u8>,
    /// Who fills the next seat: ai, ai:NAME, idle, or for one seat human [default: ai]
    #[arg(long = "seat", value_name = "SEAT")]
    seats: Vec<Seat>,
    /// The next machine's own link, as in ping=100ms,jitter=10ms,loss=5%. The last holds for the rest
    #[arg(long, value_name = "FAULTS", default_value = USUAL_LINK)]
    simulate: Vec<Faults>,
    /// The source of all chance, the network's too [default: random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// A TOML file that changes the game's numbers
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Stop after this many frames
    #[arg(long, value_name = "N")]
    frames: Option<u32>,
    /// What is shown while an input is on its way
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    netcode: Netcode,
    /// Whether the first machine referees
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    referee: Referee,
    /// Delay everyone's input by so many frames [default: as the round trip needs]
    #[arg(long, value_name = "FRAMES", value_parser = clap::value_parser!(u8).range(..=i64::from(DELAY_LIMIT)))]
    input_delay: Option<u8>,
    /// Open no window, run as fast as can be, and print each machine's figures
    #[arg(long)]
    headless: bool,
    /// Save the replay here [default: in your data folder, and only after a desync or a crash]
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Let --record replace a file
    #[arg(long, requires = "record")]
    overwrite: bool,
}

pub fn run(program: &Program, flags: Flags, out: Output) -> Result<Status, Failure> {
    let plan = plan(program, &flags)?;
    let file =
        flags.record.as_deref().map(|path| NewFile::at(path, flags.overwrite)).transpose()?;
    let mut lab = Lab::new(&plan)?;
    interrupt::catch()?;
    if flags.headless {
        let mut now = Duration::ZERO;
        while !lab.has_ended() && !interrupt::is_asked() {
            lab.update(now, |_, _, _| Reply::Wait);
            for frame in lab.machines[0].settled.drain(..) {
                out.notes(frame.frame(), frame.notes());
            }
            lab.machines.iter_mut().for_each(|machine| machine.settled.clear());
            now += TICK;
        }
    } else {
        let shown = LabWindow::new(lab, program, out)?;
        let advice = "To run without one, add --headless";
        lab =
            window::run_task(shown.conf(), advice, shown.run())?.context("the window was lost")?;
    }

    let has_evidence =
        |machine: &Machine| matches!(machine.ending().reason, Reason::Desync | Reason::Crash);
    let witness = lab.machines.iter().position(has_evidence);
    let machine = &mut lab.machines[witness.unwrap_or(0)];
    let replay = match (file, witness) {
        (Some(file), _) => {
            file.write(&machine.take_replay()?)?;
            flags.record.as_ref().map(|path| path.display().to_string())
        }
        (None, Some(_)) => {
            let (name, mut sink) =
                platform::replay_library().create(&format!("lab_{}.bsr", plan.setup.game))?;
            sink.write_all(&machine.take_replay()?)?;
            Some(name)
        }
        (None, None) => None,
    };
    Ok(report(&lab, witness.unwrap_or(0), replay, out))
}

fn plan(program: &Program, flags: &Flags) -> Result<Plan> {
    let rules = program.rules(flags.game.as_deref())?.clone();
    let seed = flags.seed.map_or_else(random_seed, Ok)?;
    let setup = config_file::setup(&rules, flags.config.as_deref(), seed)?;
    let (mut seats, seat_count) = (flags.seats.clone(), setup.picks.len());
    ensure!(
        seats.len() <= seat_count,
        "{} seats are given, and the match has {seat_count}",
        seats.len()
    );
    for seat in &seats {
        ensure!(
            matches!(seat, Seat::Human | Seat::Ai(_) | Seat::Idle),
            "a seat in the lab is ai, ai:NAME, idle or human, and not `{seat}`"
        );
    }
    let people = seats.iter().filter(|seat| **seat == Seat::Human).count();
    ensure!(
        people <= usize::from(!flags.headless),
        "the lab takes one human at most, and none with --headless"
    );
    seats.resize(seat_count, if rules.ai_names().is_empty() { Seat::Idle } else { Seat::Ai(None) });

    let machines = flags.machines.map_or(seat_count.clamp(2, PEER_LIMIT.into()), usize::from);
    let mut links = flags.simulate.clone();
    ensure!(
        links.len() <= machines,
        "--simulate is given {} times, for {machines} machines",
        links.len()
    );
    links.resize(machines, links.last().copied().unwrap_or_default());
    let (frame_limit, netcode, input_delay) =
        (flags.frames, flags.netcode.into(), flags.input_delay);
    let authority = match (flags.referee, machines) {
        (Referee::Off, _) | (Referee::Auto, 2) => Authority::Equals,
        _ => Authority::Referee,
    };
    Ok(Plan {
        authority,
        rules,
        setup,
        seats,
        links,
        frame_limit,
        netcode,
        input_delay,
        build: program.build(),
    })
}

/// Prints each machine's figures, and the ending as the machine `witness` saw it.
fn report(lab: &Lab, witness: usize, replay: Option<String>, out: Output) -> Status {
    let (session, ending) = (&lab.machines[witness].session, lab.machines[witness].ending());
    let machines: Vec<_> = lab.machines.iter().map(figures).collect();
    let mut lines = Vec::from_iter((1..).zip(&machines).map(|(number, it)| {
        format!(
            "Machine {number}: {} frames, round trip {} ms, input delay {}, {} rollbacks of up to {} frames, {} stalls",
            it["frames"], it["rtt_ms"], it["input_delay"], it["rollbacks"], it["deepest_rollback"], it["stalls"]
        )
    }));
    let (frames, checksum) = (session.settled().frame(), session.settled().checksum());
    lines.push(format!(
        "{}, seed {}, {frames} frames, checksum {checksum}",
        lab.setup.game, lab.setup.seed
    ));
    lines.extend((!ending.detail.is_empty()).then(|| ending.detail.clone()));
    lines.extend(replay.iter().map(|name| format!("Replay: {name}")));

    let is_well =
        |machine: &Machine| matches!(machine.session.outcome(), None | Some(Outcome::Completed));
    let survived = lab.machines.iter().flat_map(|machine| machine.session.survived_desyncs());
    let first_desync = survived.map(|desync| desync.frame).min();
    lines.extend(first_desync.map(|frame| {
        format!(
            "The machines differed at frame {frame}, and played on. `--referee off` stops there."
        )
    }));
    let is_ok = lab.machines.iter().all(is_well) && first_desync.is_none();
    let mut object = json!({
        "game": lab.setup.game, "seed": lab.setup.seed, "frames": frames, "checksum": checksum,
        "ok": is_ok, "ending": ending, "machines": machines, "replay": replay,
    });
    if let Some(Outcome::BadInput(InputError::Crashed(crash))) = session.outcome() {
        object["error"] = shortened(&crash.to_string()).into();
        object["frame"] = crash.frame.into();
    }
    out.result(&object, &lines);
    if is_ok { Status::Success } else { Status::Failed }
}

fn figures(machine: &Machine) -> Value {
    let (stats, last) = (machine.session.stats(), machine.session.settled());
    json!({
        "seats": Vec::from_iter(machine.players.keys()),
        "frames": last.frame(),
        "checksum": last.checksum(),
        "rollbacks": stats.rollbacks,
        "deepest_rollback": machine.deepest_rollback(),
        "stalls": stats.stalls,
        "rtt_ms": stats.round_trip.as_millis() as u64,
        "input_delay": stats.input_delay,
        "ending": machine.ending(),
    })
}
