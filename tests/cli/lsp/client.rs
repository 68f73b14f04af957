//! An editor's side of the protocol, spoken to the real `blockhouse lsp`.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::{Value, json};

use crate::folder::Folder;

/// For failing, not for timing.
const PATIENCE: Duration = Duration::from_secs(300);

pub struct Client<'a> {
    folder: &'a Folder,
    pub server: Child,
    /// An error is output that is no message.
    incoming: Receiver<Result<Value, String>>,
    /// All that has come, but for what a test has waited for.
    pub heard: Vec<Value>,
    diagnostics: HashMap<String, Vec<Value>>,
    count: u64,
}

fn read(output: &mut impl BufRead) -> Option<Result<Value, String>> {
    let mut header = String::new();
    output.read_line(&mut header).ok().filter(|count| *count > 0)?;
    output.read_line(&mut header).ok()?;
    let length =
        header.strip_prefix("Content-Length: ").and_then(|it| it.strip_suffix("\r\n\r\n")?.parse().ok());
    let Some(length) = length else { return Some(Err(header)) };
    Some(serde_json::from_reader(output.take(length)).map_err(|error| error.to_string()))
}

impl<'a> Client<'a> {
    pub fn start(folder: &'a Folder, settings: Value) -> Self {
        Self::of(folder, &mut folder.command("lsp"), settings)
    }

    /// The server's working folder is no problem's.
    pub fn of(folder: &'a Folder, command: &mut Command, settings: Value) -> Self {
        let command = command.current_dir(folder.outer.path()).stdin(Stdio::piped()).stdout(Stdio::piped());
        let (mut server, (sender, incoming)) = (command.spawn().unwrap(), mpsc::channel());
        let mut output = BufReader::new(server.stdout.take().unwrap());
        std::thread::spawn(move || {
            std::iter::from_fn(|| read(&mut output)).try_for_each(|it| sender.send(it))
        });
        let mut client =
            Self { folder, server, incoming, heard: Vec::new(), diagnostics: HashMap::new(), count: 0 };
        let capabilities = json!({
            "window": { "workDoneProgress": true },
            "workspace": { "workspaceEdit": { "documentChanges": true } },
        });
        client.request(
            "initialize",
            json!({ "capabilities": capabilities, "initializationOptions": settings }),
        );
        client.notify("initialized", json!({}));
        client
    }

    /// As Helix has written it, with no escape but for a space.
    pub fn uri(&self, name: &str) -> String {
        let path = self.folder.path(name).display().to_string();
        format!("file:///{}", path.trim_start_matches('/')).replace(' ', "%20")
    }

    pub fn write(&mut self, bytes: impl AsRef<[u8]>) {
        self.server.stdin.as_mut().unwrap().write_all(bytes.as_ref()).unwrap();
    }

    pub fn send(&mut self, body: &str) {
        self.write(format!("Content-Length: {}\r\n\r\n{body}", body.len()));
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(&json!({ "jsonrpc": "2.0", "method": method, "params": params }).to_string());
    }

    /// Gives the request's id.
    pub fn ask(&mut self, method: &str, params: Value) -> u64 {
        self.count += 1;
        self.send(
            &json!({ "jsonrpc": "2.0", "id": self.count, "method": method, "params": params }).to_string(),
        );
        self.count
    }

    #[track_caller]
    fn hear(&mut self) {
        let message =
            self.incoming.recv_timeout(PATIENCE).unwrap_or_else(|why| panic!("{why}: {:#?}", self.heard));
        let message = message.expect("stdout has only messages");
        if let Some(all) = message["params"]["diagnostics"].as_array() {
            self.diagnostics.insert(message["params"]["uri"].as_str().unwrap().into(), all.clone());
        }
        self.heard.push(message);
    }

    /// Takes the first message that is `wanted`.
    #[track_caller]
    pub fn wait(&mut self, wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            match self.heard.iter().position(&wanted) {
                Some(index) => return self.heard.remove(index),
                None => self.hear(),
            }
        }
    }

    #[track_caller]
    pub fn response(&mut self, id: u64) -> Value {
        self.wait(|message| message["id"] == id)
    }

    #[track_caller]
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let id = self.ask(method, params);
        let response = self.response(id);
        response.get("result").unwrap_or_else(|| panic!("{response}")).clone()
    }

    /// The message of a request that must fail.
    #[track_caller]
    pub fn refusal(&mut self, method: &str, params: Value) -> String {
        let id = self.ask(method, params);
        let response = self.response(id);
        response["error"]["message"].as_str().unwrap_or_else(|| panic!("{response}")).into()
    }

    pub fn begin(&mut self, command: &str, name: &str) -> u64 {
        let params = json!({ "command": format!("blockhouse.{command}"), "arguments": [self.uri(name)] });
        self.ask("workspace/executeCommand", params)
    }

    /// Gives the outcome.
    #[track_caller]
    pub fn execute(&mut self, command: &str, name: &str) -> Value {
        let id = self.begin(command, name);
        self.response(id)["result"].clone()
    }

    pub fn open(&mut self, name: &str) {
        self.open_as(name, &self.folder.read(name));
    }

    pub fn open_as(&mut self, name: &str, text: &str) {
        let document = json!({ "uri": self.uri(name), "languageId": "", "version": 0, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": document }));
    }

    pub fn change(&mut self, name: &str, text: &str) {
        self.count += 1;
        let document = json!({ "uri": self.uri(name), "version": self.count });
        self.notify(
            "textDocument/didChange",
            json!({ "textDocument": document, "contentChanges": [{ "text": text }] }),
        );
    }

    pub fn save(&mut self, name: &str) {
        self.notify("textDocument/didSave", json!({ "textDocument": { "uri": self.uri(name) } }));
    }

    /// The next line that is shown to the user.
    #[track_caller]
    pub fn shown(&mut self) -> String {
        self.wait(|message| message["method"] == "window/showMessage")["params"]["message"]
            .as_str()
            .unwrap()
            .into()
    }

    /// Edits, saves, and gives the line that is then shown.
    #[track_caller]
    pub fn save_as(&mut self, name: &str, text: &str) -> String {
        self.heard.clear();
        self.change(name, text);
        self.folder.file(name, text);
        self.save(name);
        self.shown()
    }

    pub fn lenses(&mut self, name: &str) -> Vec<Value> {
        let lenses =
            self.request("textDocument/codeLens", json!({ "textDocument": { "uri": self.uri(name) } }));
        lenses.as_array().unwrap().clone()
    }

    pub fn actions(&mut self, name: &str, line: u32) -> Vec<Value> {
        let at = json!({ "line": line, "character": 0 });
        let (document, range) = (json!({ "uri": self.uri(name) }), json!({ "start": at, "end": at }));
        let params = json!({ "textDocument": document, "range": range, "context": { "diagnostics": [] } });
        self.request("textDocument/codeAction", params).as_array().unwrap().clone()
    }

    /// Those that stand once all that was sent has been read.
    pub fn diagnostics(&mut self, name: &str) -> Vec<Value> {
        self.lenses(name);
        self.diagnostics.get(&self.uri(name)).cloned().unwrap_or_default()
    }

    /// Closes the server's input, and gives its exit status. All that it had to say is then `heard`.
    pub fn hang_up(&mut self) -> Option<i32> {
        self.server.stdin.take();
        let status = self.server.wait().unwrap();
        self.heard.extend(self.incoming.iter().map(Result::unwrap));
        status.code()
    }
}

impl Drop for Client<'_> {
    fn drop(&mut self) {
        let _ = self.server.wait();
    }
}
