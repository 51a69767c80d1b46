//! The trait that a game implements to be seen and played.

use std::time::Duration;

use bitstep_core::Game;

use crate::actions::Action;
use crate::controls::Controls;
use crate::hints::Hints;
use crate::painter::Painter;
use crate::room_rule::RoomRule;
use crate::scene::Scene;
use crate::set_up::SetUpScreen;
use crate::sound::Sounds;

/// Draws one match of a game, and turns a person's controls into its inputs. It decides no rule.
///
/// ```
/// use bitstep::view::{Action, Controls, Outline, Painter, Scene, View, theme, to_fixed, to_float};
/// use bitstep_games::hockey::{Hockey, Input, State};
///
/// /// Shows only the puck, at 300 pixels to the metre.
/// struct PuckView;
///
/// impl View<Hockey> for PuckView {
///     fn draw(&mut self, scene: &Scene<Hockey>, painter: &Painter) {
///         let [from, to] = [scene.previous, scene.current].map(|state| to_float(state.puck.position));
///         let place = scene.stage.area.center() + 300.0 * from.lerp(to, scene.blend);
///         painter.fill(&Outline::circle(place, 10.0), theme::TEXT);
///     }
///
///     fn input(&mut self, _: &Hockey, _: &State, _seat: u8, controls: &Controls) -> Option<Input> {
///         Some(to_fixed(controls.anyone().direction(Action::MOVE)).map(Input::toward).unwrap_or_default())
///     }
/// }
///
/// let program = bitstep::Program::new("puck", "1.0.0", bitstep_catalogue::games());
/// let program = program.with_view(|_: &Hockey| PuckView);
/// ```
pub trait View<G: Game>: Send + 'static {
    /// The game's name in the menu.
    const TITLE: &'static str = G::NAME;
    /// How the game is played, in a sentence or two.
    const HELP: &'static str = "";
    /// What a second person at the same window needs to know.
    const SECOND_PLAYER_HELP: &'static str = "";
    /// The game's buttons, axes and sticks. Settings can rebind these, and a phone shows them on its screen.
    const ACTIONS: &'static [Action] = &[];
    /// How many people can play at one window.
    const MOST_PEOPLE: usize = 1;
    /// Whether the view draws its own cursor, so that the system's can be hidden during play.
    const DRAWS_CURSOR: bool = false;
    /// How long a local match counts down on its first frame, and again after a pause.
    const COUNTDOWN: Duration = Duration::ZERO;
    /// How long the last frame is shown before the result covers it.
    const LAST_LOOK: Duration = Duration::from_millis(900);
    /// What the scores count, for the result.
    const SCORE_LABEL: &'static str = "Score";
    /// AIs that the menu offers before any others: each one's name, and a word on its strength.
    const OPPONENTS: &'static [(&'static str, &'static str)] = &[];
    /// Configs for the menu to offer, the default first: a title, and JSON.
    const MODES: &'static [(&'static str, &'static str)] = &[];
    /// The rules that can be changed in the menu and in a room, beside the mode.
    const ROOM_RULES: &'static [RoomRule] = &[];

    /// Explains the controls for this number of `people`, on the device in use. It is shown after
    /// [`HELP`](Self::HELP). The default lists the [`ACTIONS`](Self::ACTIONS).
    fn controls_help(hints: &Hints, people: usize) -> String {
        hints.list(Self::ACTIONS, people)
    }

    /// A line for the result that says why the match ended, if the scores do not.
    fn epilogue(_game: &G, _last: &G::State) -> Option<String> {
        None
    }

    /// The help for a mode that is played in another way. It replaces [`HELP`](Self::HELP) and
    /// [`controls_help`](Self::controls_help).
    fn mode_help(_config: &G::Config, _hints: &Hints) -> Option<String> {
        None
    }

    /// What a person may pick before the start, the default first, each with a title.
    fn picks(_game: &G) -> Vec<(String, G::Pick)> {
        Vec::new()
    }

    /// Whether a seat has nothing left to play with, so that its person can skip to the result, and
    /// the viewer does not offer to take it over.
    fn is_out(_state: &G::State, _seat: u8) -> bool {
        false
    }

    /// Draws the scene. This is called at the screen's rate, whatever the game's.
    fn draw(&mut self, scene: &Scene<G>, painter: &Painter);

    /// Draws a second match over the scene that was just drawn, to compare them. The painter is
    /// translucent, and it is best to draw only what moves.
    fn draw_ghost(&mut self, scene: &Scene<G>, painter: &Painter) {
        self.draw(scene, painter);
    }

    /// Handles presses and clicks that change only the view or its plans. Called once for each drawn frame.
    fn react(&mut self, _scene: &Scene<G>, _controls: &Controls) {}

    /// Returns the person's input for the frame that follows `state`. `None` makes the match wait, as
    /// when it is their turn and they have not moved.
    fn input(
        &mut self,
        game: &G,
        state: &G::State,
        seat: u8,
        controls: &Controls,
    ) -> Option<G::Input>;

    /// Called for each event as soon as its frame is shown, and not again if a rollback repeats it. The
    /// event may come from a wrong guess, so use this for small things, such as a bounce.
    fn notice(&mut self, _event: &G::Event, _state: &G::State, _sounds: &mut Sounds) {}

    /// Called for each frame once it is final, in order. Use this for what must never be taken back.
    ///
    /// In a game with a `check_state`, a late joiner gets no frames from before their snapshot.
    fn settle(&mut self, _state: &G::State, _events: &[G::Event], _sounds: &mut Sounds) {}

    /// Requests looping sounds, such as music or an engine, with [`Sounds::repeat`]. This is called for
    /// each drawn frame while the match runs, so no rollback or pause can leave one playing.
    fn loops(&self, _state: &G::State, _sounds: &mut Sounds) {}

    /// Called when a rollback has changed the frame that was last drawn. A view may ease between the
    /// two states.
    fn correct(&mut self, _drawn: &G::State, _corrected: &G::State) {}

    /// Text for the result card, in place of the table of scores. The card then has a button that hides
    /// it, so that the view can show more.
    fn review(&self) -> Option<String> {
        None
    }

    /// Rows for the result card: a label, and a value for each seat.
    fn statistics(&self) -> Vec<(&'static str, Vec<String>)> {
        Vec::new()
    }

    // The rest is for a game in which a person chooses a side or the start, as in a puzzle.

    /// What the seats are called, if they differ enough for a person to choose one.
    const SIDES: &'static [&'static str] = &[];
    /// The titles of the levels at which [`deal`](Self::deal) makes a start, the easiest first.
    const LEVELS: &'static [&'static str] = &[];
    /// If set, the menu offers a set-up screen, on which [`arrange`](Self::arrange) edits the start.
    const SET_UP: Option<SetUpScreen<G>> = None;

    /// Returns the game's config with a new start at one of the [`LEVELS`](Self::LEVELS). The menu
    /// calls this for each match, with the seat that the person has chosen.
    fn deal(_game: &G, _level: usize, _seat: u8, _seed: u64) -> Option<G::Config> {
        None
    }

    /// Handles clicks on the set-up screen, which shows frame 0. Returns the config if they change it.
    fn arrange(&mut self, _scene: &Scene<G>, _controls: &Controls) -> Option<G::Config> {
        None
    }

    /// Parses a line that was [typed](SetUpScreen::with_typing) on the set-up screen, and returns the
    /// game's config with that change.
    ///
    /// # Errors
    ///
    /// What is wrong with the line, in words for the player.
    fn read_config(_game: &G, _line: &str) -> Result<G::Config, String> {
        Err("this game's config cannot be typed".to_owned())
    }
}
