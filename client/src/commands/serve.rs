//! `serve`: runs the room server alone.

use std::time::Duration;

use anyhow::anyhow;
use bitstep_net::ServerOptions;
use serde_json::json;

use super::cli::Serve;
use crate::Program;
use crate::failure::{Failure, Status};
use crate::hosting::Address;
use crate::hosting::own_server::{OwnServer, Reach, how_to_join};
use crate::output::Output;
use crate::platform::interrupt;

pub fn serve(program: &Program, flags: &Serve, out: Output) -> Result<Status, Failure> {
    if !flags.public_turn_password && flags.ice_servers.iter().any(|it| it.login().is_some()) {
        return Err(anyhow!(
            "anyone who opens a room would get the TURN password of --ice-server. For passwords \
             that expire, give --turn-server turn:HOST:PORT and --turn-secret-file FILE. To hand \
             out the lasting one, add --public-turn-password"
        )
        .into());
    }
    let reach = Reach {
        listen: flags.address.listen,
        public_url: flags.address.public_url.clone(),
        ice_servers: flags.ice_servers.clone(),
        turn: flags.turn.setup(),
        ..Reach::default()
    };
    let mut options = ServerOptions::default();
    options.trusted_proxies = flags.trusted_proxies.clone();
    let server = OwnServer::start(program, &reach, options)?;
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
