//! Traced builds, and `replay explain` between two of them.

use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use bitstep_arena::explain::{Explanation, OnOverflow, Pairing, Remote, TIMEOUT, explain};
use bitstep_core::text::printable;
use clap::{Args, Parser};

use crate::platforms::Platform;
use crate::workspace::Workspace;

/// The profile's name for each opt-level. Each has a folder of its own, so that both builds can run.
const PROFILES: [(&str, &str); 6] = [
    ("3", "traced"),
    ("0", "traced-0"),
    ("1", "traced-1"),
    ("2", "traced-2"),
    ("s", "traced-s"),
    ("z", "traced-z"),
];

/// How a traced build differs from the usual one: of this folder, for this machine, at opt-level 3.
#[derive(Args, Default, PartialEq)]
pub struct Variant {
    /// Build this commit, branch or tag
    #[arg(long, value_name = "REVISION")]
    commit: Option<String>,
    /// Build at this opt-level
    #[arg(long, value_name = "LEVEL", value_parser = PROFILES.map(|(level, _)| level))]
    opt_level: Option<String>,
    /// Build for this platform, such as wasm32, i686 or aarch64
    #[arg(long, value_name = "NAME")]
    platform: Option<String>,
}

/// The flags of `cargo xtask explain`.
#[derive(Parser)]
pub struct Explain {
    /// The replay whose inputs are played
    file: PathBuf,
    /// Go on when a `Fixed` overflows
    #[arg(long)]
    allow_overflow: bool,
    /// How long a build may take over one frame
    #[arg(long, value_name = "SECONDS", default_value_t = TIMEOUT.as_secs())]
    timeout: u64,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten, next_help_heading = "The other build, if it is not this one again")]
    other: Variant,
}

/// A binary, and the flags with which cargo selects it.
#[derive(Clone, Copy)]
pub struct Selection<'a> {
    /// The binary's name.
    pub name: &'a str,
    /// The flags besides `--bin`.
    pub flags: &'a [&'a str],
}

impl Variant {
    /// Builds the whole `program`, or for another platform the `report`, and prints the command that starts it.
    ///
    /// # Errors
    ///
    /// If the commit or the platform is unknown, or the build fails.
    pub fn print_command(
        &self,
        workspace: &Workspace,
        program: Selection,
        report: Selection,
    ) -> Result<()> {
        let binary = if self.platform.is_some() { report } else { program };
        println!("{}", command_line(&self.build(workspace, binary)?)?);
        Ok(())
    }

    /// Returns the words that start the build.
    fn build(&self, workspace: &Workspace, binary: Selection) -> Result<Vec<String>> {
        let checkout =
            self.commit.as_deref().map(|commit| check_out(workspace, commit)).transpose()?;
        let workspace = checkout.as_ref().unwrap_or(workspace);
        let wanted = PROFILES.iter().find(|(level, _)| Some(*level) == self.opt_level.as_deref());
        let (level, profile) = *wanted.unwrap_or(&PROFILES[0]);
        let mut platform =
            self.platform.as_deref().map_or(Ok(Platform::all()[0]), Platform::named)?;
        platform.profile = profile;

        let quote = if level.starts_with(char::is_alphabetic) { "'" } else { "" };
        let settings = [
            "inherits='release'",
            &format!("opt-level={quote}{level}{quote}"),
            "debug-assertions=true",
            // The game's own integers wrap as they do in a release.
            "overflow-checks=false",
            "strip=false",
            "debug=true",
            "package.'*'.debug=false",
            "package.bitstep-core.debug=true",
        ];
        let settings = settings.map(|setting| format!("--config=profile.{profile}.{setting}"));
        let cargo = workspace.cargo_build(&[platform])?.args(settings).quiet();
        let built = cargo.args(binary.flags).args(["--bin", binary.name]).run();
        built.ok().with_context(|| match platform.debian_packages().as_str() {
            "" => "the traced build has failed".to_owned(),
            packages => format!("the traced build has failed; on Debian it needs `{packages}`"),
        })?;
        workspace.command_line(&platform, binary.name)
    }
}

