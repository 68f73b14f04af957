//! Checks the top of a spec, where `args` and `file` blocks may stand beside the lines of standard input.

use super::checker::TreeChecker;
use crate::case_input::{InputPart, check_path};
use crate::spec::checked::{Block, Instruction, Span};
use crate::spec::error::{Parsed, SpecError};
use crate::spec::tree::{Body, Clause};

fn is_part((clause, _): &(Clause, Span)) -> bool {
    matches!(clause, Clause::Args(_) | Clause::File(..))
}

impl<'a> TreeChecker<'a> {
    /// Gives the parts in their order, or none if it has only standard input. Closes `scope`.
    pub fn whole(&mut self, tree: &'a Body, scope: usize) -> Parsed<(Block, Vec<InputPart>)> {
        if !tree.clauses.iter().any(is_part) {
            return Ok((self.block(tree, scope, false)?, Vec::new()));
        }
        self.ambiguous = true;
        let (first_site, mut statements, mut parts) = (self.names.first_site(scope), Vec::new(), Vec::new());
        for clauses in tree.clauses.chunk_by(|one, next| !is_part(one) && !is_part(next)) {
            let (clause, span) = &clauses[0];
            let site = self.names.site(span.clone(), None);
            let (part, block, after) = match clause {
                // What follows may use the names of arguments.
                Clause::Args(body) => (InputPart::Args, None, self.statements(&body.clauses, false)?),
                Clause::File(name, body) => {
                    let (path, scope) = (name.as_str()?, self.names.open(false));
                    check_path(path)
                        .map_err(|diagnostic| SpecError { diagnostic, span: name.span.clone() })?;
                    (InputPart::File(path.into()), Some(self.block(body, scope, false)?), Vec::new())
                }
                _ => (InputPart::Stdin, None, self.statements(clauses, false)?),
            };
            if part != InputPart::Stdin || !after.iter().all(Instruction::writes_nothing) {
                if parts.iter().any(|earlier| collide(earlier, &part)) {
                    return Err(SpecError::new(
                        span.clone(),
                        format!("an earlier place describes the {part} too"),
                    )
                    .help("keep each of the arguments, a file and standard input in one piece"));
                }
                parts.push(part.clone());
                statements.push(Instruction::Part(site, part, block));
            }
            statements.extend(after);
        }
        self.names.close(scope);
        Ok((Block { scope, first_site, statements }, parts))
    }
}

/// They are the same, or one file would be the folder of the other.
fn collide(one: &InputPart, other: &InputPart) -> bool {
    match (one, other) {
        (InputPart::File(one), InputPart::File(other)) => {
            one.split('/').zip(other.split('/')).all(|(a, b)| a == b)
        }
        _ => one == other,
    }
}
