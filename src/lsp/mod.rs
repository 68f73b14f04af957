//! `lsp`: a language server. It judges nothing itself.
//!
//! One thread reads messages and one writes them. `dispatch` gives each command to a `job` on a thread of its own,
//! which loads the problem anew, takes a `snapshot` of the saved text, and calls what the command line calls.
//! `documents` shows the `marks` of a result only while the editor has that text.

mod commands;
mod dispatch;
mod documents;
mod job;
mod listening;
mod marks;
mod offers;
mod outcome;
mod panel;
mod progress;
mod session;
mod settings;
mod snapshot;
mod transport;
mod uri;

use std::io::{BufReader, Read, Write};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use lsp_server::{ErrorCode, Message};

use crate::workflows::Workspace;
use dispatch::{Dispatcher, Lifecycle, QueuedRequest};
use session::EditorSession;
use transport::Editor;

/// How long a signal may go unnoticed.
const GLANCE: Duration = Duration::from_millis(100);
/// How long the last messages may wait for an editor that has stopped reading.
const LAST_WRITES: Duration = Duration::from_secs(1);

/// How the editor and the server parted.
pub enum Parting {
    /// By `shutdown` and `exit`, or by the end of the input.
    Orderly,
    WithoutShutdown,
    Interrupted,
}

/// Returns once the editor has gone, and all work has ended.
pub fn serve(
    workspace: &Workspace,
    input: impl Read + Send + 'static,
    output: impl Write + Send + 'static,
) -> Parting {
    // Neither of these two can be woken, so they are never joined.
    let (sender, messages) = mpsc::channel();
    thread::spawn(move || {
        let mut input = BufReader::new(input);
        std::iter::from_fn(|| transport::read(&mut input)).try_for_each(|message| sender.send(message).ok())
    });
    let ((editor, outbox), (written, has_written)) = (Editor::new(), mpsc::channel());
    let interrupt = workspace.interrupt.clone();
    thread::spawn(move || {
        outbox.write_to(output);
        interrupt.stop_all();
        written.send(())
    });

    let session = EditorSession::new(workspace, editor);
    let parting = thread::scope(|scope| {
        let (session, (queue, queued)) = (&session, mpsc::channel::<QueuedRequest>());
        let serve_queue = move || {
            queued
                .into_iter()
                .for_each(|(id, serve, params)| session.editor.respond(&id, serve(session, params)))
        };
        session::spawn(scope, serve_queue).unwrap_or_else(|error| session.warn(&error));
        let dispatcher =
            Dispatcher { session, scope, queue, lifecycle: Lifecycle::Starting, jobs_started: 0 };
        let parting = listen(dispatcher, &messages);
        workspace.interrupt.stop_all();
        parting
    });
    drop(session);
    let _ = has_written.recv_timeout(LAST_WRITES);
    parting
}

fn listen(mut dispatcher: Dispatcher, messages: &Receiver<Result<Message, String>>) -> Parting {
    let EditorSession { workspace, editor, .. } = dispatcher.session;
    while !workspace.interrupt.is_set() {
        match messages.recv_timeout(GLANCE) {
            Ok(Ok(Message::Request(request))) => dispatcher.request(request),
            Ok(Ok(Message::Notification(notification))) if notification.method == "exit" => {
                let is_orderly = dispatcher.lifecycle == Lifecycle::ShutDown;
                return if is_orderly { Parting::Orderly } else { Parting::WithoutShutdown };
            }
            Ok(Ok(Message::Notification(notification))) => {
                dispatcher.notification(notification).unwrap_or_else(|error| editor.log(&error.to_string()));
            }
            Ok(Err(why)) => editor.refuse(None, ErrorCode::ParseError, &why),
            Ok(Ok(Message::Response(_))) | Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return Parting::Orderly,
        }
    }
    Parting::Interrupted
}
