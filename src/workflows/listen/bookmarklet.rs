//! The bookmarklet that posts a statement's page, the secret that lets it in, and whose page it is.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use serde::Deserialize;

use super::http::{HttpError, HttpRequest};
use crate::config;
use crate::diagnostic::{Context, Result};
use crate::files;

/// Its requests go to this path, followed by the secret.
pub const PATH: &str = "/statement/";
/// The window that posts for a page which may not.
pub const RELAY: &str = include_str!("relay.html");
const SECRET_FILE: &str = "listen-secret";
const SECRET_LENGTH: usize = 32;

pub struct Secret(String);

impl Secret {
    pub fn new() -> Result<Self> {
        let mut bytes = [0; SECRET_LENGTH / 2];
        getrandom::fill(&mut bytes)
            .map_err(|error| io::Error::other(error.to_string()))
            .to("draw a secret")?;
        Ok(Self(bytes.iter().map(|byte| format!("{byte:02x}")).collect()))
    }

    /// The one that is kept beside the user's `config`, where only they can read it. The first call makes it.
    pub fn kept(config: &Path) -> Result<Self> {
        let (path, new) = (config.with_file_name(SECRET_FILE), Self::new()?);
        let folder = path.parent().unwrap_or(config);
        let keep = || {
            if !path.exists() {
                fs::create_dir_all(folder)?;
                let mut draft = tempfile::NamedTempFile::new_in(folder)?;
                draft.write_all(new.0.as_bytes())?;
                // Another `listen` may have been first.
                drop(draft.persist_noclobber(&path));
            }
            let text = String::from_utf8_lossy(&files::head(&path, 1000)).trim().to_owned();
            let is_sound = text.len() == SECRET_LENGTH && text.bytes().all(|byte| byte.is_ascii_hexdigit());
            is_sound.then_some(Self(text)).ok_or(io::Error::other("it holds none; remove it"))
        };
        keep().to_path("keep the bookmarklet's secret in", &path)
    }

    /// Hashes are compared in constant time.
    pub fn is(&self, given: &str) -> bool {
        blake3::hash(given.as_bytes()) == blake3::hash(self.0.as_bytes())
    }

    /// What to give a bookmark as its address.
    pub fn bookmarklet(&self, port: u16) -> String {
        let lines = include_str!("bookmarklet.js").lines().map(str::trim).filter(|it| !it.starts_with("//"));
        let address = format!("http://127.0.0.1:{port}{PATH}{}", self.0);
        format!(
            "javascript:void{}",
            String::from_iter(lines).replace("ADDRESS", &address).replace('#', "%23")
        )
    }
}

#[derive(Deserialize)]
pub struct PostedPage {
    pub url: String,
    pub html: String,
}

impl PostedPage {
    /// The scripts of a page can learn the secret when the bookmarklet runs there. So a site speaks only for its own
    /// addresses, which the browser vouches for in `Origin`. The relay has made the same check.
    pub fn parse(request: &HttpRequest) -> Result<Self, HttpError> {
        let page: Self = serde_json::from_slice(&request.body)
            .map_err(|error| HttpError::new(400, format!("it is no page from the bookmarklet: {error}")))?;
        let is_own =
            |origin: &String| page.url.strip_prefix(origin).is_some_and(|rest| rest.starts_with('/'));
        if !request.origin.iter().all(is_own) {
            return Err(HttpError::new(403, "one site has sent the page of another"));
        }
        Ok(page)
    }
}

/// What is the same in all addresses of one problem.
fn identity(url: &str) -> String {
    let url = url.split('#').next().unwrap_or(url);
    let url = url.split_once("://").map_or(url, |(_, rest)| rest).trim_start_matches("www.");
    let (path, query) = url.split_once('?').unwrap_or((url, ""));
    let path = match Vec::from_iter(path.trim_end_matches('/').split('/'))[..] {
        // Codeforces has each problem in its contest and in its archive.
        [host, "problemset", "problem", contest, index] => {
            format!("{host}/contest/{contest}/problem/{index}")
        }
        ref parts => parts.join("/"),
    };
    let is_language = |pair: &&str| matches!(pair.split('=').next(), Some("" | "lang" | "locale" | "hl"));
    query.split('&').filter(|pair| !is_language(pair)).fold(path, |url, pair| url + "?" + pair)
}

pub fn is_same(a: &str, b: &str) -> bool {
    identity(a) == identity(b)
}

/// The names of the folders in `parent` whose configs open with a comment that is this `url`.
pub fn folders_of(parent: &Path, url: &str) -> Vec<String> {
    let is_its = |folder: &Path| {
        let head = files::head(&folder.join(config::FILE), 4096);
        let head = String::from_utf8_lossy(&head);
        let comments = head.lines().map_while(|line| line.trim_start_matches('\u{feff}').strip_prefix('#'));
        comments.map(str::trim).any(|comment| comment.contains("://") && is_same(comment, url))
    };
    let folders = files::children(parent).unwrap_or_default().folders;
    folders.iter().filter(|it| is_its(it)).map(|it| files::file_name(it).into_owned()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_names_one_problem_in_any_language() {
        let table = [
            ("https://a.example/t/x?lang=en#top", "http://www.a.example/t/x/", true),
            (
                "https://a.example/problemset/problem/7/B",
                "https://a.example/contest/7/problem/B?locale=ru",
                true,
            ),
            ("https://a.example/?page=view&id=1", "https://a.example/?page=view&id=2", false),
            ("https://a.example/contest/7/problem/B1", "https://a.example/contest/7/problem/B2", false),
            ("https://a.example/x", "https://b.example/x", false),
        ];
        for (a, b, expected) in table {
            assert_eq!(is_same(a, b), expected, "{a} {b}");
        }
    }
}
