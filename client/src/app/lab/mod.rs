//! The lab's window: a tile for each machine.

mod tile;

use std::time::{Duration, Instant};

use anyhow::Result;
use bitstep_core::Reply;
use bitstep_runtime::Frames;
use macroquad::input::{is_quit_requested, prevent_quit};
use macroquad::window::{Conf, clear_background, next_frame, screen_height, screen_width};

use super::devices::Devices;
use super::shared::Shared;
use crate::lab::Lab;
use crate::look::look;
use crate::output::Output;
use crate::platform::interrupt;
use crate::program::Program;
use crate::ui::{Memory, Ui};
use crate::view::{Controls, KeyCode, PresentedView, Presses, Rect, Sounds, Stage};

/// The machines run in steps of this, so that packets do not wait for a drawn frame.
const TICK: Duration = Duration::from_millis(2);
/// If the window stalls for longer than this, the lab's clock stands still meanwhile.
const LONGEST_CATCH_UP: Duration = Duration::from_millis(100);

pub struct LabWindow {
    lab: Lab,
    /// One for each machine.
    views: Vec<PresentedView>,
    /// The machine and the seat that the person plays, if there is one.
    person: Option<(usize, u8)>,
    presses: Presses,
    controls: Controls,
    memory: Memory,
    shared: Shared,
    now: Duration,
}

impl LabWindow {
    pub fn new(lab: Lab, program: &Program, out: Output) -> Result<Self> {
        let kind = program.view(&lab.setup.game, lab.setup.rules)?;
        let first_frames =
            lab.machines.iter().map(|it| Frames::of_session(&it.session, Vec::new()));
        let views = first_frames
            .map(|frames| PresentedView::new(&kind, frames, &mut Sounds::default()))
            .collect();
        let person = lab.machines.iter().enumerate().find_map(|(index, machine)| {
            Some((index, *machine.players.iter().find(|(_, player)| player.is_none())?.0))
        });
        let (mut shared, mut controls) = (Shared::new(program.clone(), out), Controls::default());
        shared.choose_game(&lab.setup.game);
        controls.set_people(&Vec::from_iter(person.map(|(_, seat)| seat)));
        let (presses, memory) = (Presses::default(), Memory::default());
        Ok(Self { lab, views, person, presses, controls, memory, shared, now: Duration::ZERO })
    }

    pub fn conf(&self) -> Conf {
        let window_title = format!("Lab: {}", self.lab.setup.game);
        Conf {
            window_title,
            window_width: 1280,
            window_height: 800,
            high_dpi: true,
            ..Conf::default()
        }
    }

    /// Shows the lab until the window is closed, or the match reaches its frame limit.
    pub async fn run(mut self) -> Lab {
        prevent_quit();
        let (mut devices, mut drawn_at) = (Devices::new(), Instant::now());
        let is_at_limit = |lab: &Lab| {
            lab.machines.iter().all(|it| it.ending().reason == bitstep_replays::Reason::FrameLimit)
        };
        while !(is_quit_requested()
            || interrupt::is_asked()
            || self.controls.was_pressed(KeyCode::Escape)
            || is_at_limit(&self.lab))
        {
            let passed = std::mem::replace(&mut drawn_at, Instant::now()).elapsed();
            self.show(&mut devices, self.now + passed.min(LONGEST_CATCH_UP));
            next_frame().await;
            std::thread::sleep(TICK.saturating_sub(drawn_at.elapsed()));
        }
        self.lab
    }

    fn show(&mut self, devices: &mut Devices, now: Duration) {
        let window = Rect::new(0.0, 0.0, screen_width(), screen_height());
        let tiles = tile::lay_out(window, self.views.len());
        let play_area = self.person.map(|(machine, _)| tiles[machine].picture);
        self.controls.follow(self.shared.settings.sensitivity(), self.shared.keymap(), play_area);
        devices.read(&mut self.controls, false, now);
        self.play(now);

        clear_background(look().background);
        let mut ui = Ui {
            painter: &devices.painter,
            controls: &self.controls,
            window,
            now,
            memory: &mut self.memory,
        };
        let machines = self.lab.machines.iter_mut().zip(&mut self.views).zip(&tiles);
        for (index, ((machine, presented), tile)) in machines.enumerate() {
            let people =
                Vec::from_iter(self.person.filter(|(own, _)| *own == index).map(|(_, seat)| seat));
            let mut stage = Stage::for_watching(tile.picture, &self.lab.names, now);
            (stage.people, stage.viewpoint) = (&people, self.person.map_or(0, |(_, seat)| seat));
            let (view, scene) = presented.scene(stage);
            if !people.is_empty() {
                view.react(&scene, &self.controls);
            }
            ui.painter.within(tile.picture, || view.draw(&scene, ui.painter));
            tile.show(&mut ui, index, machine);
        }
        self.memory.take_description();
        devices.play(std::mem::take(&mut self.shared.sounds), &self.shared.settings);
    }

    fn play(&mut self, until: Duration) {
        let Self { lab, views, controls, presses, .. } = self;
        let own = self.person.map_or(0, |(machine, _)| machine);
        presses.note(&controls.presses, views[own].current().pace().period(), until);
        let drawn_presses = std::mem::take(&mut controls.presses);
        while self.now < until {
            self.now = until.min(self.now + TICK);
            lab.update(self.now, |seat, state, due| {
                controls.moment = due;
                controls.presses = presses.take_for(state.frame(), seat);
                views[own].view.input(state, seat, controls).map_or(Reply::Wait, Reply::Input)
            });
        }
        (controls.moment, controls.presses) = (until, drawn_presses);

        // Only one machine is heard, and has its notes printed.
        for frame in &lab.machines[own].settled {
            self.shared.out.notes(frame.frame(), frame.notes());
        }
        for (index, (machine, presented)) in lab.machines.iter_mut().zip(views).enumerate() {
            let frames = Frames::of_session(&machine.session, std::mem::take(&mut machine.settled));
            let sounds =
                if index == own { &mut self.shared.sounds } else { &mut Sounds::default() };
            presented.follow(Some(frames), sounds);
        }
    }
}
