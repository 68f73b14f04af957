//! What a checker or an interactor meant by how it ended: pure functions.

use crate::exec::Exit;
use crate::language::{Traits, read_crash};
use crate::problem::{Award, PointsScale, Protocol, Worth};

/// What a checker or an interactor left behind.
#[derive(Debug, Clone)]
pub struct CheckerOutput {
    pub exit: Exit,
    pub stderr: String,
    /// Its feedback file, or failing that what it printed.
    pub remarks: String,
    /// The texts of `score.txt` and `score_multiplier.txt`.
    pub score: Option<String>,
    pub multiplier: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Ruling {
    pub accepts: bool,
    pub award: Option<Award>,
}

/// Whether a program that ended so has refused the solution or broken down, whatever else it left.
pub fn is_final(protocol: Protocol, exit: Exit) -> bool {
    match protocol {
        Protocol::Testlib => !matches!(exit, Exit::Code(0 | 7)),
        Protocol::Icpc => exit != Exit::Code(42),
    }
}

/// `exit`, with testlib's objection to the answer turned into one to the output.
pub fn blaming_output(protocol: Protocol, exit: Exit) -> Exit {
    if protocol == Protocol::Testlib && exit == Exit::Code(3) { Exit::Code(1) } else { exit }
}

/// What testlib's `quitpi` gave in place of points. Only the contest's own scorer knows what that is worth.
pub fn points_info(protocol: Protocol, said: &CheckerOutput) -> Option<&str> {
    let info = said.remarks.trim_start().strip_prefix("points points_info=")?.split_whitespace().next();
    (protocol == Protocol::Testlib && said.exit == Exit::Code(7)).then(|| info.unwrap_or_default())
}

/// An error completes "the checker …". An empty one means that it crashed.
pub fn ruling(
    protocol: Protocol,
    scale: PointsScale,
    worth: Worth,
    said: &CheckerOutput,
) -> Result<Ruling, String> {
    let Exit::Code(code) = said.exit else { return Err(String::new()) };
    match protocol {
        Protocol::Testlib => testlib(code, said, scale, worth),
        Protocol::Icpc => icpc(code, said, worth),
    }
}

/// | Exit status | Meaning |
/// |---|---|
/// | Any, after `partially correct (n)` | n percent |
/// | 0 | Accepted |
/// | 1, 2, 4, 8 | Wrong, or in the wrong format; but a runtime uses 1 and 2 for an uncaught exception too |
/// | 3 | The checker finds fault with the input or the answer |
/// | 7, after `points n` | n, on the problem's scale |
fn testlib(code: i32, said: &CheckerOutput, scale: PointsScale, worth: Worth) -> Result<Ruling, String> {
    let remarks = said.remarks.trim_start();
    if let Some((points, _)) =
        remarks.strip_prefix("partially correct (").and_then(|rest| rest.split_once(')'))
    {
        return partial(
            points,
            if scale == PointsScale::Points { scale } else { PointsScale::Percent },
            worth,
        );
    }
    match code {
        0 => Ok(Ruling { accepts: true, award: None }),
        1 | 2 if died_of_exception(&said.stderr) => Err(String::new()),
        1 | 2 | 4 | 8 => Ok(Ruling { accepts: false, award: None }),
        3 => Err(format!(
            "failed: {}",
            remarks.trim_start_matches("FAIL").trim().lines().next().unwrap_or("exit status 3")
        )),
        7 => partial(
            remarks.trim_start_matches("points").split_whitespace().next().unwrap_or_default(),
            scale,
            worth,
        ),
        42 | 43 => Err(format!(
            "ended with exit status {code}, as ICPC's do; set `protocol = \"icpc\"` under [check] in blockhouse.toml"
        )),
        _ => Err(String::new()),
    }
}

fn died_of_exception(stderr: &str) -> bool {
    // A verdict in testlib's words may quote anything that the solution printed.
    !stderr.starts_with("wrong ")
        && read_crash(&Traits::NONE, stderr.as_bytes()).is_some_and(|crash| crash.is_certain)
}

/// Less than all of a case's points is no pass.
fn partial(text: &str, scale: PointsScale, worth: Worth) -> Result<Ruling, String> {
    let number = amount(text)?;
    let whole = match (scale, worth) {
        (PointsScale::Share, _) => 1.0,
        (PointsScale::Percent, _) => 100.0,
        (PointsScale::Points, Worth::AtMost(points)) => points,
        (PointsScale::Points, _) => {
            return Ok(Ruling { accepts: number > 0.0, award: Some(Award::Points(number)) });
        }
    };
    if number > whole * (1.0 + 1e-9) {
        let advice = "say what the number means with `scale = \"percent\"` or `\"points\"` under [check]";
        return Err(format!("gave {number} points where {whole} is the most; {advice}"));
    }
    let share = (number / whole).min(1.0);
    Ok(Ruling { accepts: share > 1.0 - 1e-9, award: Some(Award::Share(share)) })
}

fn amount(text: &str) -> Result<f64, String> {
    let number = text.trim().parse().ok().filter(|number| (0.0..1e300).contains(number));
    number
        .ok_or_else(|| format!("gave `{}` for its points", text.trim().chars().take(40).collect::<String>()))
}

fn icpc(code: i32, said: &CheckerOutput, worth: Worth) -> Result<Ruling, String> {
    let accepts = match code {
        42 => true,
        43 => false,
        0 => return Err("ended with exit status 0, where 42 accepts and 43 rejects".into()),
        _ => return Err(String::new()),
    };
    let fault = |why: &str| Err(why.to_owned());
    let award = match (&said.score, &said.multiplier, worth) {
        (_, _, Worth::Unscored) => None,
        (None, None, Worth::Unbounded) if accepts => {
            return fault("accepted the output but wrote no score.txt");
        }
        (None, None, _) => None,
        (Some(_), Some(_), _) => return fault("wrote both score.txt and score_multiplier.txt"),
        (_, _, Worth::AtMost(_) | Worth::PassOrFail) if !accepts => {
            return fault("scored an output that it rejected");
        }
        _ if !accepts => None,
        (_, _, Worth::PassOrFail) => return fault("scored a case in a pass-fail group"),
        (_, Some(_), Worth::Unbounded) => {
            return fault("wrote score_multiplier.txt for a case with no `max_score`");
        }
        (_, Some(text), _) => match amount(text)? {
            share @ ..=1.0 => Some(Award::Share(share)),
            share => return Err(format!("gave a multiplier of {share}, where 1 is the most")),
        },
        (Some(text), _, Worth::AtMost(most)) => match amount(text)? {
            points if points > most + 1e-6 => {
                return Err(format!("gave {points} points where {most} is the most"));
            }
            points => Some(Award::Points(points)),
        },
        // Only the legacy format has scores below zero.
        (Some(text), ..) => Some(Award::Points(
            text.trim().strip_prefix('-').map_or_else(|| amount(text), |rest| amount(rest).map(|it| -it))?,
        )),
    };
    Ok(Ruling { accepts, award })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn said(code: i32, stderr: &str) -> CheckerOutput {
        CheckerOutput {
            exit: Exit::Code(code),
            stderr: stderr.into(),
            remarks: stderr.into(),
            score: None,
            multiplier: None,
        }
    }

    fn shown(ruling: Result<Ruling, String>) -> String {
        ruling.map_or("JE".into(), |it| format!("{} {:?}", if it.accepts { "AC" } else { "WA" }, it.award))
    }

    #[test]
    fn testlib_statuses_have_their_meanings() {
        let table = [
            (0, "ok", PointsScale::Share, "AC None"),
            (1, "wrong answer found\nTraceback (most recent call last)", PointsScale::Share, "WA None"),
            (2, "wrong output format", PointsScale::Share, "WA None"),
            (1, "Traceback (most recent call last):\nValueError", PointsScale::Share, "JE"),
            (1, "Exception in thread \"main\" java.lang.Error", PointsScale::Share, "JE"),
            (2, "panic: x\n\ngoroutine 1 [running]:", PointsScale::Share, "JE"),
            (3, "FAIL", PointsScale::Share, "JE"),
            (42, "", PointsScale::Share, "JE"),
            (7, "points 0.25 close", PointsScale::Share, "WA Some(Share(0.25))"),
            (7, "points 100", PointsScale::Percent, "AC Some(Share(1.0))"),
            (7, "points 5", PointsScale::Points, "WA Some(Share(0.5))"),
            (7, "points 5", PointsScale::Share, "JE"),
            (7, "points nan", PointsScale::Share, "JE"),
            (0, "partially correct (0) no", PointsScale::Share, "WA Some(Share(0.0))"),
            (50, "partially correct (50)", PointsScale::Share, "WA Some(Share(0.5))"),
        ];
        for (code, stderr, scale, expected) in table {
            assert_eq!(
                shown(ruling(Protocol::Testlib, scale, Worth::AtMost(10.0), &said(code, stderr))),
                expected,
                "{stderr}"
            );
        }
    }

    #[test]
    fn icpc_scores_must_fit_the_case() {
        let ten = Worth::AtMost(10.0);
        let table = [
            (42, None, None, ten, "AC None"),
            (43, None, None, ten, "WA None"),
            (0, None, None, ten, "JE"),
            (42, Some("2.5\n"), None, ten, "AC Some(Points(2.5))"),
            (42, None, Some("0.5"), ten, "AC Some(Share(0.5))"),
            (42, Some("-3"), None, Worth::Unbounded, "AC Some(Points(-3.0))"),
            (42, Some("99"), None, Worth::Unscored, "AC None"),
            (43, Some("1"), None, Worth::Unbounded, "WA None"),
            (42, Some("11"), None, ten, "JE"),
            (42, None, Some("1.5"), ten, "JE"),
            (42, Some("1"), Some("1"), ten, "JE"),
            (43, Some("1"), None, ten, "JE"),
            (42, Some("1"), None, Worth::PassOrFail, "JE"),
            (42, None, None, Worth::Unbounded, "JE"),
            (42, None, Some("1"), Worth::Unbounded, "JE"),
        ];
        for (code, score, multiplier, worth, expected) in table {
            let said = CheckerOutput {
                score: score.map(Into::into),
                multiplier: multiplier.map(Into::into),
                ..said(code, "")
            };
            assert_eq!(
                shown(ruling(Protocol::Icpc, PointsScale::Share, worth, &said)),
                expected,
                "{said:?} {worth:?}"
            );
        }
    }
}
