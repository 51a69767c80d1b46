//! The server on loopback, as browsers, chat apps and hand-written programs see it.

mod pages;
mod sockets;

use std::net::TcpListener;

use bitstep_server::{Server, ServerOptions};

fn server(options: ServerOptions) -> Server {
    Server::start(TcpListener::bind("127.0.0.1:0").expect("loopback"), options).expect("a server")
}
