//! The little HTTP that the extension and the bookmarklet speak: one request, bounded in size and time, from no
//! web page that lacks the secret.

use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::time::{Duration, Instant};

use httparse::{Request, Status};

use crate::interrupt::Interrupt;
use crate::units::Bytes;

const LARGEST_HEAD: Bytes = Bytes::kib(16);
const MOST_HEADERS: usize = 100;
const LARGEST_BODY: Bytes = Bytes::mib(16);
const PATIENCE: Duration = Duration::from_secs(5);

#[derive(Debug, PartialEq)]
pub struct HttpError {
    /// 0 for a connection that never asked for anything, as browsers open them.
    pub status: u16,
    pub why: String,
}

impl HttpError {
    pub fn new(status: u16, why: impl Into<String>) -> Self {
        Self { status, why: why.into() }
    }
}

/// Who sent a request, and what for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Route {
    /// Competitive Companion posts a problem.
    Problem,
    /// The bookmarklet posts a page.
    Page,
    /// The browser asks whether it may.
    Preflight,
    /// The bookmarklet opens the window that posts for it.
    Relay,
}

#[derive(Debug)]
pub struct HttpRequest {
    pub route: Route,
    /// The site that sent it, unless that is the relay.
    pub origin: Option<String>,
    pub body: Vec<u8>,
}

/// A stream that gives up at a deadline or a Ctrl-C, however slowly its bytes come.
struct Timed<'a> {
    stream: &'a TcpStream,
    deadline: Instant,
    interrupt: &'a Interrupt,
}

impl Read for Timed<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.stream.set_read_timeout(Some(Duration::from_millis(100)))?;
        while Instant::now() < self.deadline && !self.interrupt.is_set() {
            match self.stream.read(buffer) {
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
                result => return result,
            }
        }
        Err(io::ErrorKind::TimedOut.into())
    }
}

/// `is_secret` tells of a path for the bookmarklet whether it has the secret, and gives `None` for any other.
pub fn read(
    stream: &mut TcpStream,
    is_secret: impl Fn(&str) -> Option<bool>,
    interrupt: &Interrupt,
) -> Result<HttpRequest, HttpError> {
    let mut reader = Timed { stream, deadline: Instant::now() + PATIENCE, interrupt };
    let (mut head, mut chunk) = (Vec::new(), [0; 4096]);
    let (start, route, length, origin) = loop {
        let Ok(read @ 1..) = reader.read(&mut chunk) else {
            return Err(HttpError::new(if head.is_empty() { 0 } else { 400 }, "its headers never end"));
        };
        head.extend_from_slice(&chunk[..read]);
        let mut headers = [httparse::EMPTY_HEADER; MOST_HEADERS];
        let mut request = Request::new(&mut headers);
        match request.parse(&head).map_err(|error| HttpError::new(400, format!("it is not HTTP: {error}")))? {
            Status::Partial if head.len() as u64 >= LARGEST_HEAD.0 => {
                return Err(HttpError::new(400, "its headers are too long"));
            }
            Status::Partial => {}
            Status::Complete(start) => {
                let (route, length) = admit(&request, is_secret(request.path.unwrap_or_default()))?;
                let own = values(&request, "host").next().map(|host| format!("http://{host}"));
                let origin = values(&request, "origin").find(|origin| Some(origin) != own.as_ref());
                if values(&request, "expect").any(|it| it == "100-continue") {
                    let _ = reader.stream.write_all(b"HTTP/1.1 100 Continue\r\n\r\n");
                }
                break (start, route, length, origin);
            }
        }
    };
    let mut body = Vec::new();
    match head[start..].chain(reader).take(length).read_to_end(&mut body) {
        Ok(read) if read as u64 == length => Ok(HttpRequest { route, origin, body }),
        _ => Err(HttpError::new(400, "its body was cut short")),
    }
}

/// The value of each header called `name`, in lower case.
fn values(request: &Request, name: &str) -> impl Iterator<Item = String> {
    let named = request.headers.iter().filter(move |header| header.name.eq_ignore_ascii_case(name));
    named.map(|header| String::from_utf8_lossy(header.value).to_lowercase())
}

