//! An allocator that asks for huge pages under large blocks. Hash tables are probed at random, and with small pages
//! most probes miss the translation buffer as well as the cache.

use std::alloc::{GlobalAlloc, Layout, System};

/// The system's allocator, with that advice.
pub struct HugePages;

impl HugePages {
    /// Makes the system's allocator give large blocks back. glibc would otherwise keep every table that was outgrown.
    pub fn return_large_blocks() {
        #[cfg(all(target_os = "linux", target_env = "gnu"))]
        // SAFETY: it only sets a threshold.
        unsafe {
            libc::mallopt(libc::M_MMAP_THRESHOLD, 2 << 20)
        };
    }
}

#[inline]
fn advised(block: *mut u8, size: usize) -> *mut u8 {
    #[cfg(target_os = "linux")]
    if size >= 4 << 20 && !block.is_null() {
        let offset = block as usize % 4096;
        // SAFETY: the advice changes no contents, and a refusal is harmless.
        unsafe { libc::madvise(block.wrapping_sub(offset).cast(), size + offset, libc::MADV_HUGEPAGE) };
    }
    let _ = size;
    block
}

// SAFETY: every request is passed on unchanged.
unsafe impl GlobalAlloc for HugePages {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        advised(unsafe { System.alloc(layout) }, layout.size())
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        advised(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        advised(unsafe { System.realloc(block, layout, size) }, size)
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}
