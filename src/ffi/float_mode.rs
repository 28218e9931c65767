//! The processor's floating-point mode, which belongs to the host.
//!
//! Rust code assumes the default mode. Kernels divide by zero in lanes that they then drop, which
//! a host's traps would stop, and flush-to-zero would change a few results.

/// Runs `body` in the default mode, and leaves the mode as it was.
#[inline(always)]
pub(super) fn with_default_mode<R>(body: impl FnOnce() -> R) -> R {
    let host = register::read();
    if register::is_default(host) { apart(body) } else { switched(host, body) }
}

/// The compiler takes arithmetic to have no side effects, and would move it across a change of
/// mode if both were in one function.
#[cfg_attr(not(target_family = "wasm"), inline(never))]
fn apart<R>(body: impl FnOnce() -> R) -> R {
    body()
}

#[cold]
#[inline(never)]
fn switched<R>(host: register::Bits, body: impl FnOnce() -> R) -> R {
    unsafe { register::write(register::DEFAULT) };
    let result = apart(body);
    unsafe { register::write(host) };
    result
}

/// MXCSR. It holds the exception flags too, so a host with traps on gets its own flags back.
#[cfg(all(any(target_arch = "x86", target_arch = "x86_64"), target_feature = "sse"))]
mod register {
    use std::arch::asm;
    use std::mem::MaybeUninit;

    pub(super) type Bits = u32;
    /// Every exception masked, rounding to nearest, and denormals kept.
    pub(super) const DEFAULT: Bits = 0x1f80;
    const FLAGS: Bits = 0x3f;

    #[inline(always)]
    pub(super) fn is_default(bits: Bits) -> bool {
        bits & !FLAGS == DEFAULT
    }

    #[inline(always)]
    pub(super) fn read() -> Bits {
        let mut bits = MaybeUninit::uninit();
        unsafe {
            asm!("stmxcsr [{}]", in(reg) bits.as_mut_ptr(), options(nostack, preserves_flags));
            bits.assume_init()
        }
    }

    #[inline(always)]
    pub(super) unsafe fn write(bits: Bits) {
        unsafe { asm!("ldmxcsr [{}]", in(reg) &raw const bits, options(nostack)) }
    }
}

/// FPCR. The exception flags are in another register, and never cause a trap themselves.
#[cfg(target_arch = "aarch64")]
mod register {
    use std::arch::asm;

    pub(super) type Bits = u64;
    pub(super) const DEFAULT: Bits = 0;

    #[inline(always)]
    pub(super) fn is_default(bits: Bits) -> bool {
        bits == DEFAULT
    }

    #[inline(always)]
    pub(super) fn read() -> Bits {
        let bits;
        unsafe { asm!("mrs {}, fpcr", out(reg) bits, options(nostack, preserves_flags)) };
        bits
    }

    #[inline(always)]
    pub(super) unsafe fn write(bits: Bits) {
        unsafe { asm!("msr fpcr, {}", in(reg) bits, options(nostack, preserves_flags)) }
    }
}

/// WebAssembly has only the default mode. Any other processor is taken to be in it.
#[cfg(not(any(
    all(any(target_arch = "x86", target_arch = "x86_64"), target_feature = "sse"),
    target_arch = "aarch64"
)))]
mod register {
    pub(super) type Bits = u32;
    pub(super) const DEFAULT: Bits = 0;

    pub(super) fn is_default(_: Bits) -> bool {
        true
    }

    pub(super) fn read() -> Bits {
        DEFAULT
    }

    pub(super) unsafe fn write(_: Bits) {}
}
