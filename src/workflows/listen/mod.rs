//! `listen`: a folder, and with a template a source, for each problem that the Competitive Companion browser extension sends.

mod companion;
mod http;
mod template;

use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, TcpListener, TcpStream};
use std::time::Duration;

pub use companion::Saved;
use parking_lot::Mutex;
pub use template::Template;

use super::workspace::Workspace;
use crate::diagnostic::{Context, Diagnostic, Result};
use crate::sys;
use http::HttpError;

/// The extension posts to all of these. The last is that of CPH, which may be started later.
const PORTS: [u16; 7] = [10043, 10042, 10045, 6174, 4244, 1327, 27121];
/// How many requests are read at once.
const READERS: usize = 8;

/// Sockets on loopback only.
pub struct Listener(Vec<TcpListener>);

impl Listener {
    /// On `port`, or on the first of the extension's that is free.
    pub fn bind(port: Option<u16>) -> Result<Self> {
        let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        let first = match port {
            Some(port) => bind(port),
            None => PORTS.into_iter().find_map(|port| bind(port).ok()).ok_or(io::ErrorKind::AddrInUse.into()),
        };
        let first = first.map_err(|error| {
            let ports = port.map_or("any of the extension's ports".into(), |port| format!("port {port}"));
            Diagnostic::io(&format!("listen on {ports}"), error)
                .help("choose another with --port, and add it in the extension's options")
        })?;
        // A browser may take `localhost` to be either address.
        let second =
            first.local_addr().and_then(|address| TcpListener::bind((Ipv6Addr::LOCALHOST, address.port())));
        let sockets: Vec<_> = [first].into_iter().chain(second).collect();
        sockets.iter().try_for_each(|socket| socket.set_nonblocking(true)).to("listen")?;
        Ok(Self(sockets))
    }

    /// Saves each problem in the workspace and tells `saved`, until Ctrl-C.
    pub fn serve(&self, workspace: &Workspace, template: Option<&Template>, saved: &(dyn Fn(Saved) + Sync)) {
        let (parent, Workspace { interrupt, events, .. }) = (&workspace.root(), workspace);
        let port = self.0[0].local_addr().map_or(0, |address| address.port());
        events.note(format!(
            "listening on 127.0.0.1:{port}; press the extension's green plus, or Ctrl-C to stop"
        ));
        let turn = Mutex::new(());
        let answer = |mut stream: TcpStream| {
            let outcome = http::read_post(&mut stream, interrupt).and_then(|body| {
                let problem = companion::parse(&body).map_err(|why| HttpError::new(400, why))?;
                let _turn = turn.lock();
                problem
                    .save(parent, template, events)
                    .map(saved)
                    .map_err(|error| HttpError::new(500, error.to_string()))
            });
            if let Err(HttpError { why, status: 1.. }) = &outcome {
                events.warn(Diagnostic::new(format!("refused a request: {why}")));
            }
            http::respond(stream, outcome);
        };
        std::thread::scope(|scope| {
            for _ in 0..READERS {
                scope.spawn(|| {
                    while !interrupt.is_set() {
                        self.accept().into_iter().for_each(answer);
                    }
                });
            }
        });
    }

    /// Waits a moment for a connection.
    fn accept(&self) -> Option<TcpStream> {
        sys::wait_for_connection(&self.0, Duration::from_millis(200)).ok()?;
        let (stream, _) = self.0.iter().find_map(|socket| socket.accept().ok())?;
        // On macOS it has the listener's mode, in which a read would never wait.
        stream.set_nonblocking(false).ok().map(|()| stream)
    }
}
