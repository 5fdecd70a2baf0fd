//! Inline assembly in functions that a program lowers itself.

use tablature_lower::ir::{Function, llvm::Reader};
use tablature_lower::{Code, Context, Machine};

fn machine() -> Machine {
    Machine::named("x86_64-unknown-linux-gnu").unwrap()
}

/// Each function's code, or its error.
fn lower(context: &mut Context, text: &str) -> Vec<Result<Code, String>> {
    let (mut reader, mut function, mut all) = (Reader::new(text.as_bytes()).unwrap(), Function::new(), Vec::new());
    while reader.next_function(&mut function).unwrap() {
        let code = context.compile(&machine().target(), reader.module(), &mut function).cloned();
        all.push(code.map_err(|error| context.describe(error).to_string()));
    }
    all
}

#[test]
fn earlier_functions_are_seen_only_when_asked() {
    let module = |start: u8| {
        let statement = r#"call void asm sideeffect ".set n, n + 1; .byte n", ""()"#;
        format!(
            r#"module asm ".set n, {start}"
            define void @f() {{ {statement} {statement} ret void }}  define void @g() {{ {statement} ret void }}"#
        )
    };
    let mut context = Context::new();
    let bytes = |context: &mut Context, start| {
        lower(context, &module(start)).into_iter().map(|code| code.unwrap().bytes.to_vec()).collect::<Vec<_>>()
    };
    assert_eq!(bytes(&mut context, 0), [&[1, 2, 0xc3][..], &[1, 0xc3]]);
    assert_eq!(bytes(&mut context, 10), [&[11, 12, 0xc3][..], &[11, 0xc3]]);
    context.share_assembly(true);
    assert_eq!(bytes(&mut context, 20), [&[21, 22, 0xc3][..], &[23, 0xc3]]);
}

#[test]
fn a_fault_in_the_module_assembly_is_named_as_that() {
    let text = r#"module asm "frob"  define void @f() { call void asm sideeffect "nop", ""() ret void }"#;
    let error = lower(&mut Context::new(), text).remove(0).unwrap_err();
    assert!(error.contains("in module-level assembly: `frob`"), "{error}");
}

#[test]
fn globals_and_labels_as_operands_need_no_object() {
    let text = r#"@pair = internal global [2 x i32] zeroinitializer
        define i32 @f() {
            callbr void asm sideeffect "incl 4+$0; jz ${1:l}", "*m,!i"(ptr elementtype(i32) @pair) to label %a [label %b]
            a: ret i32 1
            b: ret i32 2 }"#;
    let (code, mut memory) = (lower(&mut Context::new(), text).remove(0).unwrap(), [0; 64]);
    code.place(&machine().linking(), &mut memory, 0x1000, &mut |_| Some(0x1106)).unwrap();
    let first = machine().disassemble(&memory, 0x1000).next().unwrap();
    assert_eq!(first.text.unwrap(), "inc dword ptr [rip + 260]");
}

#[test]
fn a_block_with_assembly_is_emitted_once() {
    let text = r#"define void @f(ptr %p, i1 %c) {
        entry: br label %next
        next: call void asm sideeffect "here: cld", ""()  %to = load volatile ptr, ptr %p  indirectbr ptr %to, [label %a, label %b]
        a: store volatile i8 1, ptr %p  br label %next
        b: store volatile i8 2, ptr %p  br label %next }"#;
    let code = lower(&mut Context::new(), text).remove(0).unwrap();
    assert_eq!(machine().disassemble(&code.bytes, 0).filter(|line| line.text.as_deref() == Some("cld")).count(), 1);
}
