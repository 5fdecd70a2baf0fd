tablature_isa_macros::intrinsics! {
    set 128 "acme";
    Wake "acme.wake" [] () -> () [SIDE_EFFECTS];
    Sleep "acme.sleep" [] () -> () [SIDE_EFFECTS];
}

fn main() {}
