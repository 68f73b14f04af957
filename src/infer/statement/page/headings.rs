//! The headings that judges give to the parts of a statement.

use crate::infer::statement::pattern::re;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SectionHeading {
    Story,
    Constraints,
    Input,
    Output,
    Interaction,
    /// Under it, "Input" and "Output" label samples.
    Examples,
    SampleInput,
    SampleOutput,
    /// Remarks on the samples, or on scoring.
    Remarks,
}

pub fn recognise(text: &str) -> Option<SectionHeading> {
    if text.len() > 60 {
        return None;
    }
    let text = text.to_lowercase();
    let words: Vec<&str> =
        text.split(|letter: char| !letter.is_alphabetic()).filter(|word| !word.is_empty()).collect();
    let words = words.join(" ");
    let words =
        re!("^the | ?copy$| (format|specification|description|data|section)s?$").replace_all(&words, "");
    Some(match words.as_ref() {
        "problem" | "problem statement" | "statement" | "description" | "task" => SectionHeading::Story,
        "constraints" | "constraint" | "constrains" | "limits" | "input constraints" | "restrictions" => {
            SectionHeading::Constraints
        }
        "input" | "inputs" => SectionHeading::Input,
        "output" | "outputs" => SectionHeading::Output,
        "interaction" | "interaction protocol" | "input and output" => SectionHeading::Interaction,
        "example" | "examples" | "sample" | "samples" | "sample tests" | "sample test s" => {
            SectionHeading::Examples
        }
        "sample input" | "example input" | "input example" | "input sample" => SectionHeading::SampleInput,
        "sample output"
        | "example output"
        | "output example"
        | "output sample"
        | "output for sample input"
        | "output for the sample input" => SectionHeading::SampleOutput,
        "note" | "notes" | "explanation" | "hint" | "hints" | "scoring" | "partial score" | "subtasks"
        | "source" => SectionHeading::Remarks,
        _ => return None,
    })
}
