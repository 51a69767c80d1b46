//! What the handlers of all requests share.

use std::sync::Arc;

use bitstep_room::ServerUrl;
use tokio::sync::Semaphore;

use crate::rooms::Rooms;
use crate::web_client::WebClient;

pub struct Shared {
    pub rooms: Rooms,
    pub web: Option<WebClient>,
    pub public_url: Option<ServerUrl>,
    /// A permit for each WebSocket that may still be opened.
    pub connections: Arc<Semaphore>,
}
