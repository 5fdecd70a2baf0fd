//! Each symbol has the address, and each call the callee, that a linker and a loader are to give it.

use crate::elf::{linkers, run};
use crate::{compile, emit_llvm, object};
use std::process::Command;
use tablature_lower::output::Split;
use tablature_tests::{BOARDS, Board, Scratch, on_each_target, run_tool};

fn hosted() -> impl Iterator<Item = &'static Board> {
    ["x86_64", "i686", "aarch64"].into_iter().flat_map(Board::of)
}

/// Our object of some C text.
fn from_c(board: &Board, scratch: &Scratch, name: &str, text: &str, options: &[&str]) -> std::path::PathBuf {
    let text = board.emit_llvm(&scratch.write("own.c", text), &[&["-O2"], options].concat());
    scratch.write(name, object(board, &text, Split::empty()))
}

/// The library binds its own call, though the program defines `step` too, and all agree on the address of `twice`.
#[test]
#[ignore = "needs clang-22, lld-22, gcc and qemu-user"]
fn a_function_has_one_address_in_a_program_and_its_library() {
    const LIBRARY: &str = "volatile int one = 1; __attribute__((noinline)) int step(int x) { return x + one; }
        int twice(int x) { return step(step(x)); }  void *address(void) { return twice; }";
    const MAIN: &str = "int twice(int); void *address(void); int step(int x) { return 0; }
        int main(void) { return address() != twice || twice(1) != 3; }";
    for (shared, board) in ["x86_64", "aarch64"].map(|target| (Board::of(target).next(), Board::of(target).last())) {
        let (shared, board, scratch) = (shared.unwrap(), board.unwrap(), Scratch::default());
        let library = from_c(shared, &scratch, "library.o", LIBRARY, &["-fPIC", "-fno-semantic-interposition"]);
        let mains = [("static.o", board), ("default.o", shared)]
            .map(|(name, model)| from_c(model, &scratch, name, MAIN, &["-fno-pic"]));
        for linker in linkers(board, &scratch) {
            let options = [library.clone(), "-shared".into(), "-Wl,-z,text,--fatal-warnings".into()];
            shared.link([&options[..], &linker].concat(), &scratch.path("own.so")).unwrap();
            for main in &mains {
                run(board, &scratch, &[&[main.clone(), scratch.path("own.so")], &linker]);
            }
        }
    }
}

mod a_tail_call_of_an_absent_weak_function_returns {
    use super::*;
    on_each_target!(test; aarch64 "needs lld-22, gcc and qemu-user", thumb "needs picolibc and qemu-system-arm");

    fn test(target: &str) {
        let (board, scratch) = (Board::of(target).next().unwrap(), Scratch::default());
        let text = "declare extern_weak void @hook()
            define void @may() { tail call void @hook()  ret void }
            define void @must() { musttail call void @hook()  ret void }
            define void @next() { call void @llvm.trap()  unreachable }
            define i32 @main() { call void @may()  call void @must()  ret i32 0 }";
        let own = scratch.write("own.o", object(board, text, Split::empty()));
        for linker in linkers(board, &scratch) {
            run(board, &scratch, &[&[own.clone(), "-static".into()], &linker]);
        }
    }
}

#[test]
#[ignore = "needs clang-22, llvm-22, lld-22, g++ and qemu-user"]
fn each_function_keeps_its_own_personality() {
    const CLEANS: &str = "static void done(int **p) { **p = 1; }
        void through(void (*f)(void), int *mark) { int *p __attribute__((cleanup(done))) = mark; f(); }";
    const CATCHES: &str = "extern \"C\" void through(void (*)(), int *);
        int main() { int mark = 0; try { through([] { throw 7; }, &mark); } catch (int n) { return n + mark != 8; } return 1; }";
    for board in hosted().filter(|board| board.pic) {
        let scratch = Scratch::default();
        let modules = [("a.c", CLEANS), ("b.cpp", CATCHES)].map(|(name, text)| {
            scratch.write(&format!("{name}.ll"), board.emit_llvm(&scratch.write(name, text), &["-O2", "-fexceptions"]))
        });
        let both = String::from_utf8(run_tool(Command::new("llvm-link-22").arg("-S").args(modules)).unwrap()).unwrap();
        let own = scratch.write("own.o", object(board, &both, Split::empty()));
        for linker in linkers(board, &scratch) {
            run(board, &scratch, &[&[own.clone(), "-l:libstdc++.so.6".into()], &linker]);
        }
    }
}

