//! The room server alone.

use std::time::Duration;

use serde_json::json;

use super::cli::Serve;
use crate::Program;
use crate::failure::{Failure, Status};
use crate::output::Output;
use crate::platform::interrupt;
use crate::platform::server::{DEFAULT_ADDRESS, OwnServer, how_to_join};

pub fn serve(program: &Program, flags: &Serve, out: Output) -> Result<Status, Failure> {
    let server = OwnServer::start(
        program,
        flags.address.listen.unwrap_or(DEFAULT_ADDRESS),
        &flags.ice_servers,
    )?;
    let url = flags.address.public_url.clone().unwrap_or_else(|| server.urls().1).to_string();
    interrupt::catch()?;
    let lines = [
        format!("Serving rooms at {url}"),
        format!("Open one with: {} host --server {url}", program.name),
    ];
    out.result(&json!({"url": url, "listen": server.address()}), &lines);
    out.note(how_to_join(program));
    while !interrupt::is_asked() {
        std::thread::sleep(Duration::from_millis(100));
    }
    Ok(Status::Success)
}
