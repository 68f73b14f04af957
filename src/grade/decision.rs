//! From what was found and run to a score, or to none. Points are lost only for what the student's own program did.
//!
//! | What there is | Decision |
//! |---|---|
//! | A program that we could not build or judge | No grade |
//! | Two likely programs whose scores differ, or a possible one that scores more than the likely | No grade |
//! | Less than full marks, and work that we could not open or place | No grade |
//! | No points, and a file that may be the real program | No grade |
//! | No points, by a crash that may come of how we start the program | No grade |
//! | Otherwise, a program | Its score |
//! | Otherwise | 0 |

use crate::verdict::Verdict;

/// Scores that differ by less are the same.
const DUST: f64 = 1e-9;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    /// Nothing says that another file is the program.
    Likely,
    /// Its name or its use speaks against it.
    Possible,
}

/// Something that was handed in and not judged.
#[derive(Debug, Clone, PartialEq)]
pub struct Unjudged {
    /// What it is, and what would settle it.
    pub line: String,
    pub explains: Loss,
}

/// How far a doubt reaches: which loss of points it could account for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Loss {
    /// Of all points, by a program that does not compile or that crashes.
    AllByCrash,
    All,
    Any,
}

/// How one of the files that could be the program fared.
#[derive(Debug, Clone, Copy)]
pub struct Outcome<'a> {
    pub name: &'a str,
    pub rank: Rank,
    pub verdict: Verdict,
    pub message: &'a str,
    pub points: Option<f64>,
}

#[derive(Debug, PartialEq)]
pub enum Decision {
    Score(f64),
    /// The first program could not be judged, for this reason.
    NotJudged(String),
    /// Several files could be the program.
    Ambiguous(String),
    Withheld(String),
}

impl Outcome<'_> {
    fn score(&self) -> Result<f64, String> {
        match (self.verdict, self.points) {
            (verdict, Some(points)) if verdict.is_judged() => Ok(points),
            _ => Err(self.message.into()),
        }
    }

    /// Whether a program of this `rank` could still change the decision, when this is the first.
    pub fn leaves_open(&self, rank: Rank, most: f64) -> bool {
        self.score().is_ok_and(|score| rank == Rank::Likely || score < most - DUST)
    }
}

/// `outcomes` start with the likeliest, and `most` is full marks.
pub fn decide(outcomes: &[Outcome], unjudged: Option<&Unjudged>, most: f64) -> Decision {
    let Some((first, others)) = outcomes.split_first() else {
        return unjudged.map_or(Decision::Score(0.0), |it| Decision::Withheld(it.line.clone()));
    };
    let score = match first.score() {
        Ok(score) => score,
        Err(line) => return Decision::NotJudged(line),
    };
    for other in others.iter().filter(|other| first.leaves_open(other.rank, most)) {
        let shown = |score: f64| (score * 100.0).round() / 100.0 + 0.0;
        match other.score() {
            Err(line) => return Decision::Withheld(format!("`{}` may be the program: {line}", other.name)),
            Ok(its) if its > score + DUST || other.rank == Rank::Likely && its < score - DUST => {
                return Decision::Ambiguous(format!(
                    "`{}` and `{}` could each be the program, and score {} and {} of {}; remove the one that is not",
                    first.name,
                    other.name,
                    shown(score),
                    shown(its),
                    shown(most)
                ));
            }
            Ok(_) => {}
        }
    }
    let loss = match first.verdict {
        _ if score >= DUST => Loss::Any,
        Verdict::Ce | Verdict::Re => Loss::AllByCrash,
        _ => Loss::All,
    };
    match unjudged.filter(|it| score < most - DUST && loss <= it.explains) {
        Some(unjudged) => Decision::Withheld(unjudged.line.clone()),
        None => Decision::Score(score),
    }
}

#[cfg(test)]
mod tests {
    use super::Rank::*;
    use super::*;
    use crate::verdict::Verdict::*;

    #[test]
    fn points_are_lost_only_for_what_the_students_own_program_did() {
        type Row<'a> = (&'a [(Rank, Verdict, f64)], Option<Loss>, &'a str);
        let (archive, foreign) = (Some(Loss::Any), Some(Loss::All));
        let table: [Row; 25] = [
            (&[(Likely, Re, 0.0)], Some(Loss::AllByCrash), "withheld"),
            (&[(Likely, Re, 4.0)], Some(Loss::AllByCrash), "4"),
            (&[(Likely, Wa, 0.0)], Some(Loss::AllByCrash), "0"),
            (&[], None, "0"),
            (&[], archive, "withheld"),
            (&[], foreign, "withheld"),
            (&[(Likely, Ac, 10.0)], None, "10"),
            (&[(Likely, Wa, 4.0)], None, "4"),
            (&[(Likely, Ce, 0.0)], None, "0"),
            (&[(Likely, Je, 0.0)], None, "not judged"),
            (&[(Likely, Skip, 0.0)], None, "not judged"),
            (&[(Likely, Unknown, 4.0)], None, "not judged"),
            (&[(Likely, Ac, 10.0)], archive, "10"),
            (&[(Likely, Wa, 4.0)], archive, "withheld"),
            (&[(Likely, Wa, 4.0)], foreign, "4"),
            (&[(Likely, Re, 0.0)], foreign, "withheld"),
            (&[(Likely, Wa, 4.0), (Likely, Re, 4.0)], None, "4"),
            (&[(Likely, Wa, 4.0), (Likely, Ac, 10.0)], None, "ambiguous"),
            (&[(Likely, Ac, 10.0), (Likely, Wa, 4.0)], None, "ambiguous"),
            (&[(Likely, Ac, 10.0), (Likely, Skip, 0.0)], None, "withheld"),
            (&[(Likely, Wa, 4.0), (Possible, Ce, 0.0)], None, "4"),
            (&[(Likely, Wa, 4.0), (Possible, Ce, 0.0), (Possible, Wa, 5.0)], None, "ambiguous"),
            (&[(Likely, Wa, 4.0), (Possible, Je, 0.0)], None, "withheld"),
            (&[(Likely, Ac, 10.0), (Possible, Je, 0.0)], None, "10"),
            (&[(Likely, Wa, 0.1 + 0.2), (Likely, Wa, 0.3)], None, "0.3"),
        ];
        for (given, unjudged, wanted) in table {
            let outcome = |&(rank, verdict, points)| Outcome {
                name: "a",
                rank,
                verdict,
                message: "",
                points: Some(points),
            };
            let outcomes: Vec<Outcome> = given.iter().map(outcome).collect();
            let unjudged = unjudged.map(|explains| Unjudged { line: String::new(), explains });
            let decided = match decide(&outcomes, unjudged.as_ref(), 10.0) {
                Decision::Score(score) => (score as f32).to_string(),
                Decision::NotJudged(_) => "not judged".into(),
                Decision::Ambiguous(_) => "ambiguous".into(),
                Decision::Withheld(_) => "withheld".into(),
            };
            assert_eq!(decided, wanted, "{given:?} {unjudged:?}");
        }
    }
}
