//! The words in which edits speak of any language's syntax. A `SourceGrammar` says which of its nodes is which.

use std::ops::BitOr;

use SyntaxConstruct::*;

/// A node may be several of these. A language leaves out those that it has not.
#[derive(Clone, Copy)]
pub enum SyntaxConstruct {
    /// No slip in it changes what a program computes, as in a comment. It is left out of the tree.
    Inert,
    /// The compiler evaluates it, so nothing in it can wait until the program runs.
    CompileTime,
    /// A `CompileTime` function that the program may also call as it runs, and that can tell which does.
    AnyTime,

    /// Of a variable, a function, a field or a type.
    Name,
    /// A name that may be a variable's.
    Identifier,
    /// The name of a variable, where it is declared.
    Declared,
    Number,
    Boolean,
    Character,
    Text,
    Binary,
    /// A comparison, an `and` or an `or`, where the grammar does not count them as `Binary`.
    Logical,
    Unary,
    /// Likewise a `not` that is not `Unary`.
    Not,
    Assignment,
    /// `i++`.
    Update,
    /// Its operand is a variable that it may change, as in `&i`.
    Changer,
    Call,
    Arguments,
    NamedArgument,
    Subscript,
    /// A node of their own for what is between a subscript's brackets.
    Indices,
    /// `a.b`.
    Member,
    /// `Colour::Red`.
    Path,
    Brackets,
    Tuple,
    /// The elements of an array, written out.
    Table,
    /// Anything else whose parts may each be off by one.
    Values,
    Range,
    /// A cast that follows its operand.
    Cast,
    Closure,
    /// A condition that its parent does not know by that name.
    Condition,
    /// A declaration in place of a condition.
    Binding,

    /// A file, where statements can stand at its top level.
    Module,
    Block,
    ExpressionStatement,
    /// With `elif`.
    If,
    Else,
    Switch,
    /// A case that is left by `break`.
    Case,
    /// A case whose body is one statement, which cannot be left out.
    Arm,
    Loop,
    While,
    /// With a start, a condition and a step.
    For,
    ForEach,
    /// `break` or `continue`.
    Jump,
    Return,
    /// These two are for a language in which they are expressions.
    JumpExpression,
    ReturnExpression,
    /// It names outer variables, and does not use them.
    Global,

    Function,
    Method,
    Class,
    /// A statement that is no `Function`, and yet does nothing where it stands.
    Definition,
    Field,
    /// One name of a declaration, with its first value.
    Declarator,
    /// A statement that is its own `Declarator`.
    Let,
    /// Anything else whose name can be used only after its end.
    Introducer,
    /// It makes its name that of an array.
    ArrayDeclarator,
    /// Its part is the size of an array.
    Dimension,
    /// It names a value that may be the size of one.
    Constant,
    Type,
    TypeArguments,
    /// What is declared in it can be used only there, as in a `Function`.
    Scope,
    /// What it declares can be used before it.
    Hoisting,

    /// A `<<` or a `>>` that shifts nothing.
    Stream,
    /// These two are for what is no call of a usual name.
    Reading,
    Printing,
    /// A variable that input is read into.
    InputTarget,
    /// A use of a macro like `rep(i, n)`.
    MacroLoop,
    MacroArgument,
    MacroBody,
    /// The `n` of `vector<int> a(n);`, which parses as the declaration of a function.
    ConstructorArgument,
}

/// The kinds of node that tree-sitter's grammars tend to name alike. A language lists only its others.
pub const USUAL_KINDS: &[(SyntaxConstruct, &str)] = &[
    (Inert, "comment line_comment block_comment assert_statement"),
    (CompileTime, "array_type type_arguments"),
    (Name, "identifier field_identifier type_identifier"),
    (Identifier, "identifier"),
    (Boolean, "true false"),
    (Character, "char_literal"),
    (Text, "string_literal"),
    (Binary, "binary_expression"),
    (Unary, "unary_expression"),
    (Assignment, "assignment_expression"),
    (Update, "update_expression"),
    (Call, "call_expression"),
    (Arguments, "argument_list"),
    (Member, "field_expression"),
    (Brackets, "parenthesized_expression"),
    (Closure, "lambda_expression"),
    (Block, "block"),
    (ExpressionStatement, "expression_statement"),
    (If, "if_statement"),
    (Else, "else_clause"),
    (Loop, "for_statement while_statement do_statement"),
    (While, "while_statement"),
    (For, "for_statement"),
    (Jump, "break_statement continue_statement"),
    (Return, "return_statement"),
    (Function, "function_definition"),
    (Constant, "field_declaration"),
    (Type, "primitive_type type_identifier"),
    (TypeArguments, "type_arguments"),
];

/// A set of constructs, as in `If | Loop`.
#[derive(Clone, Copy, Default)]
pub struct Constructs(u128);

impl Constructs {
    pub fn meets(self, other: impl Into<Self>) -> bool {
        self.0 & other.into().0 != 0
    }

    pub fn set(&mut self, construct: SyntaxConstruct, is_in: bool) {
        self.0 = self.0 & !Self::from(construct).0 | u128::from(is_in) << construct as u8;
    }
}

impl From<SyntaxConstruct> for Constructs {
    fn from(construct: SyntaxConstruct) -> Self {
        Self(1 << construct as u8)
    }
}

impl<T: Into<Constructs>> BitOr<T> for SyntaxConstruct {
    type Output = Constructs;

    fn bitor(self, other: T) -> Constructs {
        Constructs(Constructs::from(self).0 | other.into().0)
    }
}

impl BitOr<SyntaxConstruct> for Constructs {
    type Output = Self;

    fn bitor(self, other: SyntaxConstruct) -> Self {
        other | self
    }
}

/// What the code around a site wants from it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum SiteRole {
    Statement,
    Condition,
    /// An expression that runs only for what it does, like the step of a `for`.
    Effect,
    Value,
}
