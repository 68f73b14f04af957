//! `listen`: a folder, and with a template a source, for each problem that the Competitive Companion browser extension sends;
//! and in it the statement that the bookmarklet sends.

mod bookmarklet;
mod companion;
mod http;
mod template;

use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, TcpListener, TcpStream};
use std::path::Path;
use std::time::Duration;

pub use companion::Saved;
use parking_lot::Mutex;
pub use template::Template;

use super::statement::{self, SavedStatement};
use super::workspace::Workspace;
use crate::diagnostic::{Context, Diagnostic, Result};
use crate::sys;
use bookmarklet::{PostedPage, Secret};
use http::{HttpError, HttpRequest, Route};

/// The extension posts to all of these. The last is that of CPH, which may be started later.
const PORTS: [u16; 7] = [10043, 10042, 10045, 6174, 4244, 1327, 27121];
/// How many requests are read at once.
const READERS: usize = 8;
/// How many pages are kept for problems that have not come yet.
const MOST_WAITING: usize = 16;

/// What has come through the port.
pub enum Arrival {
    Problem(Saved),
    Statement(Box<SavedStatement>),
    /// A statement of no problem here. It is saved when its problem comes.
    Waiting {
        url: String,
    },
}

pub struct Listener {
    /// On loopback only.
    sockets: Vec<TcpListener>,
    secret: Secret,
}

impl Listener {
    /// On `port`, or on the first of the extension's that is free.
    pub fn bind(port: Option<u16>, workspace: &Workspace) -> Result<Self> {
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
        let kept = workspace.user_config.as_deref().map(Secret::kept).transpose().unwrap_or_else(|error| {
            workspace.events.warn(error.help("so this bookmarklet works only until `listen` ends"));
            None
        });
        Ok(Self { sockets, secret: kept.map_or_else(Secret::new, Ok)? })
    }

    pub fn port(&self) -> u16 {
        self.sockets[0].local_addr().map_or(0, |address| address.port())
    }

    /// The address of a bookmark that sends the open page here. It holds the user's secret.
    pub fn bookmarklet(&self) -> String {
        self.secret.bookmarklet(self.port())
    }

    /// Saves each problem and statement in the workspace and tells of it, until the workspace is interrupted.
    pub fn serve(&self, workspace: &Workspace, template: Option<&Template>, tell: &(dyn Fn(Arrival) + Sync)) {
        let Workspace { interrupt, events, .. } = workspace;
        let inbox = Mutex::new(Inbox { workspace, template, tell, waiting: Vec::new() });
        let is_secret = |path: &str| path.strip_prefix(bookmarklet::PATH).map(|given| self.secret.is(given));
        let answer = |mut stream: TcpStream| {
            let request = http::read(&mut stream, is_secret, interrupt);
            let route = request.as_ref().ok().map(|request| request.route);
            let outcome = request.and_then(|request| inbox.lock().take(&request));
            if let Err(HttpError { why, status: 1.. }) = &outcome {
                events.warn(Diagnostic::new(format!("refused a request: {why}")));
            }
            http::respond(stream, route, outcome);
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
        sys::wait_for_connection(&self.sockets, Duration::from_millis(200)).ok()?;
        let (stream, _) = self.sockets.iter().find_map(|socket| socket.accept().ok())?;
        // On macOS it has the listener's mode, in which a read would never wait.
        stream.set_nonblocking(false).ok().map(|()| stream)
    }
}

/// Files what comes, one request at a time.
struct Inbox<'a> {
    workspace: &'a Workspace,
    template: Option<&'a Template>,
    tell: &'a (dyn Fn(Arrival) + Sync),
    /// The oldest first.
    waiting: Vec<PostedPage>,
}

impl Inbox<'_> {
    /// Gives the text of the reply. A web page may read that, so it names no file.
    fn take(&mut self, request: &HttpRequest) -> Result<&'static str, HttpError> {
        match request.route {
            Route::Problem => self.take_problem(&request.body).map(|()| ""),
            Route::Page => Ok(self.take_page(PostedPage::parse(request)?)),
            Route::Preflight => Ok(""),
            Route::Relay => Ok(bookmarklet::RELAY),
        }
    }

    fn take_problem(&mut self, body: &[u8]) -> Result<(), HttpError> {
        let problem = companion::parse(body).map_err(|why| HttpError::new(400, why))?;
        let saved = problem.save(&self.workspace.root(), self.template, &self.workspace.events);
        let saved = saved.map_err(|error| HttpError::new(500, error.to_string()))?;
        let folder = saved.folder.clone();
        (self.tell)(Arrival::Problem(saved));
        if let Some(page) = problem.url.and_then(|url| self.stop_waiting(&url)) {
            self.save_page(&folder, &page);
        }
        Ok(())
    }

    fn take_page(&mut self, page: PostedPage) -> &'static str {
        let folders = bookmarklet::folders_of(&self.workspace.root(), &page.url);
        if !folders.is_empty() {
            return match folders.iter().filter(|folder| self.save_page(folder, &page)).count() {
                0 => "the statement was not saved; see why where Blockhouse runs",
                _ => "the statement is saved",
            };
        }
        self.stop_waiting(&page.url);
        self.waiting.drain(..(self.waiting.len() + 1).saturating_sub(MOST_WAITING));
        (self.tell)(Arrival::Waiting { url: page.url.chars().take(300).collect() });
        self.waiting.push(page);
        "now send this problem with Competitive Companion"
    }

    fn stop_waiting(&mut self, url: &str) -> Option<PostedPage> {
        let index = self.waiting.iter().position(|page| bookmarklet::is_same(&page.url, url))?;
        Some(self.waiting.remove(index))
    }

    /// Whether the problem in `folder` now has `page` as its statement.
    fn save_page(&self, folder: &str, page: &PostedPage) -> bool {
        statement::save(self.workspace, Some(Path::new(folder)), &page.html)
            .map(|saved| (self.tell)(Arrival::Statement(Box::new(saved))))
            .map_err(|error| self.workspace.events.warn(error.prefixed(&format!("for {folder}: "))))
            .is_ok()
    }
}
