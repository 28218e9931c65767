//! The choice of instruction set, made at run time.

/// Runs `$body` compiled for the widest vectors that the CPU has, with `$simd` as their token.
/// Only what is `#[inline(always)]` gets those instructions.
///
/// It is `fearless_simd::dispatch!` without the SSE4.2 copy, which gains doubles nothing and would
/// add a third to the size of every kernel. It obeys the same `disable_dispatch_*` flags.
///
/// A caller that has the level to hand can give it with `in`, and have the body take what it uses
/// by value.
#[cfg(target_arch = "x86_64")]
macro_rules! dispatch {
    (in $level:expr, $simd:pat => move $body:expr) => {
        $crate::numeric::simd::dispatch!(@choose $level, [move] $simd => $body)
    };
    ($simd:pat => $body:expr) => {
        $crate::numeric::simd::dispatch!(@choose fearless_simd::Level::new(), [] $simd => $body)
    };
    (@choose $level:expr, $capture:tt $simd:pat => $body:expr) => {{
        let level = $level;
        if !cfg!(disable_dispatch_avx512) && let Some(token) = level.as_avx512() {
            $crate::numeric::simd::dispatch!(@ token, $capture $simd => $body)
        } else if !cfg!(disable_dispatch_avx2) && let Some(token) = level.as_avx2() {
            $crate::numeric::simd::dispatch!(@ token, $capture $simd => $body)
        } else {
            $crate::numeric::simd::baseline!($simd => $body)
        }
    }};
    (@ $token:ident, [$($capture:tt)?] $simd:pat => $body:expr) => {{
        let $simd = $token;
        fearless_simd::Simd::vectorize($token, #[inline(always)] $($capture)? || $body)
    }};
}

/// Other processors have one set of vector instructions, fixed when the library is built.
#[cfg(not(target_arch = "x86_64"))]
macro_rules! dispatch {
    (in $level:expr, $simd:pat => move $body:expr) => {
        fearless_simd::dispatch!($level, $simd => $body)
    };
    ($simd:pat => $body:expr) => {
        fearless_simd::dispatch!(fearless_simd::Level::new(), $simd => $body)
    };
}

/// Runs `$body` with the vectors that every CPU of this architecture has.
#[cfg(target_arch = "x86_64")]
macro_rules! baseline {
    ($simd:pat => $body:expr) => {{
        let token = fearless_simd::Level::baseline().as_sse2().expect("x86-64 has SSE2");
        $crate::numeric::simd::dispatch!(@ token, [] $simd => $body)
    }};
}

#[cfg(target_arch = "x86_64")]
pub(crate) use baseline;
#[cfg(not(target_arch = "x86_64"))]
pub(crate) use dispatch as baseline;
pub(crate) use dispatch;
