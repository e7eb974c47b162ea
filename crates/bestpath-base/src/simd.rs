//! Which instruction set the vector kernels run on.
//!
//! Kernels are compiled twice: for the build's baseline (SSE2, NEON) and, on x86-64, for AVX2. Only
//! those that fill its registers, with eight lanes of 64 bits, are also compiled for AVX-512.

use std::sync::OnceLock;

pub use fearless_simd;
#[cfg(target_arch = "x86_64")]
use fearless_simd::Level;

/// An instruction set architecture on which a kernel can run.
#[derive(Clone, Copy, Debug)]
pub enum Isa {
    /// No explicit vectors: each kernel hands over to its scalar twin.
    Scalar,
    /// Vectors that every CPU of this architecture has.
    Baseline,
    /// AVX2.
    #[cfg(target_arch = "x86_64")]
    Avx2(fearless_simd::x86::Avx2),
    /// AVX-512, and AVX2 for the kernels that have no use for it.
    #[cfg(target_arch = "x86_64")]
    Avx512(fearless_simd::x86::Avx2, fearless_simd::x86::Avx512),
}

#[cfg(fuzzing)]
thread_local! {
    /// Lets a fuzz target solve one problem in several ways.
    pub static CHOSEN: std::cell::Cell<Option<Isa>> = const { std::cell::Cell::new(None) };
}

impl Isa {
    /// Every choice that this CPU has, slowest first.
    pub fn all() -> Vec<Self> {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = Level::new().as_avx2() {
            let wider = Level::new().as_avx512().map(|avx512| Self::Avx512(avx2, avx512));
            return [Self::Scalar, Self::Baseline, Self::Avx2(avx2)].into_iter().chain(wider).collect();
        }
        vec![Self::Scalar, Self::Baseline]
    }

    /// The fastest choice, unless `BESTPATH_SIMD` is `plain`, `baseline` or `avx2`.
    pub fn current() -> Self {
        static CURRENT: OnceLock<Isa> = OnceLock::new();
        #[cfg(fuzzing)]
        if let Some(chosen) = CHOSEN.get() {
            return chosen;
        }
        *CURRENT.get_or_init(|| match std::env::var("BESTPATH_SIMD").as_deref() {
            // Without optimisation, one vector kernel takes megabytes of stack, which is more than a thread has.
            _ if cfg!(unoptimised) => Self::Scalar,
            Ok("plain") => Self::Scalar,
            Ok("baseline") => Self::Baseline,
            Ok("avx2") => Self::all().get(2).copied().unwrap_or(Self::Baseline),
            _ => Self::all().pop().unwrap_or(Self::Baseline),
        })
    }

    /// Whether kernels should hand over to their scalar twins.
    #[inline]
    pub fn is_scalar(self) -> bool {
        matches!(self, Self::Scalar)
    }
}

/// The token for the baseline instruction set.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub fn baseline() -> fearless_simd::x86::Sse2 {
    Level::baseline().as_sse2().expect("SSE2 is part of x86-64")
}

/// Runs `$body` compiled for `$isa`, with `$simd` bound to its token. Whatever the body calls must
/// be `#[inline(always)]`, or it silently falls back to the baseline.
#[cfg(target_arch = "x86_64")]
#[macro_export]
macro_rules! vectorized {
    ($isa:expr, $simd:pat => $body:expr) => {
        match $isa {
            $crate::simd::Isa::Avx2(token) | $crate::simd::Isa::Avx512(token, _) => {
                let $simd = token;
                $crate::simd::fearless_simd::Simd::vectorize(
                    token,
                    #[inline(always)]
                    || $body,
                )
            }
            _ => {
                let $simd = $crate::simd::baseline();
                $body
            }
        }
    };
}

/// Runs `$body` on the baseline, which is all that other architectures need.
#[cfg(not(target_arch = "x86_64"))]
#[macro_export]
macro_rules! vectorized {
    ($isa:expr, $simd:pat => $body:expr) => {{
        let _ = $isa;
        use $crate::simd::fearless_simd;
        fearless_simd::dispatch!(fearless_simd::Level::baseline(), $simd => $body)
    }};
}

pub use crate::{vectorized, widest};

/// As [`vectorized`], but also for AVX-512.
#[macro_export]
macro_rules! widest {
    ($isa:expr, $simd:pat => $body:expr) => {
        match $isa {
            #[cfg(target_arch = "x86_64")]
            $crate::simd::Isa::Avx512(_, token) => {
                let $simd = token;
                $crate::simd::fearless_simd::Simd::vectorize(
                    token,
                    #[inline(always)]
                    || $body,
                )
            }
            narrower => $crate::vectorized!(narrower, $simd => $body),
        }
    };
}

/// Asks for the cache line of `slice[index]`. An index out of range is harmless.
#[inline(always)]
pub fn prefetch<T>(slice: &[T], index: usize) {
    request::<false, T>(slice, index);
}

/// The same, into the second level of cache only: for lines that would drive each other out of the first.
#[inline(always)]
pub fn prefetch_far<T>(slice: &[T], index: usize) {
    request::<true, T>(slice, index);
}

#[inline(always)]
#[allow(unsafe_code)]
fn request<const FAR: bool, T>(slice: &[T], index: usize) {
    let address = slice.as_ptr().wrapping_add(index).cast::<i8>();
    // SAFETY: a prefetch reads nothing and never faults. It hides the misses of reading a grid
    // across its memory order, which the hardware does not predict.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _MM_HINT_T1, _mm_prefetch};
        if FAR { _mm_prefetch::<_MM_HINT_T1>(address) } else { _mm_prefetch::<_MM_HINT_T0>(address) }
    }
    let _ = address;
}

/// Returns its argument. Rust allows `#[inline(always)]` on a closure only where the closure is an argument.
#[inline(always)]
pub fn inlined<F>(closure: F) -> F {
    closure
}
