//! Messages to and from the editor. One that is malformed costs only itself.

use std::io::{BufRead, Read, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};

use lsp_server::{ErrorCode, Message, Request, RequestId};
use lsp_types::MessageType;
use regex::Regex;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::diagnostic::{Diagnostic, Result};
use crate::text::escape;

const LARGEST_MESSAGE: u64 = 256 << 20;

/// The next message, or why it is none. `None` at the end of the input.
///
/// `lsp_server`'s reader allocates whatever length is claimed, and cannot find the next message after a bad one.
pub fn read(input: &mut impl BufRead) -> Option<Result<Message, String>> {
    let mut length = None;
    let length = loop {
        let mut line = Vec::new();
        input.take(LARGEST_MESSAGE).read_until(b'\n', &mut line).ok().filter(|count| *count > 0)?;
        let line = String::from_utf8_lossy(&line).to_ascii_lowercase();
        // The rest of a bad message may come before it on the line.
        if let Some((_, number)) = line.rsplit_once("content-length:") {
            length = number.trim().parse().ok().filter(|length| *length <= LARGEST_MESSAGE);
        } else if let Some(length) = length.filter(|_| line.trim().is_empty()) {
            break length;
        }
    };
    let mut body = Vec::new();
    input.take(length).read_to_end(&mut body).ok()?;
    let text = String::from_utf8_lossy(&body);
    // A buffer may hold half of a surrogate pair. To lose that change would be to take its text for the saved one.
    let mended = |error| match Regex::new(r"\\u[dD][89a-fA-F][0-9a-fA-F]{2}") {
        Ok(halves) => serde_json::from_str(&halves.replace_all(&text, r"\ufffd")),
        Err(_) => Err(error),
    };
    Some(serde_json::from_str(&text).or_else(mended).map_err(|error| format!("a malformed message: {error}")))
}

pub fn parameters<T: DeserializeOwned>(value: Value) -> Result<T> {
    serde_json::from_value(value).map_err(|error| Diagnostic::new(format!("malformed parameters: {error}")))
}

/// Sends to the editor from any thread, and never waits for it.
#[derive(Clone)]
pub struct Editor {
    sender: Sender<Value>,
    /// How many requests have been sent.
    requests: Arc<AtomicU64>,
}

/// The messages that are yet to be written.
pub struct Outbox(Receiver<Value>);

impl Outbox {
    /// Returns once every `Editor` is dropped, or nobody reads.
    pub fn write_to(self, mut output: impl Write) {
        let _ = self.0.into_iter().try_for_each(|mut message| {
            message["jsonrpc"] = "2.0".into();
            let text = message.to_string();
            output.write_all(format!("Content-Length: {}\r\n\r\n{text}", text.len()).as_bytes())?;
            output.flush()
        });
    }
}

impl Editor {
    pub fn new() -> (Self, Outbox) {
        let (sender, receiver) = mpsc::channel();
        (Self { sender, requests: Arc::default() }, Outbox(receiver))
    }

    fn send(&self, message: Value) {
        let _ = self.sender.send(message);
    }

    pub fn notify(&self, method: &str, params: impl Serialize) {
        self.send(json!({ "method": method, "params": params }));
    }

    /// Its response is not waited for.
    pub fn request(&self, method: &str, params: Value) {
        let id = format!("blockhouse-{}", self.requests.fetch_add(1, Ordering::Relaxed));
        self.send(json!(Request::new(id.into(), method.into(), params)));
    }

    /// An error has its cause, and on a second line the way out.
    pub fn respond(&self, id: &RequestId, result: Result<Value>) {
        match result {
            Ok(result) => self.send(json!({ "id": id, "result": result })),
            Err(mut error) => {
                let help = error.help.take().map(|help| format!("\n{help}")).unwrap_or_default();
                self.refuse(Some(id), ErrorCode::RequestFailed, &format!("{error}{help}"));
            }
        }
    }

    pub fn refuse(&self, id: Option<&RequestId>, code: ErrorCode, message: &str) {
        self.send(json!({ "id": id, "error": { "code": code as i32, "message": message } }));
    }

    /// One line for the user.
    pub fn show(&self, kind: MessageType, message: &str) {
        self.notify("window/showMessage", json!({ "type": kind, "message": escape(message) }));
    }

    pub fn log(&self, message: &str) {
        self.notify("window/logMessage", json!({ "type": MessageType::LOG, "message": message }));
    }
}
