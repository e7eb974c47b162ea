//! Large allocations that fail with an error instead of an abort or the out-of-memory killer.

use bytemuck::Zeroable;

use crate::Error;

/// Below this, asking the system how much is free costs more than it can save.
const WORTH_ASKING: u128 = 64 << 20;

/// Fails if `bytes` more cannot be backed by memory, as far as the system tells.
pub fn check(bytes: u128) -> Result<(), Error> {
    let fits = bytes < WORTH_ASKING || bytes <= available().unwrap_or(isize::MAX as u128);
    if fits { Ok(()) } else { Err(Error::OutOfMemory { bytes }) }
}

/// A vector of zeros. Its pages cost nothing until they are written.
pub fn zeroed<T: Zeroable>(len: usize) -> Result<Vec<T>, Error> {
    let bytes = len as u128 * size_of::<T>() as u128;
    check(bytes)?;
    let mut vector = bytemuck::allocation::try_zeroed_vec(len).map_err(|()| Error::OutOfMemory { bytes })?;
    prefer_huge_pages(&mut vector);
    Ok(vector)
}

/// A vector of `len` copies of `value`.
pub fn filled<T: Clone>(len: usize, value: T) -> Result<Vec<T>, Error> {
    let mut vector = Vec::new();
    reserve(&mut vector, len)?;
    vector.resize(len, value);
    Ok(vector)
}

/// Makes room for `more` items: by doubling where that fits, and else by less.
#[inline]
pub fn reserve<T>(vector: &mut Vec<T>, more: usize) -> Result<(), Error> {
    if vector.capacity() - vector.len() >= more { Ok(()) } else { grow(vector, more) }
}

#[cold]
fn grow<T>(vector: &mut Vec<T>, more: usize) -> Result<(), Error> {
    let size = size_of::<T>() as u128;
    let was_empty = vector.capacity() == 0;
    for extra in [more.max(vector.len()).max(8), more.max(vector.len() / 8)] {
        if check(extra as u128 * size).is_ok() && vector.try_reserve_exact(extra).is_ok() {
            // Advice splits a mapping, after which growing it means copying it.
            if was_empty {
                prefer_huge_pages(vector);
            }
            return Ok(());
        }
    }
    Err(Error::OutOfMemory { bytes: (vector.len() as u128 + more as u128) * size })
}

/// Free memory and swap, within the container's limit and the address-space limit. Linux only.
fn available() -> Option<u128> {
    let read = |path: &str| std::fs::read_to_string(path).ok();
    let field = |text: &str, name: &str| -> Option<u128> {
        text.lines().find_map(|line| line.strip_prefix(name))?.split_whitespace().next()?.parse().ok()
    };
    let system = read("/proc/meminfo")?;
    let free = (field(&system, "MemAvailable:")? + field(&system, "SwapFree:").unwrap_or(0)) << 10;
    let container = || {
        let limit = field(&read("/sys/fs/cgroup/memory.max")?, "")?;
        Some(limit.saturating_sub(field(&read("/sys/fs/cgroup/memory.stat")?, "anon ")?))
    };
    let address_space = || {
        let limit = field(&read("/proc/self/limits")?, "Max address space")?;
        Some(limit.saturating_sub(field(&read("/proc/self/status")?, "VmSize:")? << 10))
    };
    [Some(free), container(), address_space()].into_iter().flatten().min()
}

/// Page faults and TLB misses are a large part of a solve on a big grid, and huge pages avoid both.
#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
fn prefer_huge_pages<T>(vector: &mut Vec<T>) {
    const HUGE_PAGE: usize = 2 << 20;
    let start = vector.as_mut_ptr().cast::<u8>();
    let skip = start.addr().next_multiple_of(HUGE_PAGE) - start.addr();
    let len = (vector.capacity() * size_of::<T>()).saturating_sub(skip) / HUGE_PAGE * HUGE_PAGE;
    if len > 0 {
        // SAFETY: the range lies inside the vector's allocation, and this advice changes no content.
        unsafe { libc::madvise(start.wrapping_add(skip).cast(), len, libc::MADV_HUGEPAGE) };
    }
}

#[cfg(not(target_os = "linux"))]
fn prefer_huge_pages<T>(_: &mut Vec<T>) {}
