//! Writing a seccomp filter, and installing it.

use std::io;

use libc::{
    BPF_ABS, BPF_ALU, BPF_AND, BPF_JEQ, BPF_JGE, BPF_JMP, BPF_JSET, BPF_K, BPF_LD, BPF_RET, BPF_W, ENOSYS,
    c_long, sock_filter,
};

use crate::sys::unix::checked;

#[cfg(target_arch = "x86_64")]
pub const ARCHITECTURE: u32 = 0xC000_003E;
#[cfg(target_arch = "aarch64")]
pub const ARCHITECTURE: u32 = 0xC000_00B7;

/// Calls from this number up, the x32 ones among them, are newer than any toolchain needs.
const FIRST_UNKNOWN: u32 = 449;

/// The "error" that reports success and does nothing.
pub const NO_OP: i32 = 0;

/// When a call is barred, by the low half of one of its arguments.
pub enum When<'a> {
    Is(&'a [u32]),
    IsNot(&'a [u32]),
    HasAny(u32),
    Masked { mask: u32, is: u32 },
}

pub struct Filter(pub Vec<sock_filter>);

impl Filter {
    /// Bars the calls of other architectures, and those that are too new to be known.
    pub fn new() -> Self {
        let mut filter = Self(Vec::new());
        filter.load(4).jump(BPF_JEQ, ARCHITECTURE, 1, 0).fail(ENOSYS);
        filter.load(0).jump(BPF_JGE, FIRST_UNKNOWN, 0, 1).fail(ENOSYS);
        filter
    }

    pub fn push(&mut self, code: u32, k: u32, jt: u8, jf: u8) -> &mut Self {
        self.0.push(sock_filter { code: code as u16, jt, jf, k });
        self
    }

    /// Offsets are those of `seccomp_data`: the call at 0, the architecture at 4, arguments from 16.
    pub fn load(&mut self, offset: u32) -> &mut Self {
        self.push(BPF_LD | BPF_W | BPF_ABS, offset, 0, 0)
    }

    pub fn jump(&mut self, test: u32, value: u32, if_true: u8, if_false: u8) -> &mut Self {
        self.push(BPF_JMP | test | BPF_K, value, if_true, if_false)
    }

    pub fn fail(&mut self, errno: i32) -> &mut Self {
        self.end(libc::SECCOMP_RET_ERRNO | errno as u32)
    }

    pub fn end(&mut self, action: u32) -> &mut Self {
        self.push(BPF_RET | BPF_K, action, 0, 0)
    }

    pub fn allow(&mut self) -> &mut Self {
        self.end(libc::SECCOMP_RET_ALLOW)
    }

    pub fn bar(&mut self, call: c_long, errno: i32) {
        self.jump(BPF_JEQ, call as u32, 0, 1).fail(errno);
    }

    /// Decides `call` for good, so a call can have only one such rule.
    pub fn bar_when(&mut self, call: c_long, argument: u32, when: When, errno: i32) {
        self.act_when(call, argument, when, libc::SECCOMP_RET_ERRNO | errno as u32);
    }

    /// Likewise, with any `action`.
    pub fn act_when(&mut self, call: c_long, argument: u32, when: When, action: u32) {
        let start = self.0.len();
        self.jump(BPF_JEQ, call as u32, 0, 0).load(16 + 8 * argument);
        match when {
            When::Is(values) => {
                values.iter().fold(&mut *self, |it, value| it.jump(BPF_JEQ, *value, 0, 1).end(action)).allow()
            }
            When::IsNot(values) => {
                values.iter().fold(&mut *self, |it, value| it.jump(BPF_JEQ, *value, 0, 1).allow()).end(action)
            }
            When::HasAny(bits) => self.jump(BPF_JSET, bits, 0, 1).end(action).allow(),
            When::Masked { mask, is } => {
                self.push(BPF_ALU | BPF_AND | BPF_K, mask, 0, 0).jump(BPF_JEQ, is, 0, 1).end(action).allow()
            }
        };
        self.0[start].jf = (self.0.len() - start - 1) as u8;
    }

    /// Ends in `action` if the call is `call` and each of these arguments, under its mask, has its value.
    /// Any other call goes on to the next rule.
    pub fn act_on(&mut self, call: c_long, arguments: &[(u32, u32, u32)], action: u32) {
        let mut left = 3 * arguments.len() as u8 + 1;
        self.load(0).jump(BPF_JEQ, call as u32, 0, left);
        for (argument, mask, value) in arguments {
            left -= 3;
            self.load(16 + 8 * argument)
                .push(BPF_ALU | BPF_AND | BPF_K, *mask, 0, 0)
                .jump(BPF_JEQ, *value, 0, left);
        }
        self.end(action).load(0);
    }

    pub fn install(&mut self) -> io::Result<()> {
        self.install_with(0).map(drop)
    }

    pub fn install_with(&mut self, flags: libc::c_ulong) -> io::Result<i64> {
        let program = libc::sock_fprog { len: self.0.len() as u16, filter: self.0.as_mut_ptr() };
        // SPEC_ALLOW keeps older kernels from slowing the program down, which would change its time.
        let flags = flags | libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW;
        // SAFETY: `program` points at the whole filter, which the kernel copies.
        checked(unsafe { libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, flags, &program) })
    }
}