impl Explain {
    /// Builds the `report` binary for each side, and prints where they part. `program` is the binary
    /// that `cargo build` makes, in which a debugger can stop.
    ///
    /// # Errors
    ///
    /// If a build fails, or cannot play the file.
    pub fn run(&self, workspace: &Workspace, program: &str, report: Selection) -> Result<ExitCode> {
        let explanation = self.explain(workspace, report)?;
        let name = self.file.display().to_string();
        if self.json {
            println!("{}", explanation.json());
        } else {
            let command = format!(
                "{} replay explain {}",
                command_line(&[workspace
                    .target_dir()
                    .join("debug")
                    .join(program)
                    .display()
                    .to_string()])?,
                command_line(&[name])?
            );
            explanation.lines(&command).iter().for_each(|line| println!("{}", printable(line)));
        }
        Ok(if explanation.is_clean() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }

    /// Like [`run`](Self::run), but prints nothing.
    ///
    /// # Errors
    ///
    /// As for `run`.
    pub fn explain(&self, workspace: &Workspace, report: Selection) -> Result<Explanation> {
        let name = self.file.display();
        let file = File::open(&self.file).with_context(|| format!("cannot open {name}"))?;
        // The other build comes first, so that a mistyped commit fails at once.
        let other = self.other.build(workspace, report)?;
        let (own, pairing) = match self.other == Variant::default() {
            true => (other.clone(), Pairing::OneBuild),
            false => (Variant::default().build(workspace, report)?, Pairing::TwoBuilds),
        };
        let (mut a, mut b) = (self.start(&own)?, self.start(&other)?);
        let on_overflow = if self.allow_overflow { OnOverflow::Wrap } else { OnOverflow::Stop };
        explain(BufReader::new(file), [&mut a, &mut b], pairing, on_overflow)
            .with_context(|| format!("cannot explain {name}"))
    }

    fn start(&self, words: &[String]) -> Result<Remote> {
        let name = command_line(words)?;
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).args(["replay", "trace"]);
        let child =
            Remote::pipe(&mut command).spawn().with_context(|| format!("cannot run `{name}`"))?;
        Ok(Remote::new(&name, child, Duration::from_secs(self.timeout)))
    }
}

fn command_line(words: &[String]) -> Result<String> {
    Ok(shlex::try_join(words.iter().map(String::as_str))?)
}

/// Copies a commit into the target folder, and returns the same workspace there. One folder serves
/// every commit, so that only what has changed is built again.
fn check_out(workspace: &Workspace, commit: &str) -> Result<Workspace> {
    let git = |folder: &Path| workspace.command("git").arg("-C").arg(folder).quiet();
    let root = workspace.shell().current_dir();
    let revision = format!("{commit}^{{commit}}");
    let hash =
        git(&root).args(["rev-parse", "--verify", "--quiet", "--end-of-options", &revision]).read();
    let hash = hash.ok().with_context(|| format!("git knows no commit `{commit}` here"))?;
    let copy = workspace.target_dir().join("other-commit");
    let repository = copy.join(".git");
    if !repository.join("HEAD").exists() {
        workspace.shell().remove_path(&copy)?;
        let top = git(&root).args(["rev-parse", "--show-toplevel"]).read()?;
        git(&root)
            .args(["clone", "--quiet", "--shared", "--no-checkout", &top])
            .arg(&copy)
            .run()?;
    }
    // Both are named, or git might find the user's own repository, and discard their changes.
    let in_copy = git(&copy).arg("--git-dir").arg(repository).arg("--work-tree").arg(&copy);
    in_copy
        .env_remove("GIT_INDEX_FILE")
        .args(["checkout", "--quiet", "--force", "--detach", &hash])
        .run()?;
    let inner = copy.join(git(&root).args(["rev-parse", "--show-prefix"]).read()?);
    ensure!(inner.join("Cargo.toml").exists(), "`{commit}` does not have this workspace");
    Ok(Workspace::holding(&inner)?.building_in(copy.with_extension("target")))
}
