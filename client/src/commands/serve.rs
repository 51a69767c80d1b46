//! The room server alone.

use std::time::Duration;

use serde_json::json;

use super::cli::Serve;
use crate::Program;
use crate::failure::{Failure, Status};
use crate::hosting::Address;
use crate::hosting::own_server::{OwnServer, Reach, how_to_join};
use crate::output::Output;
use crate::platform::interrupt;

pub fn serve(program: &Program, flags: &Serve, out: Output) -> Result<Status, Failure> {
    let reach = Reach {
        listen: flags.address.listen,
        public_url: flags.address.public_url.clone(),
        ice_servers: flags.ice_servers.clone(),
        ..Reach::default()
    };
    let server = OwnServer::start(program, &reach)?;
    let address = match reach.public_url {
        Some(url) => Address::new(url, Vec::new()),
        None => server.lan_address(),
    };
    interrupt::catch()?;
    let url = address.server.to_string();
    let lines = [
        format!("Serving rooms at {url}"),
        format!("Open one with: {} host --server {url}", program.name),
    ];
    out.result(&json!({"url": url, "listen": server.address()}), &lines);
    for (adapter, url) in &address.others {
        out.note(&format!("On {adapter}: {url}"));
    }
    out.note(how_to_join(program));
    while !interrupt::is_asked() {
        std::thread::sleep(Duration::from_millis(100));
    }
    Ok(Status::Success)
}
