//! A second connection to the X server, for what miniquad does not report about our window.

use x11rb::connection::Connection;
use x11rb::protocol::res::{ClientIdMask, ClientIdSpec, ConnectionExt as _};
use x11rb::protocol::xproto::{ConnectionExt as _, Window};
use x11rb::rust_connection::RustConnection;

/// How deep to search the window tree. A window manager nests each window in a few frames.
const DEEPEST: usize = 5;

pub struct OwnWindow {
    pub connection: RustConnection,
    pub id: Window,
}

impl OwnWindow {
    /// miniquad does not expose the window's id, so this searches for a window created by our process.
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

/// This process's X clients, by resource id base. In a container our PID differs from the one that the
/// server sees, so the PID comes from the server too.
fn clients_of_this_process(connection: &RustConnection) -> Option<Vec<u32>> {
    let everyone = ClientIdSpec { client: x11rb::NONE, mask: ClientIdMask::LOCAL_CLIENT_PID };
    let clients = connection.res_query_client_ids(&[everyone]).ok()?.reply().ok()?.ids;
    let this = clients.iter().find(|it| it.spec.client == connection.setup().resource_id_base)?;
    Some(clients.iter().filter(|it| it.value == this.value).map(|it| it.spec.client).collect())
}