/// The route and the length of the body, if this `request` is let in.
///
/// A web page cannot hide its `Origin`, cannot send JSON without first asking leave, and reaches us under
/// its own host name if it makes that resolve to this machine.
fn admit(request: &Request, has_secret: Option<bool>) -> Result<(Route, u64), HttpError> {
    let values = |name| values(request, name);
    let is_extension = |origin: String| {
        ["chrome-extension://", "moz-extension://", "safari-web-extension://"]
            .iter()
            .any(|it| origin.starts_with(it))
    };
    let is_local = |host: String| {
        let name =
            host.rsplit_once(':').filter(|(_, port)| !port.ends_with(']')).map_or(&*host, |(name, _)| name);
        ["localhost", "127.0.0.1", "[::1]"].contains(&name)
    };
    let is_json = |kind: String| kind.split(';').next().map(str::trim) == Some("application/json");
    let route = match (has_secret, request.method.unwrap_or_default()) {
        _ if !values("host").all(is_local) => return Err(HttpError::new(403, "it is for another host")),
        (Some(false), _) => {
            return Err(HttpError::new(403, "it lacks the secret of the bookmarklet that `listen` prints"));
        }
        (Some(true), "OPTIONS") => return Ok((Route::Preflight, 0)),
        (Some(true), "GET") => return Ok((Route::Relay, 0)),
        (Some(true), "POST") => Route::Page,
        (None, _) if !values("origin").all(is_extension) => {
            return Err(HttpError::new(403, "it comes from a web page, not from the extension"));
        }
        (None, "POST") if values("content-type").any(is_json) => Route::Problem,
        (None, "POST") => return Err(HttpError::new(415, "its Content-Type is not application/json")),
        _ => return Err(HttpError::new(405, "it is no POST")),
    };
    match values("content-length").next().and_then(|length| length.parse().ok()) {
        Some(length) if length <= LARGEST_BODY.0 => Ok((route, length)),
        Some(_) => Err(HttpError::new(413, format!("it is larger than {}", LARGEST_BODY.exact()))),
        None => Err(HttpError::new(411, "it has no Content-Length")),
    }
}

/// Only a request that had the secret has a `route` whose reply a web page may read.
pub fn respond(mut stream: TcpStream, route: Option<Route>, outcome: Result<&str, HttpError>) {
    let (status, words, text) = match outcome {
        Ok(text) => (200, "OK", text.to_owned()),
        Err(HttpError { status: 0, .. }) => return,
        Err(HttpError { status, why }) => (status, "Refused", why + "\n"),
    };
    let headers = match route {
        Some(Route::Relay) => "Content-Type: text/html\r\nX-Frame-Options: DENY",
        Some(Route::Page | Route::Preflight) => {
            "Content-Type: text/plain\r\nAccess-Control-Allow-Origin: *\r\nAccess-Control-Allow-Private-Network: true"
        }
        Some(Route::Problem) | None => "Content-Type: text/plain",
    };
    let head = format!(
        "HTTP/1.1 {status} {words}\r\n{headers}\r\nContent-Length: {}\r\nConnection: close",
        text.len()
    );
    let _ = stream
        .set_write_timeout(Some(PATIENCE))
        .and_then(|()| stream.write_all(format!("{head}\r\n\r\n{text}").as_bytes()));
    // Closing with bytes unread would reset the connection, and the reply could be lost.
    let _ = stream.shutdown(Shutdown::Write);
    let rest = Timed {
        stream: &stream,
        deadline: Instant::now() + Duration::from_millis(300),
        interrupt: &Interrupt::default(),
    };
    let _ = io::copy(&mut rest.take(LARGEST_BODY.0), &mut io::sink());
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_bounded_json_post_from_no_web_page_is_admitted() {
        let post =
            "POST / HTTP/1.1\nHost: localhost:10043\ncontent-type: application/json\ncontent-length: 5\n";
        let table = [
            (post.to_owned(), Ok(5)),
            (format!("{post}origin: moz-extension://1234\n"), Ok(5)),
            (post.replace("localhost", "[::1]"), Ok(5)),
            (format!("{post}origin: https://page.example\n"), Err(403)),
            (format!("{post}origin: null\n"), Err(403)),
            (post.replace("localhost", "localhost.page.example"), Err(403)),
            (post.replace("POST /", "OPTIONS /"), Err(405)),
            (post.replace("application/json", "text/plain; application/json"), Err(415)),
            (post.replace(": 5", ": 99999999999"), Err(413)),
            (post.replace(": 5", ": -1"), Err(411)),
        ];
        for (head, expected) in table {
            let (head, mut headers) = (head + "\n", [httparse::EMPTY_HEADER; 8]);
            let mut request = Request::new(&mut headers);
            assert!(request.parse(head.as_bytes()).unwrap().is_complete());
            assert_eq!(
                admit(&request, None).map(|it| it.1).map_err(|refusal| refusal.status),
                expected,
                "{head}"
            );
        }
    }
}
