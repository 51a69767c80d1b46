//! Files that are dropped on the window, on Windows.
//!
//! On Windows, miniquad 0.4.11 never reports a drop, and aborts if it cannot read what was dropped,
//! such as a folder. So a hook intercepts the message first. A patched miniquad would not reach the
//! games that depend on this crate.

#![allow(unsafe_code, reason = "Windows gives a hook its message as a pointer")]

use std::cell::RefCell;
use std::ffi::OsString;
use std::os::windows::ffi::OsStringExt;
use std::path::PathBuf;
use std::ptr::null_mut;

use windows_sys::Win32::Foundation::{LPARAM, LRESULT, WPARAM};
use windows_sys::Win32::System::Threading::GetCurrentThreadId;
use windows_sys::Win32::UI::Shell::{DragFinish, DragQueryFileW, HDROP};
use windows_sys::Win32::UI::WindowsAndMessaging::{
    CallNextHookEx, MSG, PM_REMOVE, SetWindowsHookExW, WH_GETMESSAGE, WM_DROPFILES, WM_NULL,
};

thread_local! {
    static DROPPED: RefCell<Vec<PathBuf>> = const { RefCell::new(Vec::new()) };
}

/// Installs the hook. Call this once, on the window's thread. The hook ends with the thread.
pub fn catch() {
    // SAFETY: `on_message` is a hook of this kind, and a hook on our own thread needs no module.
    unsafe { SetWindowsHookExW(WH_GETMESSAGE, Some(on_message), null_mut(), GetCurrentThreadId()) };
}

/// The paths dropped since the last call.
pub fn take() -> Vec<PathBuf> {
    DROPPED.take()
}

unsafe extern "system" fn on_message(code: i32, flags: WPARAM, message: LPARAM) -> LRESULT {
    let is_leaving_queue = code >= 0 && flags as u32 & PM_REMOVE != 0;
    // SAFETY: unless `code` is negative, `message` points to a `MSG` that the hook may change. A drop's
    // message holds its handle, which nobody uses again once the message is `WM_NULL`.
    unsafe {
        if is_leaving_queue
            && let Some(message) = (message as *mut MSG).as_mut()
            && message.message == WM_DROPFILES
        {
            message.message = WM_NULL;
            let paths = finish(message.wParam as HDROP);
            DROPPED.with_borrow_mut(|dropped| dropped.extend(paths));
        }
        CallNextHookEx(null_mut(), code, flags, message)
    }
}

/// Returns a drop's paths, and frees its handle.
///
/// # Safety
///
/// The handle must be a drop's, and must not be used afterwards.
unsafe fn finish(handle: HDROP) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    // SAFETY: each buffer is passed with its own length. With a null buffer, the call returns the
    // path's length, or the number of paths for the index `u32::MAX`.
    unsafe {
        for index in 0..DragQueryFileW(handle, u32::MAX, null_mut(), 0) {
            let room = DragQueryFileW(handle, index, null_mut(), 0) + 1;
            let mut path = vec![0; room as usize];
            let length = DragQueryFileW(handle, index, path.as_mut_ptr(), room);
            paths.push(OsString::from_wide(&path[..length as usize]).into());
        }
        DragFinish(handle);
    }
    paths
}

#[test]
fn a_drop_is_taken_before_the_window_sees_it() {
    use windows_sys::Win32::System::Memory::{GMEM_FIXED, GlobalAlloc};
    use windows_sys::Win32::UI::WindowsAndMessaging::{PeekMessageW, PostThreadMessageW};

    // The second path is longer than `MAX_PATH`.
    let paths = [r"C:\a folder".to_owned(), format!(r"C:\{}\матч.bsr", "long".repeat(70))];
    // A `DROPFILES` struct as 16-bit words: the paths start at byte 20, and are in UTF-16.
    let mut contents: Vec<u16> = vec![20, 0, 0, 0, 0, 0, 0, 0, 1, 0];
    contents.extend(format!("{}\0\0", paths.join("\0")).encode_utf16());
    let mut message = MSG::default();
    catch();
    // SAFETY: the memory is as large as the contents, and is left for the hook to free.
    unsafe {
        let handle = GlobalAlloc(GMEM_FIXED, size_of_val(&contents[..]));
        handle.cast::<u16>().copy_from(contents.as_ptr(), contents.len());
        PostThreadMessageW(GetCurrentThreadId(), WM_DROPFILES, handle as WPARAM, 0);
        assert_ne!(PeekMessageW(&mut message, null_mut(), 0, 0, PM_REMOVE), 0);
    }
    assert_eq!(message.message, WM_NULL);
    assert_eq!(take(), paths.map(PathBuf::from));
}
