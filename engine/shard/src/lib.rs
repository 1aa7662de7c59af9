#[unsafe(no_mangle)] pub extern "C" fn weiss_x() {}
