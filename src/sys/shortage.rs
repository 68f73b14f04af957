//! What a machine can run out of. Each system makes its own error of it.

#[derive(Clone, Copy)]
pub enum Shortage {
    Disk,
    Quota,
    OpenFiles,
}
