//! What the user has set, and what the editor can do.

use serde_json::Value;

use crate::diagnostic::{Diagnostic, Result};
use crate::language::Traits;
use crate::sys::files;

#[derive(Debug, Clone, Copy)]
pub struct EditorSettings {
    pub run_on_save: bool,
    /// How long a search takes, unless its command says.
    pub seconds: Option<f64>,
    /// `None` leaves them to another server, if there is one.
    compile_errors: Option<bool>,
    /// The editor shows jobs itself, from `blockhouse/job`.
    pub has_panel: bool,
    pub shows_progress: bool,
    pub refreshes_lenses: bool,
    /// It can refuse an edit that was made for another version of a document.
    pub checks_versions: bool,
}

impl EditorSettings {
    /// The defaults, for an editor with these capabilities.
    pub fn new(capabilities: &Value) -> Self {
        Self {
            run_on_save: true,
            seconds: None,
            compile_errors: None,
            has_panel: false,
            shows_progress: capabilities["window"]["workDoneProgress"] == true,
            refreshes_lenses: capabilities["workspace"]["codeLens"]["refreshSupport"] == true,
            checks_versions: capabilities["workspace"]["workspaceEdit"]["documentChanges"] == true,
        }
    }

    /// Takes the keys that `given` has, under `blockhouse` or at its top.
    pub fn update(&mut self, given: &Value) -> Result<()> {
        let given = given.get("blockhouse").unwrap_or(given);
        let switch = |key: &str| match &given[key] {
            Value::Null => Ok(None),
            Value::Bool(is_on) => Ok(Some(*is_on)),
            other => {
                Err(Diagnostic::new(format!("the setting {key} is {other}")).help("make it true or false"))
            }
        };
        self.has_panel = switch("panel")?.unwrap_or(self.has_panel);
        self.run_on_save = switch("runOnSave")?.unwrap_or(self.run_on_save);
        self.compile_errors = switch("compileErrors")?.or(self.compile_errors);
        let seconds = &given["seconds"];
        let bad = |_| Diagnostic::new(format!("the setting seconds is {seconds}")).help("make it a number");
        self.seconds = serde_json::from_value::<Option<f64>>(seconds.clone()).map_err(bad)?.or(self.seconds);
        Ok(())
    }

    /// The protocol does not say which other servers an editor runs, but Neovim and Helix take them from the `PATH`.
    /// An editor with a panel sees all diagnostics, and drops the doubles itself.
    pub fn marks_compile_errors(&self, traits: &Traits) -> bool {
        let is_installed = |name: &&str| {
            let folders = std::env::var_os("PATH").unwrap_or_default();
            std::env::split_paths(&folders).any(|folder| files::program_at(&folder.join(name)).is_some())
        };
        self.compile_errors
            .unwrap_or_else(|| self.has_panel || !traits.editor_servers.iter().any(is_installed))
    }
}
