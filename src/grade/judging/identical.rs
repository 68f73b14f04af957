//! Submissions that are the same are judged once, so that they get one grade whatever their program draws by chance.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;

use crate::grade::store::folder::OutFolder;

/// The student whose result stands for some files. It is held locked while they are judged.
pub type FirstJudged = Arc<Mutex<Option<usize>>>;

#[derive(Default)]
pub struct IdenticalWork(OnceLock<Mutex<HashMap<String, FirstJudged>>>);

impl IdenticalWork {
    /// `files` is their fingerprint. The results of earlier runs, in `folder` under `stems`, count too.
    pub fn of(&self, files: &str, folder: &OutFolder, stems: &[String]) -> FirstJudged {
        let stored = |(index, stem): (usize, &String)| {
            let record = folder.load(stem).ok()??;
            Some((record.files, Arc::new(Mutex::new(Some(index)))))
        };
        let all = self.0.get_or_init(|| Mutex::new(stems.iter().enumerate().filter_map(stored).collect()));
        Arc::clone(all.lock().entry(files.to_owned()).or_default())
    }
}
