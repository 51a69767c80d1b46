//! The result of a match.

use bitstep_core::Team;
use bitstep_core::text::sentence;
use bitstep_net::Place;
use bitstep_runtime::{Ending, Match, Report};

use super::action::{Action, SideCard};
use super::buttons::{another_button, chat_button, search_again, try_again_button};
use super::people;
use super::situation::{Showing, Situation};
use crate::app::order::Order;
use crate::app::shared::{SHARE_LABEL, warning_if_unkept};
use crate::look::look;
use crate::platform;
use crate::summary::{LISTED_SEATS, Scores, Summary};
use crate::ui::{Button, Card};
use crate::view::{KeyCode, theme};
use crate::wording::{names_for_screen, some_of};

/// The most seats that stand side by side in the table.
const MOST_COLUMNS: usize = 3;

pub fn card(
    situation: &Situation,
    current: &Match,
    report: &Report,
    showing: &Showing,
) -> Card<Action> {
    let result = situation.running.driver.last_result();
    let missed_end = result
        .filter(|it| it.seed == report.setup.seed && it.frames > report.last.frame())
        .filter(|_| report.ending != Ending::Adjourned);
    let mut scores = missed_end.map_or(Summary::of_report(report).scores, Scores::of_result);
    scores.names = names_for_screen(&scores.names);
    let has_won = scores.have_won(&current.people);
    let has_won_alone = has_won && current.people.len() == 1 && scores.winners.len() <= 1;
    let is_crash = matches!(report.ending, Ending::Crashed(_));
    let mut card = Card::new(match has_won_alone {
        _ if is_crash => "The game crashed".to_owned(),
        true => "You win".to_owned(),
        false => scores.verdict(),
    });
    if missed_end.is_none() {
        card.style = super::fanfare::style(current, report);
        card.text((showing.kind.epilogue)(&report.last).unwrap_or_default(), look().text);
    }
    let label = showing.kind.score_label;
    if has_won && !scores.teams.is_empty() {
        card.text("That is your team.", look().good);
    }
    if report.ending == Ending::Adjourned && report.replay.is_some() {
        card.text(
            "To play on, leave, open Replays, then More beside this match, then Resume.",
            look().text,
        );
    }
    if is_crash {
        card.text(report.ending.as_recorded().detail, look().warning);
        add_evidence(&mut card, report);
    } else if let Some(result) = missed_end {
        add_table(&mut card, (label, &scores), &current.people, Vec::new());
        let what = if result.finished { "went on without you" } else { "was broken off" };
        card.text(
            format!("The match {what}. Your replay stops where you left it."),
            look().warning,
        );
    } else {
        // After rejoining too late, the view has no statistics.
        let has_seen_all = showing.presented.current().frame() >= report.last.frame();
        let view = has_seen_all.then_some(&showing.presented.view);
        if let Some(review) = view.and_then(|view| view.review()) {
            card.text(review, look().text);
            card.buttons([Button::new("Look back", Action::Review)]);
        } else {
            add_table(
                &mut card,
                (label, &scores),
                &current.people,
                view.map(|view| view.statistics()).unwrap_or_default(),
            );
        }
        card.text(report.ending.as_recorded().detail, look().warning);
        add_evidence(&mut card, report);
        add_proof(&mut card, situation, report);
    }
    if let Some(problem) = situation.running.problem() {
        card.text(sentence(&format!("no rematch: {problem}")), look().quiet);
    }
    if let Some(lobby) = situation.live_lobby() {
        people::add_wins(&mut card, lobby);
        let ready = lobby
            .seats
            .iter()
            .flatten()
            .filter(|it| it.is_ready && !it.is_local && !it.is_stand_in);
        let names: Vec<_> = ready.map(|occupant| occupant.name.clone()).collect();
        if !names.is_empty() {
            let verb = if names.len() == 1 { "is" } else { "are" };
            card.text(format!("{} {verb} ready.", some_of(&names, 3)), look().good);
        }
    }
    card.buttons(onward_buttons(situation));
    if report.replay.is_none() {
        card.text("No replay of this match was kept.", look().quiet);
    }
    add_replay_buttons(&mut card, report.replay.as_deref());
    let details = Button::new("Details", Action::OpenCard(SideCard::Details));
    card.buttons(another_button(situation).into_iter().chain([details.quiet()]));
    card
}

/// What identifies a match.
pub fn details(report: &Report) -> Card<Action> {
    let mut card = Card::new("Details");
    let digest = bitstep_replays::digest(&report.setup, &report.last);
    card.text(format!("Seed {}", report.setup.seed), look().text);
    card.text(format!("Digest {digest}"), look().text);
    card.text("Two replays with the same digest are of the same match.", look().quiet);
    card.buttons([Button::escape("Back", Action::Back).main()]);
    card
}

/// Adds the previous match's result to another card, as after a reload.
pub fn add_last_match(card: &mut Card<Action>, situation: &Situation) {
    let driver = &situation.running.driver;
    if let Some(result) = situation.running.driver.last_result() {
        let mut scores = Scores::of_result(result);
        scores.names = names_for_screen(&scores.names);
        card.text(format!("Last match: {}. {}.", scores.verdict(), scores.line()), look().quiet);
    }
    add_replay_buttons(card, driver.last_replay());
}

