//! The choice of instruction set, made at run time.

/// Runs `$body` compiled for the widest vectors that the CPU has, with `$simd` as their token.
/// Only what is `#[inline(always)]` gets those instructions.
///
/// It is `fearless_simd::dispatch!` without the SSE4.2 copy, which gains doubles nothing and would
/// add a third to the size of every kernel.
#[cfg(target_arch = "x86_64")]
macro_rules! dispatch {
    ($simd:pat => $body:expr) => {
        match fearless_simd::Level::new() {
            fearless_simd::Level::Avx512(token) => $crate::numeric::simd::dispatch!(@ token, $simd => $body),
            fearless_simd::Level::Avx2(token) => $crate::numeric::simd::dispatch!(@ token, $simd => $body),
            _ => $crate::numeric::simd::baseline!($simd => $body),
        }
    };
    (@ $token:ident, $simd:pat => $body:expr) => {{
        let $simd = $token;
        fearless_simd::Simd::vectorize($token, #[inline(always)] || $body)
    }};
}

/// Other processors have one set of vector instructions, fixed when the library is built.
#[cfg(not(target_arch = "x86_64"))]
macro_rules! dispatch {
    ($simd:pat => $body:expr) => {
        fearless_simd::dispatch!(fearless_simd::Level::new(), $simd => $body)
    };
}

/// Runs `$body` with the vectors that every CPU of this architecture has.
#[cfg(target_arch = "x86_64")]
macro_rules! baseline {
    ($simd:pat => $body:expr) => {{
        let token = fearless_simd::Level::baseline().as_sse2().expect("x86-64 has SSE2");
        $crate::numeric::simd::dispatch!(@ token, $simd => $body)
    }};
}

#[cfg(target_arch = "x86_64")]
pub(crate) use baseline;
#[cfg(not(target_arch = "x86_64"))]
pub(crate) use dispatch as baseline;
pub(crate) use dispatch;
