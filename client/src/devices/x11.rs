//! Our window, through a connection of our own to the X server. It tells what miniquad does not.

use x11rb::connection::Connection;
use x11rb::protocol::res::{ClientIdMask, ClientIdSpec, ConnectionExt as _};
use x11rb::protocol::xproto::{ConnectionExt as _, Window};
use x11rb::rust_connection::RustConnection;

/// A window manager wraps each window in a few frames of its own.
const DEEPEST: usize = 5;

pub struct OwnWindow {
    pub connection: RustConnection,
    pub id: Window,
}

impl OwnWindow {
    /// miniquad keeps the id to itself, so this looks for a window that our process has made.
    pub fn find() -> Option<Self> {
        let (connection, screen) = x11rb::connect(None).ok()?;
        let own_clients = clients_of_this_process(&connection)?;
        let setup = connection.setup();
        let is_own = |id: &&Window| own_clients.contains(&(**id & !setup.resource_id_mask));
        let mut windows = vec![setup.roots.get(screen)?.root];
        for _ in 0..DEEPEST {
            let children = |id| Some(connection.query_tree(id).ok()?.reply().ok()?.children);
            windows = windows.into_iter().filter_map(children).flatten().collect();
            if let Some(&id) = windows.iter().find(is_own) {
                return Some(Self { connection, id });
            }
        }
        None
    }
}

/// Each by the first of its resource ids. In a container our process has another number than the
/// server sees, so the server is asked for that too.
fn clients_of_this_process(connection: &RustConnection) -> Option<Vec<u32>> {
    let everyone = ClientIdSpec { client: x11rb::NONE, mask: ClientIdMask::LOCAL_CLIENT_PID };
    let clients = connection.res_query_client_ids(&[everyone]).ok()?.reply().ok()?.ids;
    let this = clients.iter().find(|it| it.spec.client == connection.setup().resource_id_base)?;
    Some(clients.iter().filter(|it| it.value == this.value).map(|it| it.spec.client).collect())
}