#[test]
fn a_function_with_no_code_has_an_address_of_its_own() {
    let text = "define void @a() optsize { unreachable }
        define void @b() optsize { br label %end  end: unreachable }
        define void @c() optsize { ret void }";
    for board in BOARDS {
        let compiled = compile(board, text, Split::empty());
        let image = compiled.object.into_image(&compiled.module).unwrap();
        let offsets: Vec<_> = compiled.module.symbols().map(|it| image.offset_of(&compiled.module, it)).collect();
        assert!(offsets.is_sorted_by(|a, b| a < b), "{}: {offsets:?}", board.name);
    }
}

#[test]
fn a_prefix_lies_just_before_its_function() {
    let text = "define void @a() { ret void }  define void @b() !func_sanitize !0 { ret void }
        !0 = !{i32 1852270963, i32 1684367726}";
    for board in BOARDS {
        let compiled = compile(board, text, Split::empty());
        let start = compiled.object.place(compiled.statistics[1].symbol).unwrap().offset as usize;
        assert_eq!(compiled.into_image(0, &mut |_| None).unwrap()[start - 8..start], *b"signnied", "{}", board.name);
    }
}

#[test]
#[ignore = "needs clang-22, llvm-22, lld-22, gcc and qemu-user"]
fn thread_locals_take_their_models_in_a_loaded_library_with_or_without_a_plt() {
    for (board, plt) in hosted().filter(|board| board.pic).flat_map(|board| [(board, "-fplt"), (board, "-fno-plt")]) {
        let scratch = Scratch::default();
        let [library, main] = [("library.o", "-fPIC"), ("main.o", "-DMAIN")].map(|(name, option)| {
            scratch.write(name, object(board, &emit_llvm(board, "library.c", &[option, plt]), Split::empty()))
        });
        let listed =
            String::from_utf8(run_tool(Command::new("llvm-readelf-22").arg("-r").arg(&library)).unwrap()).unwrap();
        let has = |kind: &str, name: &str| {
            listed.lines().any(|it| it.contains(kind) && it.split(' ').any(|word| word == name))
        };
        let (models, calls) = match board.target {
            "x86_64" => (["TLSGD", "TLSLD", "GOTTPOFF"], "PLT32"),
            "i686" => (["TLS_GD", "TLS_LDM", "TLS_GOTIE"], "PLT32"),
            _ => (["TLSDESC", "TLSDESC", "TLSIE"], "26"),
        };
        assert!(models.iter().zip(["general", "local", "initial"]).all(|(kind, name)| has(kind, name)), "{listed}");
        let is_direct = |name| {
            listed.lines().any(|it| it.contains(&format!("{calls} ")) && it.contains(name) && !it.contains("GOT"))
        };
        assert_eq!(["strlen", "strcmp", "memcpy"].map(is_direct), [plt == "-fplt"; 3], "{listed}");

        let checks =
            scratch.write("checks.c", "int count(const char *); int main(void) { return count(\"\") != 4325; }");
        for linker in linkers(board, &scratch) {
            let options = [library.clone(), "-shared".into(), "-Wl,-z,text,--fatal-warnings".into()];
            board.link([&options[..], &linker].concat(), &scratch.path("own.so")).unwrap();
            run(board, &scratch, &[std::slice::from_ref(&main), &linker]);
            // In an executable, the linker rewrites each sequence as a quicker one.
            run(board, &scratch, &[&[checks.clone(), library.clone()], &linker]);
        }
    }
}
