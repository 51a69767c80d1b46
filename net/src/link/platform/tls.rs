//! The root certificates and the crypto provider of a `wss://` connection.

use std::io;
use std::sync::Arc;

use rustls::crypto::{CryptoProvider, ring};
use rustls::pki_types::CertificateDer;
use rustls::{ClientConfig, RootCertStore};
use tokio_tungstenite::Connector;

/// Names the provider explicitly, since rustls panics if it has to choose and a game has linked a
/// second one. If the game has installed a default provider, that is used.
pub fn connector() -> io::Result<Connector> {
    let chosen = CryptoProvider::get_default().cloned();
    #[allow(deprecated, reason = "WebRTC links ring already; aws-lc would slow the first build")]
    let provider = chosen.unwrap_or_else(|| Arc::new(ring::default_provider()));
    let of_system = rustls_native_certs::load_native_certs();
    for error in &of_system.errors {
        tracing::warn!("cannot read the system's certificates: {error}");
    }
    // Windows fetches most roots only when its own verifier first needs them.
    let roots = roots(of_system.certs, cfg!(windows));
    let config = ClientConfig::builder_with_provider(provider)
        .with_safe_default_protocol_versions()
        .map_err(io::Error::other)?
        .with_root_certificates(roots)
        .with_no_client_auth();
    Ok(Connector::Rustls(Arc::new(config)))
}

/// The system's roots, plus Mozilla's if the system has none or may lack some.
fn roots(of_system: Vec<CertificateDer<'static>>, may_lack_some: bool) -> RootCertStore {
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(of_system);
    if may_lack_some || roots.is_empty() {
        roots.extend(webpki_roots::TLS_SERVER_ROOTS.iter().cloned());
    }
    roots
}

#[cfg(test)]
mod tests {
    use std::io::Read;
    use std::net::TcpListener;

    use rustls::pki_types::pem::PemObject;

    use super::*;
    use crate::link::platform::{Tasks, carry};

    /// A self-signed certificate, whose key was discarded.
    const OWN_ROOT: &str = "\
-----BEGIN CERTIFICATE-----
MIIBMjCB5aADAgECAhQmWBlNJgRiqK2ifybgg0YJM7LC2TAFBgMrZXAwDzENMAsG
A1UEAwwEdGVzdDAeFw0yNzAxMDIxMTA0NTNaFw0yNzAyMDExMTA0NTNaMA8xDTAL
BgNVBAMMBHRlc3QwKjAFBgMrZXADIQBbfDACAdzyEXe6G7aRavx963v/VXKlTSI5
PPQk2kA7+aNTMFEwHQYDVR0OBBYEFHBolCUhNMYwxfuhBP1Lv87CPHgPMB8GA1Ud
IwQYMBaAFHBolCUhNMYwxfuhBP1Lv87CPHgPMA8GA1UdEwEB/wQFMAMBAf8wBQYD
K2VwA0EA5x87GYLc8opFEMz4HoTTlnln7lPvrvM9hmxcS3UNR30/Pqn4SU+uPkxq
BYCNvl8WeiJnYQcO0ZZbBp0g4KWmAw==
-----END CERTIFICATE-----";

    #[test]
    fn mozillas_roots_make_up_for_those_that_a_system_lacks() {
        let own = || vec![CertificateDer::from_pem_slice(OWN_ROOT.as_bytes()).unwrap()];
        let mozillas = webpki_roots::TLS_SERVER_ROOTS.len();
        assert_eq!(roots(own(), false).len(), 1);
        assert_eq!(roots(own(), true).len(), 1 + mozillas);
        assert_eq!(roots(Vec::new(), false).len(), mozillas);
    }

    /// Where rustls has to choose a provider, it installs its choice or panics.
    #[test]
    fn a_connection_does_not_ask_rustls_to_choose_a_provider() {
        const HANDSHAKE_RECORD: u8 = 22;
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("wss://{}", listener.local_addr().unwrap());
        let (_sender, outgoing) = tokio::sync::mpsc::channel(1);
        let tasks = Tasks::new().unwrap();
        tasks.spawn(async { drop(carry(url, outgoing, |_| true).await) });

        let mut first_byte = [0];
        listener.accept().unwrap().0.read_exact(&mut first_byte).unwrap();
        assert_eq!(first_byte, [HANDSHAKE_RECORD]);
        assert!(CryptoProvider::get_default().is_none());
    }
}
