//! Branch targets and pointer authentication. `k` is the key, and a `z` in a mnemonic stands for a modifier of zero.

use super::*;

encodings! {
    // Hints, which do nothing on a machine without the extension.
    Bti     (t: Targets)          "bti{? {t}}"  = "1101010100 0 00 011 0010 0100 t 0 11111" => ACTS;
    PacLr   (k: Key, m: Modifier) "paci{k}{m}"  = "1101010100 0 00 011 0010 0011 0 k m 11111" => ACTS;
    AutLr   (k: Key, m: Modifier) "auti{k}{m}"  = "1101010100 0 00 011 0010 0011 1 k m 11111" => ACTS;
    Pac1716 (k: Key)              "paci{k}1716" = "1101010100 0 00 011 0010 0001 0 k 0 11111" => ACTS;
    Aut1716 (k: Key)              "auti{k}1716" = "1101010100 0 00 011 0010 0001 1 k 0 11111" => ACTS;
    Xpaclri ()                    "xpaclri"     = "1101010100 0 00 011 0010 0000 111 11111" => ACTS;

    // Sign, check or strip a pointer.
    Pac   (d: Tied GprX, n: Use SpX, k: Keys)    "pac{k} {d}, {n}"     = "1 10 11010110 00001 00 0 0 k n d" => ACTS;
    Aut   (d: Tied GprX, n: Use SpX, k: Keys)    "aut{k} {d}, {n}"     = "1 10 11010110 00001 00 0 1 k n d" => ACTS;
    PacIz (d: Tied GprX, k: Key)                 "paciz{k} {d}"        = "1 10 11010110 00001 00 1 0 0 k 11111 d" => ACTS;
    PacDz (d: Tied GprX, k: Key)                 "pacdz{k} {d}"        = "1 10 11010110 00001 00 1 0 1 k 11111 d" => ACTS;
    AutIz (d: Tied GprX, k: Key)                 "autiz{k} {d}"        = "1 10 11010110 00001 00 1 1 0 k 11111 d" => ACTS;
    AutDz (d: Tied GprX, k: Key)                 "autdz{k} {d}"        = "1 10 11010110 00001 00 1 1 1 k 11111 d" => ACTS;
    Xpaci (d: Tied GprX)                         "xpaci {d}"           = "1 10 11010110 00001 010000 11111 d";
    Xpacd (d: Tied GprX)                         "xpacd {d}"           = "1 10 11010110 00001 010001 11111 d";
    Pacga (d: Def GprX, n: Use GprX, m: Use SpX) "pacga {d}, {n}, {m}" = "1 00 11010110 m 001100 n d" => ACTS;

    // Check a pointer and branch to it.
    Bra   (n: Use GprX, m: Use SpX, k: Key) "bra{k} {n}, {m}"  = "1101011 1000 11111 00001 k n m" => ACTS | ENDS;
    Blra  (n: Use GprX, m: Use SpX, k: Key) "blra{k} {n}, {m}" = "1101011 1001 11111 00001 k n m" => ACTS;
    Braz  (n: Use GprX, k: Key)             "bra{k}z {n}"      = "1101011 0000 11111 00001 k n 11111" => ACTS | ENDS;
    Blraz (n: Use GprX, k: Key)             "blra{k}z {n}"     = "1101011 0001 11111 00001 k n 11111" => ACTS;
    Reta  (k: Key)                          "reta{k}"          = "1101011 0010 11111 00001 k 11111 11111" => ACTS | ENDS;
    Ereta (k: Key)                          "ereta{k}"         = "1101011 0100 11111 00001 k 11111 11111" => ACTS | ENDS;
}
