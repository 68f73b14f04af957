//! What `grade` leaves in its folder: gradebooks, feedback and the overview.

mod changed_reports;
mod feedback;
mod gradebook;
pub mod gradescope;
mod mistakes;
mod overview;
pub mod setup;
mod similarity;
pub mod wording;

use std::io;

use askama::Template;

use crate::diagnostic::{Context, Result};
use crate::event::{Events, Stage};
use crate::grade::reports::Reports;
use crate::grade::{Grading, StudentFeedback, lms};

/// Writes every report, and gives each one's name and use.
pub fn write(grading: &Grading, events: &Events) -> Result<Vec<(&'static str, &'static str)>> {
    events.begin(Stage::WritingReports);
    let mut reports = Reports::open(grading.folder())?;
    let mut written = vec![("index.html", "the class at a glance"), ("grades.csv", "a row for each student")];
    let mut tables = vec![("grades.csv", gradebook::grades(grading))];
    save(&mut reports, "grades.csv", tables[0].1.to_csv())?;
    let (upload, refusal) = (gradebook::upload(grading), &grading.class.refusal);
    for name in lms::upload_names() {
        match &upload {
            Some((own, table)) if *own == name && refusal.is_none() => {
                save(&mut reports, name, table.to_csv())?;
                gradebook::left_out(grading, name, table).into_iter().for_each(|it| events.warn(it));
                gradebook::untied_column(grading, name).into_iter().for_each(|it| events.note(it));
                written.extend(
                    grading.grades.iter().any(|it| it.score.is_some()).then_some((name, "to upload")),
                );
            }
            // An earlier one would be uploaded in good faith.
            _ => reports.remove(name)?,
        }
    }
    tables.extend(upload);
    let mut overview = overview::Overview::new(grading);
    let mut similarity = similarity::Similarity::open(grading)?;
    grading.outdated_stems().try_for_each(|stem| reports.remove(&format!("feedback/{stem}.html")))?;
    for (index, stem) in grading.stems.iter().enumerate() {
        let (records, name) = (grading.records(index)?, format!("feedback/{stem}.html"));
        overview.add(index, &name, &records);
        similarity.iter_mut().try_for_each(|similarity| similarity.add(&mut reports, index, &records))?;
        let page = feedback::FeedbackPage {
            title: &grading.title,
            student: &StudentFeedback::of(records, index, grading),
        };
        save(&mut reports, &name, page.render())?;
    }
    let similarity = similarity.map(|similarity| similarity.finish(&mut reports)).transpose()?;
    save(&mut reports, "index.html", overview.render())?;
    changed_reports::notices(grading, &reports.finish()?, &tables)
        .into_iter()
        .for_each(|event| events.send(event));
    written.push(("feedback/", "a page to hand back to each student"));
    written.extend(similarity.map(|()| ("similarity/", "the students' code, for Dolos or JPlag")));
    grading.mark_reported()?;
    Ok(written)
}

fn save(
    reports: &mut Reports,
    name: &str,
    report: Result<impl AsRef<[u8]>, impl std::error::Error + Send + Sync + 'static>,
) -> Result<()> {
    reports.write(name, report.map_err(io::Error::other).to_path("write", name.as_ref())?.as_ref())
}
