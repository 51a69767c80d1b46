//! A tournament on a real Ray cluster, in a network namespace with no internet access.

use std::fs;

use crate::bots::ROOT;
use crate::rig::{Need, Network, Process, program, run_tool, tests};
use crate::tournaments::assert_same_files;

tests! {
    [Need::Time] => ray_gives_the_local_table_though_a_worker_is_killed;
}

const WORDS: &str = "hockey --seat ai:easy --seat ai --bots class --games 12";

fn ray_gives_the_local_table_though_a_worker_is_killed() {
    let mut installing = std::process::Command::new(format!("{ROOT}/scripts/python-tools.sh"));
    let tools = run_tool(installing.arg("ray[default]==2.61.0")).trim().to_owned();
    let mut network = Network::new();
    let machine = network.add_lone_machine().running_under("env RAY_USAGE_STATS_ENABLED=0");
    machine.shell(&format!(
        "mkdir -p sent/class && cp -r '{ROOT}/bots/hockey' sent/class/starter && cp -r sent/class ."
    ));
    // The worker that first gets shard 3 is killed while that shard is being played.
    let script = format!(
        "#!/bin/sh\ncase \"$*\" in *3/6*) mkdir '{}' && (sleep 0.3; kill -KILL $PPID) & esac\nexec '{}' \"$@\"\n",
        machine.path("killed").display(),
        program().display(),
    );
    machine.write(
        "program",
        script
            .replace("case", &format!("echo \"$*\" >> '{}'\ncase", machine.path("runs").display())),
    );
    machine.shell("chmod +x program");

    let node = |flags: &str| {
        let mut ray = machine.command("unshare");
        ray.args([
            "--pid",
            "--fork",
            "--mount-proc",
            "--kill-child",
            &format!("{tools}/ray"),
            "start",
            "--block",
        ]);
        let mut node = Process::start(
            ray.env("PYTHONUNBUFFERED", "1")
                .args(["--num-cpus=1", "--object-store-memory=100000000"])
                .args(flags.split(' ')),
        );
        (0..).find(|&line| node.line(line).contains("Ray runtime started"));
        node
    };
    machine.shell(&format!("'{tools}/ray' get-auth-token --generate"));
    let scratch = machine.path("ray").display().to_string();
    let _head = node(&format!(
        "--head --port=6379 --include-dashboard=false --disable-usage-stats --temp-dir={scratch}"
    ));
    let _second = node("--address=127.0.0.1:6379");

    let mut driver = machine.command(format!("{tools}/python"));
    driver
        .arg(format!("{ROOT}/scripts/ray_tournament.py"))
        .arg("--program")
        .arg(machine.path("program"));
    let flags =
        format!("--address 127.0.0.1:6379 --shards 6 --send sent --out cluster --json -- {WORDS}");
    assert_eq!(Process::start(driver.args(flags.split(' '))).finish().result(0)["played"], 36);
    let runs = fs::read_to_string(machine.path("runs")).unwrap();
    assert_eq!(runs.matches("--shard 3/6").count(), 2, "{runs}");

    let seed = crate::tournaments::seed_in(&machine, "cluster");
    assert!(seed > 1 << 20, "{seed}");
    machine.run(&format!("tournament {WORDS} --seed {seed} --out local")).result(0);
    assert_same_files(&machine, "cluster", "local");
}
