//! The bots of a folder play in a sandbox, and cannot escape it.

use std::fs;
use std::net::TcpListener;

use serde_json::{Value, json};

use crate::bad_input::assert_refused;
use crate::bots::with_bots;
use crate::rig::{Finished, Machine, Need, Process, program, tests, wait_until};

tests! {
    [Need::Bots, Need::Bubblewrap] =>
        a_bot_has_its_own_files_and_nothing_of_the_users,
        a_library_path_that_holds_the_bots_is_not_shown,
        a_command_file_that_links_out_of_its_folder_is_not_read,
        a_bot_is_held_to_its_memory_over_all_its_processes,
        a_bot_is_held_to_its_processes,
        a_bot_that_writes_to_its_folder_is_told_of_the_sandbox,
        an_interpreter_in_the_home_folder_runs,
        a_2012_bot_plays_from_a_folder,
        a_bot_ends_when_the_tournament_is_killed,
        the_users_own_seat_is_not_sandboxed,
        without_a_sandbox_the_error_names_the_flag;
    [Need::Bots, Need::Bubblewrap, Need::OtherLanguages] => the_starters_play_as_they_do_outside;
}

const TOURNAMENT: &str = "tournament --seat idle --bots class --games 1 --frames 5 --out out";

/// A machine with the hockey starter as `class/ann`, which runs `first` before it, and as `class/bo`.
fn class_with(first: &str) -> Machine {
    let machine = with_bots();
    machine.shell("mkdir class && cp -r bots/hockey class/ann && cp -r bots/hockey class/bo");
    machine.write("class/ann/first.py", first);
    machine.write("class/ann/command.txt", "python3 first.py >&2 && python3 bot.py");
    machine
}

/// Runs `test` as the current user. If that is root, also runs it as an ordinary user, whose sandbox differs.
fn for_each_user(first: &str, test: impl Fn(&Machine, &dyn Fn(&str) -> Finished)) {
    let machine = class_with(first);
    let run = |machine: &Machine, words: String| {
        let mut command = machine.command("sh");
        command.args(["-c", &format!("exec {words}")]).env("COURSE_TOKEN", "a secret");
        Process::start(&mut command).finish()
    };
    let words = format!("--json {TOURNAMENT}");
    test(&machine, &|flags| run(&machine, format!("'{}' {words} {flags}", program().display())));
    if machine.shell("id -u") != "0\n" {
        return;
    }
    let machine = class_with(first);
    // The program may be where only root can reach it.
    fs::copy(program(), machine.path("program")).unwrap();
    let user = "chown -R 65534 . && exec setpriv --reuid 65534 --regid 65534 --clear-groups";
    test(&machine, &|flags| run(&machine, format!("sh -c '{user} ./program {words} {flags}'")));
}

fn anns_log(machine: &Machine) -> String {
    fs::read_to_string(machine.path("out/logs/000001-seat1.log")).unwrap()
}

#[track_caller]
fn assert_no_faults(run: &Finished) -> Value {
    let table = run.result(0);
    assert!(table["standings"].as_array().unwrap().iter().all(|it| it["faults"] == 0), "{table}");
    assert_eq!(table["broken"], json!([]));
    table
}

fn a_bot_has_its_own_files_and_nothing_of_the_users() {
    for_each_user(include_str!("sandboxed.py"), |machine, run| {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        machine.write("class/ann/port", listener.local_addr().unwrap().port().to_string());
        machine.shell(
            "echo private > notes && ln -s \"$PWD/notes\" class/ann/link
             echo mine > class/ann/own && chmod 600 class/ann/own",
        );
        assert_no_faults(&run(""));
        let expected =
            "read its own file, open its log, write in /tmp, write in its home, start a pool\n";
        assert_eq!(anns_log(machine), expected);
    });
}

fn a_library_path_that_holds_the_bots_is_not_shown() {
    let machine = class_with(
        "import os; course = os.environ['PYTHONPATH']
for top in course, os.path.realpath('../..'):
    print(*sorted(os.path.relpath(f'{at}/{name}', top) for at, _, names in os.walk(top) for name in names))",
    );
    machine.shell(
        "mkdir -p course/shard && mv class course && ln -s course alias
         touch course/class.zip course/shard/tournament.json course/class/marks.csv",
    );
    let machine_path = machine.path("alias");
    let machine = machine.running_under(&format!("env PYTHONPATH={}", machine_path.display()));
    let words = TOURNAMENT.replace("class", "course/class").replace("out out", "out course/out");
    assert_no_faults(&machine.run(&words));
    let log = fs::read_to_string(machine.path("course/out/logs/000001-seat1.log")).unwrap();
    let own = "class/ann/bot.py class/ann/command.txt class/ann/first.py";
    assert_eq!(log, format!("\n{own}\n"));
}

fn a_command_file_that_links_out_of_its_folder_is_not_read() {
    let machine = class_with("");
    machine.shell("echo password > notes && ln -sf ../../notes class/ann/command.txt");
    let table = machine.run(TOURNAMENT).result(0);
    assert!(table["broken"][0]["reason"].as_str().unwrap().contains("outside the bot's folder"));
    assert!(!fs::read_to_string(machine.path("out/tournament.json")).unwrap().contains("password"));
}

fn a_bot_is_held_to_its_memory_over_all_its_processes() {
    // Four processes, which have 40 MiB each and share 40 more.
    let first = "import os, time
shared = b'x' * (40 << 20)
os.fork(), os.fork()
own = b'x' * (40 << 20)
time.sleep(2)";
    for_each_user(first, |machine, run| {
        let broken = &run("--bot-memory 128").result(0)["broken"];
        assert_eq!(broken, &json!([{"seat": "ann", "reason": "it used over 128 MiB of memory"}]));
        machine.shell("rm -r out");
        assert_no_faults(&run("--bot-memory 280 --gauntlet"));
    });
}