/// After a crash or a desync, says where the replay is.
fn add_evidence(card: &mut Card<Action>, report: &Report) {
    let (Some(name), Ending::Crashed(_) | Ending::Desync { .. }) = (&report.replay, &report.ending)
    else {
        return;
    };
    card.text("This replay shows the game's makers what happened:", look().text);
    card.text(
        if platform::IS_BROWSER { "Download it below, or later under Replays." } else { name },
        look().quiet,
    );
}

/// Says that all machines agreed. That holds because a machine whose checksum differs is out, or is named in a warning.
fn add_proof(card: &mut Card<Action>, situation: &Situation, report: &Report) {
    let driver = &situation.running.driver;
    let Some(plan) = driver.plan() else { return };
    let has_had_drop_ins = driver.session().is_none_or(|session| !session.hand_overs().is_empty());
    let has_others = has_had_drop_ins || plan.owners.iter().any(|peer| *peer != 0);
    if !has_others || !matches!(report.ending, Ending::Finished { .. } | Ending::FrameLimit { .. })
    {
        return;
    }
    let which = if report.ending.is_as_agreed() { "" } else { " that they played" };
    card.text(format!("All machines agreed on every frame{which}."), look().good);
}

fn onward_buttons(situation: &Situation) -> Vec<Button<Action>> {
    let running = situation.running;
    let play_again = Button::new("Play again", Action::SetReady(true)).key(KeyCode::R).main();
    if running.problem().is_some() {
        let way_out = situation.way_out("Menu").key(KeyCode::Escape);
        return try_again_button(situation).into_iter().chain([way_out]).collect();
    }
    if situation.is_dealt {
        let seats = running.driver.lineup().seats().to_vec();
        let deal = Action::Go(Order::Play { game: None, seats, frames: None });
        return vec![
            Button::new("New start", deal).key(KeyCode::N).main(),
            Button::new("Same again", Action::SetReady(true)).key(KeyCode::R),
            situation.way_out("Menu").key(KeyCode::Escape),
        ];
    }
    if !running.is_online() {
        return vec![play_again, situation.way_out("Menu").key(KeyCode::Escape)];
    }
    // Two who wait in rooms of their own would never meet, so a host who is left alone searches anew.
    if let Some(search) = search_again(situation)
        .filter(|_| situation.live_lobby().is_some_and(|it| it.people.len() == 1))
    {
        let again = Button::new("Play again", Action::Go(search)).key(KeyCode::R).main();
        return vec![again, Button::escape("Menu", Action::Go(Order::Menu))];
    }
    let to_room = Button::escape("The room", Action::ShowLobby);
    match situation.place() {
        Some(Place::Seated) if running.is_watching() => {
            let play = Button::new("Your turn: play", Action::SetReady(true)).key(KeyCode::R);
            vec![play.main(), chat_button(), to_room]
        }
        Some(Place::Seated) => vec![play_again, chat_button(), to_room],
        _ => vec![chat_button(), to_room.main()],
    }
}

fn add_replay_buttons(card: &mut Card<Action>, name: Option<&str>) {
    if let Some(name) = name {
        card.text(warning_if_unkept(name), look().warning);
        card.buttons([
            Button::new("Watch the replay", Action::WatchReplay(name.to_owned())).key(KeyCode::V),
            Button::new(SHARE_LABEL, Action::ShareReplay(name.to_owned())),
        ]);
    }
}

/// Each team's score, or each seat's, and the view's statistics.
fn add_table(
    card: &mut Card<Action>,
    (label, scores): (&'static str, &Scores),
    own: &[u8],
    statistics: Vec<(&'static str, Vec<String>)>,
) {
    let heading = |label: &str| std::iter::once((label.to_owned(), look().quiet));
    let mut seats = scores.listed_seats(own);
    let mut rows = statistics;
    if scores.teams.is_empty() {
        rows.insert(0, (label, scores.as_text()));
        if seats.len() > 2 {
            scores.rank(&mut seats);
        }
    } else {
        for (index, side) in (0..=u8::MAX).zip(scores.sides()).take(LISTED_SEATS) {
            card.text(
                format!("{}: {}. {}", side.name, side.score, side.players),
                theme::seat(index),
            );
        }
        seats.sort_by_key(|seat| Team::side_of(&scores.teams, *seat as u8));
    }
    if rows.is_empty() {
        return;
    }
    let name = |&seat: &usize| (scores.names[seat].clone(), theme::side(&scores.teams, seat as u8));
    let mut table: Vec<Vec<_>> = vec![heading("").chain(seats.iter().map(name)).collect()];
    for (label, values) in rows {
        let values =
            seats.iter().filter_map(|&seat| Some((values.get(seat)?.clone(), look().text)));
        table.push(heading(label).chain(values).collect());
    }
    // A phone has room for few columns, so many seats get a row each.
    if seats.len() > table.len().min(MOST_COLUMNS) {
        let column =
            |index: usize| table.iter().filter_map(|row| row.get(index).cloned()).collect();
        table = (0..=seats.len()).map(column).collect();
    }
    for row in table {
        card.cells(row);
    }
}
