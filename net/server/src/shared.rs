//! The state that all request handlers share.

use bitstep_room::ServerUrl;

use crate::proxies::TrustedProxy;
use crate::rooms::Rooms;
use crate::shares::Shares;
use crate::warnings::Warnings;
use crate::web_client::WebClient;

pub struct Shared {
    pub rooms: Rooms,
    pub shares: Shares,
    pub web: Option<WebClient>,
    pub public_url: Option<ServerUrl>,
    pub trusted_proxies: Vec<TrustedProxy>,
    pub warnings: Warnings,
}