fn a_bot_that_writes_to_its_folder_is_told_of_the_sandbox() {
    let run = class_with("open('log.txt', 'a')").run(TOURNAMENT);
    assert!(run.result(0)["broken"][0]["reason"].to_string().contains("Read-only file system"));
    run.assert_says("can write only to /tmp");
}

fn a_bot_is_held_to_its_processes() {
    let first = "import threading
done = threading.Event()
try:
    for count in range(400):
        threading.Thread(target=done.wait).start()
except RuntimeError:
    pass
done.set()
print(count)";
    for_each_user(first, |machine, run| {
        assert_no_faults(&run("--gauntlet"));
        let count: u32 = anns_log(machine).trim().parse().unwrap();
        assert!((245..256).contains(&count), "{count}");
    });
}

fn an_interpreter_in_the_home_folder_runs() {
    let machine = class_with("import course, os; print(course.NAME, os.listdir(course.TOOL))");
    machine.shell(
        r#"python3 -m venv --without-pip venv
        mkdir -p .tool/bin .tool/lib .local/bin && touch .tool/credentials
        printf '#!/bin/sh\ntest -d "$HOME/.tool/lib" && exec python3 "$@"' > .tool/bin/tool
        chmod +x .tool/bin/tool && ln -s ../../.tool/bin/tool .local/bin
        echo "NAME, TOOL = 'in the venv', '$PWD/.tool'" > "$(echo venv/lib/*/site-packages)/course.py""#,
    );
    machine.write("class/ann/command.txt", "tool first.py >&2 && python3 bot.py");
    let [venv, local] = ["venv/bin", ".local/bin"].map(|name| machine.path(name));
    let path = format!("{}:{}:/usr/bin:/bin", venv.display(), local.display());
    let machine = machine.running_under(&format!("env PATH={path}"));
    assert_no_faults(&machine.run(TOURNAMENT));
    let log = anns_log(&machine);
    assert!(log.starts_with("in the venv [") && !log.contains("credentials"), "{log}");
}

/// Plays with and without the sandbox, and expects the same matches.
fn assert_same_outside(machine: &Machine, words: &str) {
    let results = ["inside", "outside --no-sandbox"].map(|flags| {
        assert_no_faults(&machine.run(&format!("{words} --bots class --seed 5 --out {flags}")));
        let folder = flags.split(' ').next().unwrap();
        let verified = machine.run(&format!("replay verify {folder}/replays")).objects();
        Vec::from_iter(verified.iter().map(|it| it["checksum"].clone()))
    });
    assert!(results[0][0].is_string());
    assert_eq!(results[0], results[1]);
}

fn the_starters_play_as_they_do_outside() {
    let machine = with_bots();
    machine.shell("mkdir class && mv bots/saucers* class");
    assert_same_outside(&machine, "tournament saucers --games 1 --frames 100");
}

fn a_2012_bot_plays_from_a_folder() {
    let machine = with_bots();
    machine.shell("mkdir -p class/old class/older && mv bots/tanks class/new");
    for name in ["old", "older"] {
        machine.write(&format!("class/{name}/bot2012.py"), include_str!("bot2012.py"));
        machine.write(&format!("class/{name}/command.txt"), "raic:python3 bot2012.py plain");
    }
    assert_same_outside(&machine, "tournament tanks --games 1 --frames 50");

    machine.write("class/older/command.txt", "raic-port:31000");
    let table =
        machine.run("tournament tanks --games 1 --frames 5 --bots class --out out").result(0);
    assert_eq!(
        table["broken"],
        json!([{"seat": "older", "reason": "`raic-port:` starts no program"}])
    );
}

fn a_bot_ends_when_the_tournament_is_killed() {
    let machine = class_with("");
    // A time that no other process sleeps for.
    let time = format!("60.{}", std::process::id());
    machine.write("class/ann/command.txt", format!("env -i setsid sleep {time} & sleep 60"));
    let is_sleeping = || {
        let line = |entry: fs::DirEntry| fs::read(entry.path().join("cmdline")).ok();
        let mut lines = fs::read_dir("/proc").unwrap().flatten().filter_map(line);
        lines.any(|line| line == format!("sleep\0{time}\0").as_bytes())
    };
    let tournament = machine.start(TOURNAMENT);
    wait_until("the bot's child", || is_sleeping().then_some(()));
    drop(tournament);
    wait_until("the end of the bot's child", || (!is_sleeping()).then_some(()));
}

fn the_users_own_seat_is_not_sandboxed() {
    let machine = class_with("");
    let seat = ["--seat", "cmd:touch mine && python3 bots/hockey/bot.py", "--gauntlet"];
    assert_no_faults(&machine.start_with(TOURNAMENT.split(' ').chain(seat)).finish());
    assert!(machine.path("mine").exists());
}

fn without_a_sandbox_the_error_names_the_flag() {
    let machine = class_with("");
    let wrapped = |wrapper| {
        machine.start_with(TOURNAMENT.split(' ').chain(["--bot-wrapper", wrapper])).finish()
    };
    assert_refused(wrapped("bwrap --unshare-all --ro-bind / /"), 2, "--no-sandbox");
    assert_no_faults(&wrapped("nice"));

    machine.shell("rm -r out && mkdir few && ln -s /bin/sh few");
    let path = format!("env PATH={}", machine.path("few").display());
    let machine = machine.running_under(&path);
    let refused = machine.run(TOURNAMENT);
    refused.assert_says("apt install bubblewrap");
    assert_refused(refused, 2, "--no-sandbox");
    assert!(!machine.path("out").exists());
    machine.run(&format!("{TOURNAMENT} --no-sandbox")).result(0);
}
