//! Runs `main` on a thread with a large stack, for when the shell has set a hard
//! limit on the main thread's. It is no module of xtask: `stack` compiles it, and
//! the linker's `--wrap=main` puts it between the C runtime and the program.

#![no_std]

use core::ffi::{c_char, c_int, c_void};
use core::ptr::null_mut;

/// Larger than a `pthread_attr_t` on any system.
type Attributes = [u64; 16];

/// The arguments of `main`, and its result.
struct Call {
    count: c_int,
    arguments: *const *const c_char,
    status: c_int,
}

extern "C" {
    fn __real_main(count: c_int, arguments: *const *const c_char) -> c_int;
    fn pthread_attr_init(attributes: *mut Attributes) -> c_int;
    fn pthread_attr_setstacksize(attributes: *mut Attributes, bytes: usize) -> c_int;
    fn pthread_create(
        thread: *mut usize,
        attributes: *const Attributes,
        start: extern "C" fn(&mut Call) -> *mut c_void,
        call: *mut Call,
    ) -> c_int;
    fn pthread_join(thread: usize, result: *mut *mut c_void) -> c_int;
}

extern "C" fn start(call: &mut Call) -> *mut c_void {
    // SAFETY: these are the arguments that the C runtime gave.
    call.status = unsafe { __real_main(call.count, call.arguments) };
    null_mut()
}

/// What the C runtime calls in place of `main`. `stack` adds the constant `STACK_BYTES`.
#[no_mangle]
extern "C" fn __wrap_main(count: c_int, arguments: *const *const c_char) -> c_int {
    let mut call = Call { count, arguments, status: 0 };
    let mut attributes = [0; 16];
    let mut thread = 0;
    // SAFETY: every pointer is to a local, and the thread ends before those do.
    unsafe {
        pthread_attr_init(&mut attributes);
        pthread_attr_setstacksize(&mut attributes, STACK_BYTES);
        if pthread_create(&mut thread, &attributes, start, &mut call) == 0 {
            pthread_join(thread, null_mut());
        } else {
            start(&mut call);
        }
    }
    call.status
}
