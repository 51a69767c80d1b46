//! Both servers on loopback, as browsers, chat apps and hand-written programs see them.
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

/// Runs each of these tests against `serve` and against the Worker. A test takes the server's address.
macro_rules! on_both {
    ($($test:ident),+ $(,)?) => {
        mod serve {
            $(#[test]
            fn $test() {
                super::$test(crate::server(Default::default()).address());
            })+
        }

        mod worker {
            $(#[test]
            fn $test() {
                if let Some(worker) = crate::worker(&[]) {
                    super::$test(worker.address);
                }
            })+
        }
    };
}

mod directory;
mod hibernation;
mod pages;
mod sockets;
mod visitor;
mod workerd;

use std::net::TcpListener;

use bitstep_server::{Server, ServerOptions};

use self::workerd::Workerd;

fn server(options: ServerOptions) -> Server {
    Server::start(TcpListener::bind("127.0.0.1:0").expect("loopback"), options).expect("a server")
}

/// `None` if the runtime is not installed, which only CI takes for a failure.
fn worker(variables: &[(&str, &str)]) -> Option<Workerd> {
    let worker = Workerd::start(variables);
    assert!(worker.is_some() || std::env::var_os("CI").is_none(), "run the tests by ./test.sh");
    worker
}
