//! Where each match's replay goes.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use bitstep_core::{Setup, Simulation};
use bitstep_replays::{Header, Recorder};
use jiff::Timestamp;

use crate::cli::Here;

pub enum Recordings {
    Off,
    DataFolder,
    /// `--record`. The file for the first match is opened early, so that a bad path is refused
    /// before anyone plays. Rematches go beside it.
    Named {
        path: PathBuf,
        first: Option<Claim>,
    },
}

/// A file that is open for writing, and so far untouched.
pub struct Claim {
    file: File,
    is_new: bool,
}

pub struct Recording {
    pub path: PathBuf,
    pub recorder: Recorder<File>,
}

impl Recordings {
    pub fn new(here: &Here) -> Result<Self> {
        let Some(path) = here.record.clone() else {
            return Ok(if here.headless || here.no_record { Self::Off } else { Self::DataFolder });
        };
        let claim = claim(&path, here.overwrite);
        let first = Some(claim.with_context(|| format!("cannot record to {}", path.display()))?);
        Ok(Self::Named { path, first })
    }

    pub fn start(
        &mut self,
        setup: &Setup,
        names: &[String],
        start: &Simulation,
    ) -> Result<Option<Recording>> {
        let now = Timestamp::now();
        let (path, file) = match self {
            Self::Off => return Ok(None),
            Self::DataFolder => {
                let data = dirs::data_dir().context("this account has no data folder")?;
                let folder = data.join("bitstep").join("replays");
                fs::create_dir_all(&folder).with_context(|| folder.display().to_string())?;
                let date = now.strftime("%Y-%m-%d_%H-%M-%S");
                create_unused(&folder.join(format!("{date}_{}.bsr", setup.game)))?
            }
            Self::Named { path, first } => match first.take() {
                Some(claim) => (path.clone(), claim.emptied()?),
                None => create_unused(path)?,
            },
        };
        let mut header = Header::new(setup.clone());
        header.names = names.to_vec();
        header.date = format!("{now:.0}");
        header.build = concat!("bitstep ", env!("CARGO_PKG_VERSION")).to_owned();
        Ok(Some(Recording { recorder: Recorder::new(file, &header, start)?, path }))
    }
}

impl Drop for Recordings {
    fn drop(&mut self) {
        if let Self::Named { path, first: Some(Claim { is_new: true, .. }) } = self {
            drop(fs::remove_file(path));
        }
    }
}

impl Claim {
    fn emptied(self) -> io::Result<File> {
        // A pipe or a device has no length, and cannot be given one.
        if self.file.metadata()?.len() > 0 {
            self.file.set_len(0)?;
        }
        Ok(self.file)
    }
}

fn claim(path: &Path, overwrite: bool) -> Result<Claim> {
    let is_new = path.symlink_metadata().is_err();
    let file = File::options().write(true).create(true).truncate(false).open(path)?;
    let is_free = overwrite || file.metadata()?.len() == 0;
    ensure!(is_free, "it exists; choose another name, or add --overwrite");
    Ok(Claim { file, is_new })
}

/// Creates `NAME.EXT`, or else the first of `NAME-2.EXT`, `NAME-3.EXT`... that is not there.
fn create_unused(wanted: &Path) -> io::Result<(PathBuf, File)> {
    let (mut path, mut number) = (wanted.to_owned(), 1_u64);
    loop {
        match File::create_new(&path) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => number += 1,
            created => return Ok((path, created?)),
        }
        let mut name = wanted.file_stem().map(OsString::from).unwrap_or_default();
        name.push(format!("-{number}"));
        path.set_file_name(name);
        path.add_extension(wanted.extension().unwrap_or_default());
    }
}
