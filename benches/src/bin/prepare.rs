//! Makes Lua's IR for each target, outside Valgrind.

use tablature_benches::{LUA, board, crate_folder, emit_llvm, lua_path};

fn main() {
    let sources = crate_folder(env!("CARGO_MANIFEST_DIR"), "lua-src").join(LUA);
    for target in ["x86_64", "i686", "aarch64", "armv7", "thumb", "thumb1"] {
        std::fs::create_dir_all(lua_path(target).parent().unwrap()).unwrap();
        std::fs::write(lua_path(target), emit_llvm(board(target), "lua.c", &sources, &[])).unwrap();
    }
}
