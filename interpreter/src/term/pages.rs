//! The allocator of the command line: what happens when the system refuses memory, and huge pages.
//!
//! Under a cap such as `ulimit -v`, three things stand between a run and an abort. The ordinary limit is lowered to
//! what fits under the cap. A reserve is given up at the first refusal, and the run then stops as at that limit. Only
//! after that does a refusal end the process.

use std::alloc::{GlobalAlloc, Layout, System};
use std::io::{self, Write};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicPtr, Ordering::Relaxed};

const AMPLE_STACK: usize = 256 << 20;
/// About what the program's own code and its libraries take of the address space.
const CODE_BYTES: usize = 24 << 20;
const LARGEST_RESERVE: usize = 1 << 30;
const REFUSED: &str = "Error: out of memory: the system gives no more\n";

static RESERVE: AtomicPtr<u8> = AtomicPtr::new(std::ptr::null_mut());
static IS_SHORT: AtomicBool = AtomicBool::new(false);
static END: OnceLock<fn(&str) -> !> = OnceLock::new();

/// The system's allocator, which never gives null. It asks for huge pages under large blocks: hash tables are probed
/// at random, and with small pages most probes miss the translation buffer as well as the cache.
pub struct HugePages;

/// The bytes that the system's caps leave for data and stacks, if there is a cap.
fn cap() -> Option<usize> {
    static CAP: OnceLock<Option<usize>> = OnceLock::new();
    *CAP.get_or_init(|| {
        #[cfg(unix)]
        {
            use rustix::process::{Resource, getrlimit};
            let addresses = getrlimit(Resource::As).current.map(|cap| cap.saturating_sub(CODE_BYTES as u64));
            addresses.into_iter().chain(getrlimit(Resource::Data).current).min()?.try_into().ok()
        }
        #[cfg(not(unix))]
        None
    })
}

fn reserve_layout() -> Option<Layout> {
    Layout::from_size_align((cap()? / 5).clamp(1, LARGEST_RESERVE), 1).ok()
}

impl HugePages {
    /// Call it first. `end` shows a message and ends the process.
    pub fn install(end: fn(&str) -> !) {
        END.get_or_init(|| end);
        #[cfg(all(target_os = "linux", target_env = "gnu"))]
        // SAFETY: these only set thresholds.
        unsafe {
            // glibc would keep every table that was outgrown, and take 64 MiB of addresses for each thread.
            libc::mallopt(libc::M_MMAP_THRESHOLD, 2 << 20);
            if cap().is_some() {
                libc::mallopt(libc::M_ARENA_MAX, 1);
            }
        }
        // Stacks are mapped without the allocator, by code that panics if it is refused.
        let usual = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| match io::Error::last_os_error().kind() {
            io::ErrorKind::OutOfMemory => give_up(),
            _ => usual(panic),
        }));
    }

    /// The stack for machine code and for primitives that recurse. Both make do with less, at some cost in time.
    pub fn stack_bytes() -> usize {
        cap().map_or(AMPLE_STACK, |cap| (cap / 8).clamp(1 << 20, AMPLE_STACK))
    }

    /// The highest limit on memory under which the largest table can still double, if the system has a cap.
    pub(crate) fn highest_limit() -> Option<usize> {
        cap().map(|cap| (cap / 5 * 2).max(4 << 20))
    }

    /// Sets the reserve aside, unless it is there already or this allocator is not in use.
    pub(crate) fn fill_reserve() {
        if let Some(layout) = reserve_layout().filter(|_| END.get().is_some() && RESERVE.load(Relaxed).is_null()) {
            // SAFETY: the size is not zero.
            RESERVE.store(unsafe { System.alloc(layout) }, Relaxed);
        }
    }

    /// Says whether there was one.
    pub(crate) fn free_reserve() -> bool {
        let block = RESERVE.swap(std::ptr::null_mut(), Relaxed);
        let layout = reserve_layout().filter(|_| !block.is_null());
        // SAFETY: `fill_reserve` allocated it with this layout, and the swap has made it ours alone.
        layout.map(|layout| unsafe { System.dealloc(block, layout) }).is_some()
    }

    /// Whether the reserve has been given up since this was last asked.
    pub(crate) fn ran_short() -> bool {
        IS_SHORT.load(Relaxed) && IS_SHORT.swap(false, Relaxed)
    }
}

fn give_up() -> ! {
    static IS_ENDING: AtomicBool = AtomicBool::new(false);
    HugePages::free_reserve();
    // Ending in good order takes a little memory too.
    if let Some(end) = END.get().filter(|_| !IS_ENDING.swap(true, Relaxed)) {
        end(REFUSED)
    }
    let _ = io::stderr().write_all(REFUSED.as_bytes());
    std::process::exit(3)
}

#[cold]
fn after_refusal(allocate: &dyn Fn() -> *mut u8) -> *mut u8 {
    IS_SHORT.store(true, Relaxed);
    HugePages::free_reserve().then(allocate).filter(|block| !block.is_null()).unwrap_or_else(|| give_up())
}

#[inline]
fn granted(size: usize, allocate: impl Fn() -> *mut u8) -> *mut u8 {
    let block = Some(allocate()).filter(|block| !block.is_null()).unwrap_or_else(|| after_refusal(&allocate));
    #[cfg(target_os = "linux")]
    if size >= 4 << 20 {
        let offset = block as usize % 4096;
        // SAFETY: the advice changes no contents, and a refusal is harmless.
        unsafe { libc::madvise(block.wrapping_sub(offset).cast(), size + offset, libc::MADV_HUGEPAGE) };
    }
    let _ = size;
    block
}

// SAFETY: every request is passed on unchanged, and repeated only if it failed.
unsafe impl GlobalAlloc for HugePages {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        granted(layout.size(), || unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        granted(layout.size(), || unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        granted(size, || unsafe { System.realloc(block, layout, size) })
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}
